/// GMime builds every part and field before any can be counted, and recurses on nested address groups. This bounds
/// that work beforehand, by counting every line that could be a boundary or a header field.
struct ParsingCost {
    private var (boundaries, fields, headerBytes, separators) = (0, 0, 0, 0)
    private var (isInHeader, isInField, isInType) = (true, false, false)
    /// Whether another header may follow this one: that of an enclosed message, which in a digest needs no type.
    private var (namesMessage, mayBeInDigest) = (false, false)

    static func isBearable(_ message: UnsafeRawBufferPointer) -> Bool {
        var (cost, rest) = (ParsingCost(), message)
        while let line = rest.popLine() {
            guard cost.add(line) else { return false }
        }
        return true
    }

    private mutating func add(_ line: UnsafeRawBufferPointer) -> Bool {
        if line.count > 2, line[0] == UInt8(ascii: "-"), line[1] == UInt8(ascii: "-") {
            boundaries += 1
            (isInHeader, mayBeInDigest) = (true, true)
        }
        guard isInHeader else { return true }
        if line[0] == .lf || line.count == 2 && line[0] == .cr && line[1] == .lf {
            isInHeader = namesMessage || mayBeInDigest
            (isInField, isInType, namesMessage, mayBeInDigest) = (false, false, false, false)
            return true
        }
        if !line[0].isBlank {
            let name = line.prefix { $0 > 0x20 && $0 != UInt8(ascii: ":") }
            // The colon may be on a later line.
            let next = line.dropFirst(name.count).first { !$0.isBlank }
            (isInField, separators) = (next?.isOne(of: ":\r\n") ?? false, 0)
            isInType = name.count == 12 && name.lowercased.text == "content-type"
            if next == UInt8(ascii: ":") { fields += 1 }
            if next == UInt8(ascii: ":"), isInType { mayBeInDigest = false }
            guard next == UInt8(ascii: ":") else { return boundaries <= MailLimits.boundaries }
        }
        guard isInField else { return true }
        headerBytes += line.count
        guard headerBytes <= MailLimits.headerBytes else { return false }
        separators += line.count { $0.isOne(of: ":;") }
        if isInType, line.lowercased.holds("message") { namesMessage = true }
        return boundaries <= MailLimits.boundaries && fields <= MailLimits.fields && separators <= MailLimits.separators
    }
}
