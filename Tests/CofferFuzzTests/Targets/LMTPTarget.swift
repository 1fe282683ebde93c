@testable import CofferRelayMail

/// What a client sends in one LMTP session, after a byte that says into what pieces the network cuts it.
enum LMTPTarget: FuzzTarget {
    static let name = "lmtp"
    static let sources = ["CofferRelayMail/LMTP"]
    static let longest = 2048

    private static let sizeLimit = 200

    private struct Outcome: Equatable {
        var replies = ""
        var messages: [[UInt8]] = []
        var names: [[String]] = []
    }

    static func madeSeeds() -> [[UInt8]] {
        let start =
            "\u{7}LHLO mx\r\nMAIL FROM:<a@example.com> SIZE=90 BODY=8BITMIME\r\nRCPT TO:<box+tag@example.org>\r\n"
        return [
            start + "DATA\r\nSubject: One\r\n\r\n..dot\r\n.\rx\n.\n\r\n.\r\nQUIT\r\n",
            start + "RCPT TO:<@hop:\"la\\ter\"@Example.org>\r\nVRFY a\r\nNOOP\r\nDATA\r\n.\r\nRSET\r\nMAIL FROM:<>\r\n",
        ].map { Array($0.utf8) }
    }

    static func run(_ bytes: [UInt8]) throws -> Bool {
        var input = Input(bytes)
        let (size, sent) = (input.number() + 1, input.rest)
        let outcome = converse(sent, inPiecesOf: sent.count + 1)
        try check(converse(sent, inPiecesOf: size) == outcome, "how the bytes are divided plays no part")
        try check(
            outcome.replies.utf8.allSatisfy { (0x20..<0x7f).contains($0) || $0 == .cr || $0 == .lf },
            "replies are plain")
        for (message, names) in zip(outcome.messages, outcome.names) {
            try check(message.count <= sizeLimit && (1...MailLimits.recipients).contains(names.count), "limits hold")
            try check(message.isEmpty || message.suffix(2) == [.cr, .lf], "only CRLF.CRLF ends a message")
        }
        return !outcome.messages.isEmpty
    }

    private static func converse(_ sent: [UInt8], inPiecesOf size: Int) -> Outcome {
        var (session, outcome) = (LMTPSession(domain: "example.org", sizeLimit: sizeLimit), Outcome())
        for start in stride(from: 0, to: sent.count, by: size) {
            let replies = sent[start...].prefix(size).withUnsafeBytes { piece in
                session.receive(piece) { message, names in
                    outcome.messages.append(message.withBytes { Array($0) })
                    outcome.names.append(names)
                    return ["later"]
                }
            }
            outcome.replies += replies
        }
        return outcome
    }
}
