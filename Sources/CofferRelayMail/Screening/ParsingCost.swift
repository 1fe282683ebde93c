/// GMime builds every part and field before any can be counted, and recurses on nested address groups. This bounds
/// that work beforehand, by counting every line that could be a boundary or a header field.
struct ParsingCost {
    private var (boundaries, fields, headerBytes, separators) = (0, 0, 0, 0)
    private var isInHeader = true
    /// The start of the name of the field that an indented line would continue.
    private var field: String?
    /// Whether another header may follow this one: that of an enclosed message, which in a digest needs no type.
    private var (namesMessage, mayBeInDigest) = (false, false)

    /// Only in these are separators counted. HTML has many, in lines that may follow `-->`.
    private static let structured: Set = [
        "from", "sender", "reply-to", "to", "cc", "bcc", "content-type", "content-disposition",
    ]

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
            (field, namesMessage, mayBeInDigest) = (nil, false, false)
            return true
        }
        if !line[0].isBlank {
            let name = line.prefix { $0 > 0x20 && $0 != UInt8(ascii: ":") }
            (field, separators) = (nil, 0)
            guard line.dropFirst(name.count).first(where: { !$0.isBlank }) == UInt8(ascii: ":") else {
                return boundaries <= MailLimits.boundaries
            }
            field = name.prefix(32).lowercased.text
            fields += 1
            if field == "content-type" { mayBeInDigest = false }
        }
        guard let field else { return true }
        headerBytes += line.count
        guard headerBytes <= MailLimits.headerBytes else { return false }
        if Self.structured.contains(field) { separators += line.count { $0.isOne(of: ",:;") } }
        if field == "content-type", line.lowercased.holds("message") { namesMessage = true }
        return boundaries <= MailLimits.boundaries && fields <= MailLimits.fields && separators <= MailLimits.separators
    }
}
