import CofferRelayMessages
import CofferStore
import FoundationEssentials

/// A space's account on a relay, as the relay tells it.
public struct Account: Sendable {
    /// The name of the remote.
    public let remote: String
    /// Its address.
    public let location: String
    /// The bytes of objects, links and mail there.
    public let used: Int
    /// The most that it may hold.
    public let quota: Int
    /// When it will be deleted, if a device has asked for that.
    public let deletion: Date?
    /// Whether the relay has an inbox to offer.
    public let takesMail: Bool
}

extension Space {
    /// Asks the relay. Here and elsewhere, a relay needs naming only if this device has several.
    public func account(on relay: String? = nil) throws -> Account {
        try withRelay(named: relay, to: "account") { remote, relay in
            let told = try relay.state()
            try withState { try $0.updateRecord(of: remote) { $0.deletion = told.deletionTime } }
            return Account(
                remote: remote.name, location: remote.location, used: told.used, quota: told.quota,
                deletion: told.deletion.map { _ in Date(milliseconds: told.deletionTime) }, takesMail: told.takesMail)
        }
    }

    /// Has the relay revoke the links now, and delete all else in 7 days. It needs the passphrase again: see
    /// `confirm`. It is refused while the relay has the only copy of something.
    public func deleteAccount(on relay: String? = nil) throws -> Account {
        let remote = try self.relay(named: relay)
        try withState { state in
            try state.requireCopiesBeyond(remote)
            try state.requirePassphrase(to: "delete the account")
            state.audit(AuditEvent(.account, ["to": "delete"], hashing: ["remote": remote.location]))
        }
        try withRelay(named: relay, to: "account") { _, relay in
            try relay.setDeletion(true)
            try noteAccount(on: relay, exists: false)
            let told = try relay.state()
            if told.waiting > 0 || told.held > 0 {
                notify(
                    "Mail waits there, and goes with the account: run `coffer sync` and `coffer inbox held` before then."
                )
            }
        }
        return try account(on: relay)
    }

    /// Cancels the deletion that any device asked for.
    public func keepAccount(on relay: String? = nil) throws -> Account {
        try withRelay(named: relay, to: "account") { remote, relay in
            try relay.setDeletion(false)
            try noteAccount(on: relay, exists: true)
            try withState { $0.audit(AuditEvent(.account, ["to": "keep"], hashing: ["remote": remote.location])) }
        }
        return try account(on: relay)
    }

    /// Erasing a remote deletes only objects, and would leave the rest with nobody to look after it.
    func requireNothingButObjects(on remote: Remote) throws {
        try withRelay(named: remote.name, to: "account") { _, relay in
            let told = try relay.state()
            guard try told.inbox != nil || told.waiting > 0 || told.held > 0 || !relay.links().isEmpty else { return }
            throw CofferError(
                .failed,
                "\(remote.name) was not erased, since it has links, an inbox or mail. End those first, or use `coffer account delete`."
            )
        }
    }

    /// The relays on which another device has made an account, and which this one does not sync with.
    package func otherRelays() throws -> [String] {
        let own = try remotes().filter(\.isRelay).map {
            try storage.open(relay: $0, to: nil, monitor: Monitor()).origin
        }
        return try withState {
            try $0.index.entry(.space).members(of: Field.relays).keys.filter { !own.contains($0) }.sorted()
        }
    }

    /// So that a rotation on any device can say where the old key still works.
    func noteAccount(on relay: any RelayAccount, exists: Bool) throws {
        try withState { state in
            guard !state.health.isDamaged else { return }
            try state.write { try $0.set([Assignment(Field.relays[relay.origin], exists)], on: .space) }
        }
    }

    func relay(named name: String?) throws -> Remote {
        let relays = try remotes().filter { $0.isRelay && $0.name == name ?? $0.name }
        guard let relay = relays.first else {
            // A backup file and a pairing bring the facts, and no relay. The account needs no second invite.
            if name == nil, let origin = try otherRelays().first {
                throw CofferError(
                    .notFound,
                    "this needs a relay. The space has an account on one: `coffer remote add relay \(origin)` adds it here."
                )
            }
            throw CofferError(
                .notFound,
                name.map { "there is no relay \"\($0)\". See `coffer remote ls`." }
                    ?? "this needs a relay. Add one with `coffer remote add NAME URL --invite-file FILE`.")
        }
        guard relays.count == 1 else {
            throw CofferError(
                .ambiguous,
                "there are several relays: \(relays.map(\.name).joined(separator: ", ")). Name one with --remote.")
        }
        return relay
    }

    /// - Parameter purpose: For the audit log.
    func withRelay<Result>(
        named name: String?, to purpose: String, monitor: Monitor = Monitor(),
        _ body: (Remote, any RelayAccount) throws -> Result
    ) throws -> Result {
        let remote = try relay(named: name)
        return try withPublicErrors { try body(remote, storage.open(relay: remote, to: purpose, monitor: monitor)) }
    }
}

extension Storage {
    func open(relay remote: Remote, to purpose: String?, monitor: Monitor) throws -> any RelayAccount {
        try remote.asRelay(open(remote, to: purpose, monitor: monitor))
    }
}

extension Remote {
    func asRelay(_ store: any ObjectStore) throws -> any RelayAccount {
        guard let relay = store as? any RelayAccount else { throw CofferError(.invalid, "\(location) is not a relay.") }
        return relay
    }
}

extension AccountState {
    /// In milliseconds, or 0.
    var deletionTime: Int { deletion.map { min(max($0, 1), 1 << 40) * 1000 } ?? 0 }
}
