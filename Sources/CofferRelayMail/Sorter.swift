import CofferCrypto
import CofferRelayMessages
import CofferStore

/// Decides for each address whether a message is delivered, held or discarded, and seals it.
struct Sorter {
    let settings: MailSettings
    let postbox: any Postbox
    var examine: (MessageBytes) throws -> Examination = Examiner.examine
    let log: (String) -> Void

    /// Returns the names that must be tried again. The message is checked before any of them is looked up.
    func take(_ message: MessageBytes, for names: [String], at time: Int) -> Set<String> {
        let arrival: Arrival
        do {
            arrival = Arrival(message, try examine(message), authservID: settings.authservID, at: time)
        } catch {
            log(
                "mail was deferred, as it could not be examined: \((error as? Examiner.Unavailable)?.reason ?? "\(error)")"
            )
            return Set(names)
        }
        return Set(names).filter { name in
            do {
                try take(arrival, for: name)
                return false
            } catch {
                // An error's own words could quote the address.
                let cause = (error as? SystemError)?.reason ?? "\(type(of: error))"
                log("mail was deferred, as it could not be stored: \(cause)")
                return true
            }
        }
    }

    /// Only the postbox's errors are thrown. Any other would get a reply that an unknown address does not get.
    private func take(_ arrival: Arrival, for name: String) throws {
        guard name.utf8.allSatisfy(\.isAlphanumeric), let terms = try postbox.terms(at: name) else { return }
        let isApproved = arrival.senderSpellings.contains(where: terms.approves)
        guard isApproved || terms.policy != .approved else { return }
        guard let message = arrival.message else { return try postbox.noteDiscarded(at: name) }
        var cover = arrival.cover
        cover.id = Random.bytes(16).hex
        let isHeld = terms.policy != .anyone && !(isApproved && cover.verified)
        guard let recipient = AgeRecipient(terms.recipient),
            let letter = try? message.withBytes({ try cover.seal($0, to: recipient) })
        else {
            log("mail was discarded, as it could not be sealed to its inbox's key")
            return try postbox.noteDiscarded(at: name)
        }
        try postbox.deliver(letter, id: cover.id, to: name, isHeld: isHeld)
    }
}
