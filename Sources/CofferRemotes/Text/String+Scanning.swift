// These work on bytes, since to `Character` a separator followed by a combining mark is no separator.
extension String {

    /// What is before and after the first separator.
    func cut(at separator: Unicode.Scalar) -> (before: String, after: String)? {
        guard let index = utf8.firstIndex(of: UInt8(ascii: separator)) else { return nil }
        return (String(Substring(utf8[..<index])), String(Substring(utf8[index...].dropFirst())))
    }

    var trimmed: String {
        guard let first = utf8.firstIndex(where: { $0 > 32 }), let last = utf8.lastIndex(where: { $0 > 32 })
        else { return "" }
        return String(Substring(utf8[first...last]))
    }

    /// Whether it is one or more ASCII letters, digits and `others`.
    func isWord(allowing others: String) -> Bool {
        !isEmpty && utf8.allSatisfy { $0.isLetterOrDigit || others.utf8.contains($0) }
    }

    /// A count in decimal digits, small enough to add to.
    var wholeNumber: Int? { Int(trimmed).flatMap { (0..<1 << 60).contains($0) ? $0 : nil } }

    /// A server's text, made fit for a message: short, and printable ASCII.
    var excerpt: String {
        let start = utf8.prefix(120).map { (32..<127).contains($0) ? $0 : UInt8(ascii: "?") }
        return String(decoding: start, as: UTF8.self) + (utf8.count > start.count ? "…" : "")
    }
}
