import CofferRelayMessages
import CofferStore
import FoundationEssentials

/// What a sync does on a relay, beside moving objects.
extension RemoteSession {
    /// Comes before the segments are listed. Inbox terms reach a relay only after their facts, so these terms are then
    /// never newer than what this device goes on to learn, and it cannot put older ones back.
    func readAccount() throws {
        guard let relay = store as? any RelayAccount else { return }
        let told = try relay.state()
        // What has been accepted stays on the relay until the end of this sync.
        let held = try told.held > 0 ? told.held - filed(among: relay.letters().filter(\.held).map(\.id)).count : 0
        if held > 0 { warn("\(counted(held, "message")) held, for 30 days at most: see `coffer inbox held`.") }
        if told.discarded > remote.mail.discarded {
            warn("mail was discarded for being over a limit: see `coffer inbox senders`.")
        }
        (account, remote.deletion) = (told, told.deletionTime)
        remote.mail = .init(held: min(max(held, 0), 1 << 30), discarded: min(max(told.discarded, 0), 1 << 30))
        guard told.deletion != nil else { return }
        warn(
            "the account there will be deleted on \(Timestamp.text(Date(milliseconds: remote.deletion))), with all that it holds. "
                + "`coffer account delete --cancel` keeps it.")
    }

    /// Comes when all facts are there, so that at any moment the old phrase or the new one recovers the space.
    func settleAccount(isFull: Bool) throws {
        guard let relay = store as? any RelayAccount, let account else { return }
        try relay.moveToCurrentKey()
        let (settings, isWhole) = try storage.withState {
            (InboxSettings(try $0.index.entry(.space)), $0.health.allowsFreeing)
        }
        let terms = settings.terms(for: storage.keys)
        if isWhole, account.takesMail, try terms?.digest() != account.inbox?.terms { try relay.setInbox(terms) }
        // On a full account the letter must make room for its own item.
        if isComplete || isFull { for id in filedLetters { try relay.delete(letter: id) } }
    }

    /// For an account that is empty or full: a thief must not keep the old key alive by making it so.
    func shutOutOldKey() throws { try (store as? any RelayAccount)?.moveToCurrentKey() }

    /// Comes before anything is sent, so that what it finds to be filed is on the relay twice by the end.
    func sortLetters() throws {
        guard let relay = store as? any RelayAccount, let account, account.waiting > 0 || account.held > 0 else {
            return
        }
        let letters = try relay.letters()
        filedLetters = try filed(among: letters.map(\.id))
        hasMail = letters.contains { !$0.held && !filedLetters.contains($0.id) }
    }

    private func filed(among letters: [String]) throws -> [String] {
        try storage.read { index in try letters.filter { try !index.entry(.item(Item.ID(ofLetter: $0))).facts.isEmpty }
        }
    }
}
