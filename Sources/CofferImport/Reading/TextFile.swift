/// Text as other programs and editors save it.
package enum TextFile {
    /// Takes UTF-8 and UTF-16, with or without a byte order mark, and otherwise Windows-1252. CRLF becomes LF, as does
    /// CR in a text with no LF. Nil if the bytes are not text.
    package static func decode(_ bytes: [UInt8]) -> String? {
        guard let text = characters(of: bytes), !isBinary(text) else { return nil }
        guard text.utf8.contains(0x0d) else { return text }
        guard text.utf8.contains(0x0a) else {
            return String(decoding: text.utf8.map { $0 == 0x0d ? 0x0a : $0 }, as: UTF8.self)
        }
        var result: [UInt8] = []
        result.reserveCapacity(text.utf8.count)
        var previous: UInt8 = 0
        for byte in text.utf8 {
            if byte == 0x0a && previous == 0x0d { result.removeLast() }
            result.append(byte)
            previous = byte
        }
        return String(decoding: result, as: UTF8.self)
    }

    private static func characters(of bytes: [UInt8]) -> String? {
        if bytes.starts(with: [0xef, 0xbb, 0xbf]) { return String(decoding: bytes.dropFirst(3), as: UTF8.self) }
        if bytes.starts(with: [0xff, 0xfe]) { return utf16(bytes.dropFirst(2), isBigEndian: false) }
        if bytes.starts(with: [0xfe, 0xff]) { return utf16(bytes.dropFirst(2), isBigEndian: true) }
        if bytes.contains(0) {
            // Unmarked UTF-16 shows by its spaces, line ends and ASCII, whose zero bytes are all on one side.
            let zeros = [0, 1].map { stride(from: $0, to: bytes.count, by: 2).count { bytes[$0] == 0 } }
            let (few, many) = (min(zeros[0], zeros[1]), max(zeros[0], zeros[1]))
            guard many > few * 2, many * 100 >= bytes.count else { return nil }
            return utf16(bytes[...], isBigEndian: zeros[0] > zeros[1])
        }
        return String(validating: bytes, as: UTF8.self) ?? String(decoding: bytes.map(windows1252), as: UTF16.self)
    }

    private static func utf16(_ bytes: ArraySlice<UInt8>, isBigEndian: Bool) -> String? {
        guard bytes.count % 2 == 0 else { return nil }
        let units = stride(from: bytes.startIndex, to: bytes.endIndex, by: 2).map { index in
            let unit = UInt16(bytes[index]) << 8 | UInt16(bytes[index + 1])
            return isBigEndian ? unit : unit.byteSwapped
        }
        return String(decoding: units, as: UTF16.self)
    }

    private static let windowsExtras = Array("€\u{81}‚ƒ„…†‡ˆ‰Š‹Œ\u{8d}Ž\u{8f}\u{90}‘’“”•–—˜™š›œ\u{9d}žŸ".utf16)

    static func windows1252(_ byte: UInt8) -> UInt16 {
        (0x80...0x9f).contains(byte) ? windowsExtras[Int(byte) - 0x80] : UInt16(byte)
    }

    /// A stray control character does not make a file binary. A zero does, and so does more than one in fifty.
    private static func isBinary(_ text: String) -> Bool {
        let controls = text.utf8.count { $0 < 0x09 || ($0 > 0x0d && $0 < 0x20 && $0 != 0x1b) }
        return text.utf8.contains(0) || controls > max(1, text.utf8.count / 50)
    }
}
