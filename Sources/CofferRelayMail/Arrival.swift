import CofferRelayMessages

/// All that is learnt from a message, which is the same whoever it is for.
struct Arrival {
    private(set) var cover = LetterCover()
    /// The sender's address with its domain in ASCII and in Unicode, or nothing.
    let senderSpellings: [String]
    /// What is to be sealed. Nil if it is over a limit or cannot be checked.
    let message: MessageBytes?

    init(_ received: MessageBytes, _ examination: Examination, authservID: String?, at time: Int) {
        let findings = examination.findings
        (message, senderSpellings) = (examination.message, findings.senderSpellings)
        (cover.received, cover.subject) = (time, findings.subject)
        (cover.dropped, cover.archives) = (findings.dropped, findings.archives)
        guard let sender = senderSpellings.first else { return }
        cover.sender = sender
        cover.verified = received.withBytes { message in
            authservID.map { Verification.vouches(for: sender, in: message, authservID: $0) } ?? false
        }
    }
}
