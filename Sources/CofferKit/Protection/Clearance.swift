import CofferStore
import Synchronization

/// What has been given again to one open space, and until when that counts, on the boot clock.
final class Clearance: Sendable {
    private struct Given {
        var marks: [Mark: Int] = [:]
        var passphrase = 0
        var lasts = false
        var ask: (@Sendable (Challenge) throws -> Void)?
    }

    private let given = Mutex(Given())
    private let vault: Vault
    private let stay: Stay?

    init(in vault: Vault, stay: Stay?) { (self.vault, self.stay) = (vault, stay) }

    /// The marks that are open, here or through another command of the same stay.
    func openMarks() throws -> Set<Mark> {
        let (now, shared) = (vault.surroundings.uptime(), try shared())
        let own = given.withLock { given in given.marks.filter { given.lasts || $0.value > now }.keys.map { $0 } }
        return Set(own).union(shared.filter { $0.value > now }.keys)
    }

    var hasPassphrase: Bool {
        let now = vault.surroundings.uptime()
        return given.withLock { $0.passphrase > ($0.lasts ? 0 : now) }
    }

    func spendPassphrase() { given.withLock { if !$0.lasts { $0.passphrase = 0 } } }

    /// The caller holds the vault's lock.
    func open(_ mark: Mark, seconds: Int, byPassphrase: Bool = false) throws {
        let deadline = vault.surroundings.uptime() + seconds * 1000
        given.withLock { given in
            given.marks[mark] = deadline
            if byPassphrase { given.passphrase = deadline }
        }
        guard let file = try sharedFile(creating: true) else { return }
        let all = try shared().merging([mark: deadline]) { $1 }
        try file.write(
            file.seal { writer in
                writer.list(Array(all)) { writer, pair in
                    writer.text(pair.key.stored)
                    writer.number(pair.value)
                }
            })
    }

    /// Takes over what another command has opened, so that it lasts as this one's own does.
    func holdShared() throws {
        let now = vault.surroundings.uptime()
        let open = try shared().filter { $0.value > now }
        given.withLock { $0.marks.merge(open, uniquingKeysWith: max) }
    }

    func attend(by ask: @escaping @Sendable (Challenge) throws -> Void) {
        given.withLock { ($0.ask, $0.lasts) = (ask, true) }
    }

    /// Returns once the challenge has been met. No lock may be held.
    func meet(_ challenge: Challenge) throws {
        guard let ask = given.withLock({ $0.ask }) else { throw challenge.error }
        try ask(challenge)
    }

    private func shared() throws -> [Mark: Int] {
        let pairs = try sharedFile(creating: false)?.read {
            try $0.list { (Mark(stored: try $0.text()), try $0.number()) }
        }
        return Dictionary(pairs?.value ?? [], uniquingKeysWith: min)
    }

    private func sharedFile(creating: Bool) throws -> LocalFile? {
        guard let stay, let path = try stay.path(for: "clearance", in: vault, creating: creating) else { return nil }
        return LocalFile("clearance", under: stay.key, on: .real) { _ in path }
    }
}

extension Space {
    /// Keeps what is open now open to this command's end, so that what it has shown for editing can be saved.
    package func holdWhatIsOpen() throws { try withPublicErrors { try storage.clearance.holdShared() } }

    /// Asks for the passphrase if a query could otherwise pass over protected items. It depends on no match.
    package func requireWholeView(for query: String) throws {
        let query = try Query.checked(query)
        guard query.looksAtText || !query.findsWithheld(and: []) else { return }
        try withState { state in
            guard try state.index.withheldCount(state.rules, inTrash: false) > 0 else { return }
            try state.rules.require([.protected], to: "choose among protected items too")
        }
    }

    /// For a program that does one command and ends: `ask` is called for whatever is needed, and must give it to the
    /// space or throw. What has been given then holds to the command's end, however long that takes.
    package func askWhenNeeded(_ ask: @escaping @Sendable (Space, Challenge) throws -> Void) {
        storage.clearance.attend { [weak self] challenge in
            guard let self else { throw challenge.error }
            try ask(self, challenge)
        }
    }
}
