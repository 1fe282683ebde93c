import CofferRelayMessages

/// All that is learnt from a message, which is the same whoever it is for.
struct Arrival {
    private(set) var cover = LetterCover()
    /// The sender's address with its domain in ASCII and in Unicode, or nothing.
    private(set) var senderSpellings: [String] = []
    /// What is to be sealed. Nil if it is over a limit or cannot be checked.
    let message: MessageBytes?

    init(_ received: MessageBytes, authservID: String?, at time: Int) {
        cover.received = time
        let parsed = MIMEMessage(received)
        // The header alone still tells whether an inbox would have wanted it.
        if let heading = parsed ?? MIMEMessage(headerOf: received) {
            cover.subject = heading.subject.line(limit: 1000)
            if let sender = heading.sender {
                (cover.sender, senderSpellings) = (sender.ascii, [sender.ascii, sender.unicode])
                cover.verified = received.withBytes { message in
                    authservID.map { Verification.vouches(for: sender.ascii, in: message, authservID: $0) } ?? false
                }
            }
        }
        let screened = parsed.flatMap(Screening.screen)
        message = screened?.message
        (cover.dropped, cover.archives) = (screened?.dropped ?? [], screened?.archives ?? [])
    }
}
