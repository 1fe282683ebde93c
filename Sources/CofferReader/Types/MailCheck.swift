import CofferMessages

/// Tells a message, or a mailbox that starts with one, from a memo that only begins with "From:" and "To:".
enum MailCheck {
    /// Fields that no person types.
    private static let technical: Set = [
        "received", "return-path", "delivered-to", "message-id", "mime-version", "dkim-signature", "arc-seal",
        "authentication-results", "x-mozilla-status", "x-gm-thrid",
    ]

    static func accepts(_ head: [UInt8]) -> Bool {
        let text = head.dropFirst(head.starts(with: [0xEF, 0xBB, 0xBF]) ? 3 : 0)
        guard text.starts(with: "From ".utf8) || MailLine.fieldName(text) != nil else { return false }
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
