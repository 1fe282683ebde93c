/// UTF-16 or UTF-32, told from a file's first bytes. The command and the worker must agree on it, so it is shared.
package struct WideEncoding: Sendable {
    /// Bytes in a code unit: 2 or 4.
    package let width: Int
    package let isBigEndian: Bool

    /// How many leading bytes are looked at.
    package static let sampleLength = 4096

    private static let all = [4, 2].flatMap { width in [false, true].map { Self(width: width, isBigEndian: $0) } }

    /// The encoding in which `head` reads as text, with or without a byte order mark, if there is one.
    package static func detect(in head: [UInt8]) -> WideEncoding? {
        // Without a mark, only the zero bytes of ASCII characters tell these encodings from others.
        guard head.starts(with: [0xFF, 0xFE]) || head.starts(with: [0xFE, 0xFF]) || head.contains(0) else { return nil }
        var best: (encoding: WideEncoding, evidence: Int)?
        for encoding in all {
            let evidence = encoding.evidence(in: head)
            if evidence > best?.evidence ?? 0 { best = (encoding, evidence) }
        }
        return best?.encoding
    }

    /// Nil unless the bytes are UTF-16. They go through no `String`, so a secret among them can be wiped.
    package static func utf8(fromUTF16 bytes: [UInt8]) -> [UInt8]? {
        guard let wide = detect(in: bytes), wide.width == 2, bytes.count % 2 == 0 else {
            return nil
        }
        var (input, narrow) = (bytes.makeIterator(), [UInt8]())
        let units = AnyIterator<UInt16> {
            guard let first = input.next(), let second = input.next() else { return nil }
            return wide.isBigEndian ? UInt16(first) << 8 | UInt16(second) : UInt16(second) << 8 | UInt16(first)
        }
        narrow.reserveCapacity(bytes.count * 2)
        _ = transcode(units, from: UTF16.self, to: UTF8.self, stoppingOnError: false) { narrow.append($0) }
        return narrow
    }

    /// 0 if `head` is not text in this encoding, and otherwise more the more certain it is.
    private func evidence(in head: [UInt8]) -> Int {
        let count = min(head.count, Self.sampleLength) / width
        var (ascii, isMarked, isInPair) = (0, false, false)
        for index in 0..<count {
            var unit = 0
            for byte in 0..<width {
                unit = unit << 8 | Int(head[index * width + (isBigEndian ? byte : width - 1 - byte)])
            }
            guard isInPair == (0xDC00...0xDFFF).contains(unit) else { return 0 }
            isInPair = (0xD800...0xDBFF).contains(unit)
            switch unit {
            case 0xFEFF where index == 0: isMarked = true
            case 0x09...0x0D, 0x20...0x7E: ascii += 1
            case 0..<0xA0, 0xFFFE, 0xFFFF, 0x110000...: return 0
            case 0xE000...0xF8FF where !isMarked: return 0
            default: break
            }
        }
        if isMarked { return Self.sampleLength + width }
        return ascii >= 2 && ascii * 100 >= count ? ascii : 0
    }
}
