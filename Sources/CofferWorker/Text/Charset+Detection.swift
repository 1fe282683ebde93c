import CUchardet
import CofferMessages

extension Charset {
    /// The likeliest encoding of a text file.
    ///
    /// uchardet works from letter frequencies, and is often wrong about a few lines. So what can be told from the
    /// bytes' structure or from an alphabet is settled first.
    static func detect(in bytes: UnsafeRawBufferPointer) -> Charset {
        if let wide = WideEncoding.detect(in: Array(bytes.prefix(WideEncoding.sampleLength))) {
            return Charset(name: "UTF-\(wide.width * 8)\(wide.isBigEndian ? "BE" : "LE")")
        }
        if bytes.starts(with: [0xEF, 0xBB, 0xBF]) { return .utf8 }
        let sample = tellingLines(of: bytes)
        guard !sample.isEmpty else {
            let head = bytes.prefix(sampleLength)
            let shiftsToKanji = head.indices.contains { head[$0] == 0x1B && head[$0...].starts(with: "\u{1B}$B".utf8) }
            return shiftsToKanji ? Charset(name: "ISO-2022-JP") : .utf8
        }
        if isMostlyUTF8(sample) { return .utf8 }
        if WesternSpelling.fitsOneLanguage(western.scalars(from: sample)) { return .western }
        return statisticalGuess(for: sample) ?? .western
    }

    private static let sampleLength = 1 << 16

    /// What programs really write when they say that they write the key.
    private static let supersets = [
        "ISO-8859-1": "CP1252", "ISO-8859-9": "CP1254", "SHIFT_JIS": "CP932", "EUC-KR": "CP949", "UHC": "CP949",
        "BIG5": "CP950", "TIS-620": "CP874",
    ]

    /// The first lines that are not plain ASCII, which in a long table may lie far down.
    private static func tellingLines(of bytes: UnsafeRawBufferPointer) -> [UInt8] {
        var sample: [UInt8] = []
        var (index, lineStart, isTelling) = (0, 0, false)
        while index < bytes.count, sample.count < sampleLength {
            let byte = bytes[index]
            index += 1
            isTelling = isTelling || byte >= 0x80
            if byte == 0x0A || byte == 0x0D || index == bytes.count || index - lineStart >= sampleLength {
                if isTelling { sample += bytes[lineStart..<index] }
                (lineStart, isTelling) = (index, false)
            }
        }
        return sample
    }

    /// Other encodings form valid sequences only by chance, so a few damaged bytes do not change the verdict.
    private static func isMostlyUTF8(_ sample: [UInt8]) -> Bool {
        let scalars = String(decoding: sample, as: UTF8.self).unicodeScalars.filter { !$0.isASCII }
        let invalid = scalars.count { $0 == "\u{FFFD}" }
        return invalid * 5 <= scalars.count || String(validating: sample, as: UTF8.self) != nil
    }

    private static func statisticalGuess(for sample: [UInt8]) -> Charset? {
        guard let detector = uchardet_new() else { return nil }
        defer { uchardet_delete(detector) }
        guard uchardet_handle_data(detector, sample.map(CChar.init(truncatingIfNeeded:)), sample.count) == 0 else {
            return nil
        }
        uchardet_data_end(detector)
        guard let name = uchardet_get_charset(detector).map({ String(cString: $0) }), !name.isEmpty, name != utf8.name
        else { return nil }
        let guess = Charset(name: supersets[name] ?? name)
        return WesternSpelling.isLikelier(western.scalars(from: sample), than: guess.scalars(from: sample))
            ? nil : guess
    }
}
