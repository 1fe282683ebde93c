/// An item's text is stored as composed UTF-8, with a form feed between pages.
enum Pages {
    static let separator: UInt8 = 0x0c

    static func split(_ bytes: [UInt8]) -> [String] {
        bytes.split(separator: separator, omittingEmptySubsequences: false).map { String(decoding: $0, as: UTF8.self) }
    }

    /// Nil if no page has anything on it.
    static func join(_ pages: [String]) -> [UInt8]? {
        guard pages.contains(where: { !$0.allSatisfy(\.isWhitespace) }) else { return nil }
        var bytes: [UInt8] = []
        bytes.reserveCapacity(pages.reduce(0) { $0 + $1.utf8.count + 1 })
        for page in pages {
            // A piece at a time, since composing takes several times a text's size. No line feed composes with anything.
            var rest = page.utf8[...]
            while !rest.isEmpty {
                let end = rest.dropFirst(1 << 18).firstIndex(of: 0x0a) ?? rest.endIndex
                bytes += String(decoding: rest[..<end], as: UTF8.self).composed.utf8.map { $0 == separator ? 0x0a : $0 }
                rest = rest[end...]
            }
            bytes.append(separator)
        }
        bytes.removeLast()
        return bytes
    }
}
