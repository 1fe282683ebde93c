/// One field of a message's header, unfolded and not decoded.
struct HeaderField {
    /// In lower case.
    let name: String
    private(set) var value: [UInt8]

    /// Nil if any line is malformed, since the mail server may then have seen other fields than these.
    static func fields(of message: UnsafeRawBufferPointer) -> [HeaderField]? {
        var (rest, fields) = (UnsafeRawBufferPointer(rebasing: message.prefix(MailLimits.headerBytes)), [HeaderField]())
        while let whole = rest.popLine() {
            let line = whole.dropLast(2)
            guard whole.suffix(2).elementsEqual([.cr, .lf]), !line.contains(.cr), !line.contains(0) else { return nil }
            guard let first = line.first else { return fields }
            if first.isBlank, !fields.isEmpty {
                fields[fields.count - 1].value += line
                continue
            }
            let name = line.prefix { $0 > 0x20 && $0 < 0x7F && $0 != UInt8(ascii: ":") }
            guard !name.isEmpty, line.dropFirst(name.count).first == UInt8(ascii: ":") else { return nil }
            fields.append(HeaderField(name: name.lowercased.text, value: Array(line.dropFirst(name.count + 1))))
        }
        return message.count <= MailLimits.headerBytes ? fields : nil
    }
}
