import CofferMessages

/// Tells a message, or a mailbox that starts with one, from a memo that only begins with "From:" and "To:".
package enum MailCheck {
    /// Fields that no person types.
    private static let technical: Set = [
        "received", "return-path", "delivered-to", "message-id", "mime-version", "dkim-signature", "arc-seal",
        "authentication-results", "x-mozilla-status", "x-gm-thrid",
    ]

    /// What keeps a file from being read as mail, if it is mail that an editor has saved in a form of its own.
    package static func flaw(in head: [UInt8]) -> String? {
        func unmarked(_ count: Int) -> ArraySlice<UInt8> {
            let narrow = head.prefix(count).filter { $0 != 0 }
            let marks: [[UInt8]] = [[0xEF, 0xBB, 0xBF], [0xFF, 0xFE], [0xFE, 0xFF]]
            return narrow.dropFirst(marks.first { narrow.starts(with: $0) }?.count ?? 0)
        }
        guard beginsAsMail(unmarked(256).drop { $0 <= 0x20 }), !accepts(head) else { return nil }
        let text = unmarked(MediaType.sniffLength)
        let mended = zip(text, text.dropFirst()).map { $0 == 0x0D && $1 != 0x0A ? 0x0A : $0 }.drop { $0 <= 0x20 }
        guard accepts(Array(mended)) else { return nil }
        if head.prefix(8).contains(0) { return "saved as UTF-16 or UTF-32, where mail needs UTF-8" }
        return text.first ?? 0 <= 0x20 ? "with blank space before its first line" : "whose lines end in CR without LF"
    }

    private static func beginsAsMail(_ text: ArraySlice<UInt8>) -> Bool {
        text.starts(with: "From ".utf8) || MailLine.fieldName(text) != nil
    }

    static func accepts(_ head: [UInt8]) -> Bool {
        let text = head.dropFirst(head.starts(with: [0xEF, 0xBB, 0xBF]) ? 3 : 0)
        guard beginsAsMail(text) else { return false }
        var lines = text.split(separator: 0x0A, omittingEmptySubsequences: false).prefix { !$0.isEmpty && $0 != [0x0D] }
        if lines.first.map(MailLine.isEnvelope) == true { lines = lines.dropFirst() }
        var (names, strays, hasSender) = ([String](), 0, false)
        for line in lines {
            if let name = MailLine.fieldName(line) {
                names.append(name)
            } else if names.isEmpty {
                return false
            } else if line.first != 0x20, line.first != 0x09 {
                strays += 1
            }
            if names.last == "from", line.contains(UInt8(ascii: "@")) { hasSender = true }
        }
        guard names.count >= 2, strays <= 1 + names.count / 4 else { return false }
        return names.contains(where: technical.contains)
            || hasSender && names.contains { ["to", "subject", "date"].contains($0) }
    }
}
