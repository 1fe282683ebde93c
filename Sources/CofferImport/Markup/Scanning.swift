import CofferKit
import CofferStore

// Markup and paths are scanned by bytes: to `Character`, a slash or bracket that a combining mark follows is neither.

extension UInt8 {
    static func ascii(_ scalar: Unicode.Scalar) -> UInt8 { UInt8(ascii: scalar) }

    var isBlank: Bool { self == 0x20 || (self >= 0x09 && self <= 0x0d) }
    var isDigit: Bool { self >= 0x30 && self <= 0x39 }
    var isLetter: Bool { self | 0x20 >= 0x61 && self | 0x20 <= 0x7a }
    var isPunctuation: Bool { self > 0x20 && self < 0x7f && !isDigit && !isLetter }

    func isAny(of marks: String) -> Bool { marks.utf8.contains(self) }
}

extension Collection<UInt8> {
    var text: String { String(decoding: self, as: UTF8.self) }

    /// Where `marker` first starts.
    func position(of marker: String) -> Index? {
        guard let first = marker.utf8.first else { return startIndex }
        var rest = self[...]
        while let found = rest.firstIndex(of: first) {
            if rest[found...].starts(with: marker.utf8) { return found }
            rest = rest[index(after: found)...]
        }
        return nil
    }
}

extension String {

    func has(_ marker: String) -> Bool { utf8.position(of: marker) != nil }

    func swapping(_ mark: Unicode.Scalar, for text: String) -> String { parts(between: mark).joined(separator: text) }

    /// Each line break, with the spaces around it, becomes one space.
    var onOneLine: String {
        split(whereSeparator: \.isNewline).map { String($0).trimmed }.filter { !$0.isEmpty }.joined(separator: " ")
    }

    var unlessEmpty: String? { isEmpty ? nil : self }
}
