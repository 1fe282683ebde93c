import CofferMessages

/// Tells text in any common encoding from binary data.
enum PlainTextCheck {
    /// One random byte in ten is a control character, so this many without one are not random.
    private static let convincingLength = 192

    static func accepts(_ head: [UInt8]) -> Bool {
        guard !head.isEmpty else { return false }
        var (plain, high, stray) = (0, 0, 0)
        for byte in head {
            switch byte {
            case 0x61...0x7A, 0x41...0x5A, 0x2C...0x3B, 0x20, 0x09, 0x0A, 0x0D: plain += 1
            case 0x80...: high += 1
            // Form feed, the DOS end-of-file mark and escape all occur in real text.
            case 0x21...0x7E, 0x0C, 0x1A, 0x1B: break
            case 0: return WideEncoding.detect(in: head) != nil
            default: stray += 1
            }
        }
        guard stray * 500 <= head.count else { return WideEncoding.detect(in: head) != nil }
        if head.count >= convincingLength || String(validating: head, as: UTF8.self) != nil { return true }
        // A short file in a code page: mostly Latin letters, or whole lines, or nearly all in another script.
        let endsLine = head.last == 0x0A || head.last == 0x0D
        let isLatin = plain * 10 >= head.count * (plain + high == head.count ? 5 : 7)
        return isLatin || endsLine || high * 10 >= head.count * 8
            || WideEncoding.detect(in: head) != nil
    }
}
