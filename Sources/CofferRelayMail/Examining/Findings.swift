import CofferRelayMessages
import CofferStore

/// What GMime makes of a message. It comes from the examiner, and is believed only if it `isWithinLimits`.
struct Findings: RelayMessage {
    var subject = ""
    /// The sender's address with its domain in ASCII and in Unicode, or nothing.
    var senderSpellings: [String] = []
    var dropped: [String] = []
    var archives: [String] = []

    /// Such findings fit a letter's cover, however their characters are escaped.
    var isWithinLimits: Bool {
        func isLine(_ text: String, _ limit: Int) -> Bool { text.headerLine(limit: limit) == text }
        return isLine(subject, MailLimits.subjectLength) && [0, 2].contains(senderSpellings.count)
            && isLine(senderSpellings.first ?? "", MailLimits.addressLength)
            && [dropped, archives].allSatisfy { names in
                names.count <= MailLimits.listedNames && names.allSatisfy { isLine($0, MailLimits.nameLength) }
            }
    }
}

/// Findings, and what is to be sealed: nil if the message is over a limit or cannot be checked.
typealias Examination = (findings: Findings, message: MessageBytes?)

/// These run GMime, which a message can crash or make leak. Only the examiner's own process calls them.
extension Findings {
    /// The header alone still tells whether an inbox would have wanted a message that is discarded.
    static func ofHeader(of message: MessageBytes) -> Findings {
        MIMEMessage(headerOf: message).map(Findings.init(heading:)) ?? Findings()
    }

    /// Nil if the message is over a limit or cannot be checked.
    static func ofWhole(_ message: MessageBytes) -> (findings: Findings, message: MessageBytes)? {
        guard let parsed = MIMEMessage(message) else { return nil }
        var findings = Findings(heading: parsed)
        guard let screened = Screening.screen(parsed) else { return nil }
        (findings.dropped, findings.archives) = (screened.dropped, screened.archives)
        return findings.isWithinLimits ? (findings, screened.message) : nil
    }

    private init(heading: MIMEMessage) {
        self.init(
            subject: heading.subject.headerLine(limit: MailLimits.subjectLength),
            senderSpellings: heading.sender.map { [$0.ascii, $0.unicode] } ?? [])
    }
}
