/// Tells what a line of a message or mailbox is. The command and the worker must agree on it, so it is shared.
package enum MailLine {
    /// The lower-case name of the header field that a line begins, if it begins one.
    package static func fieldName(_ line: some Collection<UInt8>) -> String? {
        let name = line.prefix(100).prefix { (0x21...0x7E).contains($0) && $0 != UInt8(ascii: ":") }
        guard !name.isEmpty, line.dropFirst(name.count).first == UInt8(ascii: ":") else { return nil }
        return String(decoding: name, as: UTF8.self).lowercased()
    }

    /// Whether it is the "From " line that leads a message in a mailbox: one with a time of day, or with nothing.
    package static func isEnvelope(_ line: ArraySlice<UInt8>) -> Bool {
        guard line.starts(with: "From ".utf8) else { return false }
        let rest = line.dropFirst(5)
        func isDigit(_ index: Int) -> Bool { rest.indices.contains(index) && (0x30...0x39).contains(rest[index]) }
        return rest.allSatisfy { " -\r".utf8.contains($0) }
            || rest.indices.contains { rest[$0] == UInt8(ascii: ":") && isDigit($0 - 1) && isDigit($0 + 2) }
    }
}
