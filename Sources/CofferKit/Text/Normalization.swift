import CUTF8Proc
import Glibc

extension String {
    /// Unicode's composed form (NFC), so that the same text has the same bytes however it was typed.
    var composed: String {
        utf8.allSatisfy { $0 < 0x80 } ? self : String(decoding: Array(utf8).composed ?? Array(utf8), as: UTF8.self)
    }

    /// The form in which names are compared: without case or accents.
    package var folded: String {
        if utf8.allSatisfy({ $0 < 0x80 }) { return lowercased() }
        var result = UnicodeScalarView()
        for scalar in composed.unicodeScalars { Folding.fold(scalar) { result.append($0) } }
        return String(result)
    }

    package var trimmed: String {
        guard let first = firstIndex(where: { !$0.isWhitespace }), let last = lastIndex(where: { !$0.isWhitespace })
        else { return "" }
        return String(self[first...last])
    }
}

extension [UInt8] {
    /// The NFC form of UTF-8 text, or nil if the bytes are not UTF-8.
    var composed: [UInt8]? {
        guard !isEmpty else { return [] }
        var output: UnsafeMutablePointer<UInt8>?
        let options = utf8proc_option_t(UTF8PROC_STABLE.rawValue | UTF8PROC_COMPOSE.rawValue)
        let length = utf8proc_map(self, count, &output, options)
        guard length >= 0, let output else { return nil }
        defer {
            explicit_bzero(output, length)  // Passphrases come through here.
            free(output)
        }
        return Array(UnsafeBufferPointer(start: output, count: length))
    }
}

enum Folding {
    /// Changes when folding may: the index is then rebuilt.
    static let version = String(cString: utf8proc_unicode_version())

    private static let options = utf8proc_option_t(
        UTF8PROC_CASEFOLD.rawValue | UTF8PROC_COMPAT.rawValue | UTF8PROC_DECOMPOSE.rawValue | UTF8PROC_IGNORE.rawValue)

    /// Letters that people think of as accented, and Unicode does not.
    private static let plainLetters: [Unicode.Scalar: String] = [
        "æ": "ae", "œ": "oe", "ø": "o", "ł": "l", "đ": "d", "ð": "d", "ħ": "h", "ı": "i", "þ": "th",
    ]

    /// Gives the scalars that stand for one, without case, accents or compatibility forms.
    static func fold(_ scalar: Unicode.Scalar, _ emit: (Unicode.Scalar) -> Void) {
        // A Hangul syllable would come apart into letters.
        if (0xAC00...0xD7A3).contains(scalar.value) { return emit(scalar) }
        withUnsafeTemporaryAllocation(of: Int32.self, capacity: 32) { parts in
            var boundary: Int32 = 0
            let count = utf8proc_decompose_char(Int32(scalar.value), parts.baseAddress, parts.count, options, &boundary)
            guard (0...parts.count).contains(count) else { return emit(scalar) }
            for value in parts[..<count] where !isAccent(value) {
                guard let part = Unicode.Scalar(UInt32(value)) else { continue }
                if (0xE6...0x153).contains(value), let plain = plainLetters[part] {
                    plain.unicodeScalars.forEach(emit)
                } else {
                    emit(part)
                }
            }
        }
    }

    /// Marks that writers may leave out. Those of Indic scripts and kana tell words apart, and stay.
    private static func isAccent(_ value: Int32) -> Bool {
        switch value {
        case 0x300...0x36F, 0x1AB0...0x1AFF, 0x1DC0...0x1DFF, 0x591...0x5BD, 0x5BF, 0x5C1, 0x5C2, 0x5C7: true
        case 0x640, 0x64B...0x65F, 0x670: true
        default: false
        }
    }
}
