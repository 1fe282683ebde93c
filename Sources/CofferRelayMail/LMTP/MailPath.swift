/// The argument of MAIL or RCPT, such as `TO:<name+tag@example.org> SIZE=1`, in lower case.
struct MailPath {
    /// Without its quotes.
    private(set) var localPart: [UInt8] = []
    /// Empty if there is none.
    let domain: String
    let parameters: [String]

    init?(_ argument: ArraySlice<UInt8>, after keyword: String) {
        var rest = argument.lowercased[...]
        guard rest.starts(with: keyword.utf8) else { return nil }
        rest = rest.dropFirst(keyword.utf8.count).drop(while: \.isBlank)
        guard rest.popFirst() == UInt8(ascii: "<") else { return nil }
        // A source route is to be accepted and ignored.
        if rest.first == UInt8(ascii: "@") { rest = rest.drop { $0 != UInt8(ascii: ":") }.dropFirst() }
        var isQuoted = false
        while let byte = rest.first, isQuoted || !byte.isOne(of: "@>") {
            rest.removeFirst()
            if byte == UInt8(ascii: "\"") {
                isQuoted.toggle()
            } else {
                localPart.append(isQuoted && byte == UInt8(ascii: "\\") ? rest.popFirst() ?? byte : byte)
            }
        }
        guard let end = rest.firstIndex(of: UInt8(ascii: ">")), rest[end...].dropFirst().first?.isBlank ?? true else {
            return nil
        }
        domain = rest[..<end].dropFirst().text
        parameters = rest[end...].dropFirst().split(whereSeparator: \.isBlank).map(\.text)
    }

    /// The local part without any `+suffix`.
    var name: String { localPart.prefix { $0 != UInt8(ascii: "+") }.text }
}
