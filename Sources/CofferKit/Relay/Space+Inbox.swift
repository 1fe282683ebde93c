import CofferCrypto
import CofferRelayMessages
import CofferStore

/// A mail address on a relay, whose mail is sealed on arrival and filed by the next sync.
public struct Inbox: Sendable {
    /// What becomes of mail from a sender who is not approved. Later releases may add policies.
    public struct Policy: Hashable, Sendable, LosslessStringConvertible {
        let stored: InboxTerms.Policy

        /// It is filed.
        public static let anyone = Policy(stored: .anyone)
        /// It is held on the relay for 30 days, until the user decides.
        public static let hold = Policy(stored: .hold)
        /// It is discarded.
        public static let approved = Policy(stored: .approved)

        package static let all = [anyone, hold, approved]

        /// `anyone`, `hold` or `approved`.
        public var description: String { stored.rawValue }
    }

    /// Nil while it is off.
    public let address: String?
    /// What becomes of mail from other senders.
    public let policy: Policy
    /// The approved addresses and `@domain`s. Their mail is held, too, if it is not verified.
    public let senders: [String]
    /// How many messages wait for the next sync.
    public let waiting: Int
    /// How many are held.
    public let held: Int
    /// How many have ever been discarded for being over a limit.
    public let discarded: Int
}

extension Inbox.Policy {
    /// Takes a policy's name.
    public init?(_ description: String) {
        guard let stored = InboxTerms.Policy(rawValue: description.lowercased()) else { return nil }
        self.init(stored: stored)
    }
}

/// What to change about the inbox.
public struct InboxChange: Sendable {
    /// Whether mail is taken.
    public var isOn: Bool?
    /// Whether to give up the address for a new one.
    public var renewsAddress = false
    /// What is to become of mail from senders who are not approved.
    public var policy: Inbox.Policy?
    /// Addresses or `@domain`s to approve.
    public var addedSenders: [String] = []
    /// Those that are no longer approved.
    public var removedSenders: [String] = []

    /// Changes nothing.
    public init() {}
}

extension Space {
    /// Asks the relay how the inbox stands.
    public func inbox(on relay: String? = nil) throws -> Inbox {
        let told = try withRelay(named: relay, to: "inbox") { try $1.state() }
        let settings = try withState { InboxSettings(try $0.index.entry(.space)) }
        if told.takesMail, try settings.terms(for: keys)?.digest() != told.inbox?.terms {
            notify("The relay has other inbox settings than this device. `coffer sync` brings them into line.")
        }
        return Inbox(
            address: told.inbox.map { String($0.address.unicodeScalars.prefix(254).filter { $0.value > 32 }) },
            policy: .init(stored: settings.policy), senders: settings.senders, waiting: told.waiting, held: told.held,
            discarded: told.discarded)
    }

    /// Changes the inbox for every device and relay of the space, syncing with one relay before and after.
    public func changeInbox(_ change: InboxChange, on relay: String? = nil, monitor: Monitor = Monitor()) throws
        -> Inbox
    {
        let (added, removed) = (
            try change.addedSenders.map(InboxSettings.sender), try change.removedSenders.map(InboxSettings.sender)
        )
        let remote = try self.relay(named: relay)
        if change.isOn == true, try !account(on: remote.name).takesMail {
            throw CofferError(.refused, "\(remote.name) takes no mail. Its operator can set that up.")
        }
        var options = SyncOptions()
        (options.remotes, options.onlyReceives, options.onlyFacts) = ([remote.name], true, true)
        // Another device may have chosen an address already.
        try sync(options, monitor: monitor).requireSynced { "\($0) Nothing was changed." }
        try self.change { transaction in
            let old = InboxSettings(try transaction.entry(.space))
            if let unknown = removed.first(where: { !old.senders.contains($0) }) {
                throw CofferError(.notFound, "\(unknown) is not an approved sender.")
            }
            guard Set(old.senders + added).subtracting(removed).count <= InboxTerms.mostSenders else {
                throw CofferError(.invalid, "there can be \(InboxTerms.mostSenders) approved senders at most.")
            }
            guard !change.renewsAddress || change.isOn ?? old.isOn else { throw Inbox.isOff }
            var values = Set(added).subtracting(removed).map { Assignment(Field.inboxSenders[$0], true) }
            values += Set(removed).map { Assignment(Field.inboxSenders[$0], false) }
            if let isOn = change.isOn { values.append(Assignment(.inboxOn, isOn)) }
            if let policy = change.policy { values.append(Assignment(.inboxPolicy, policy.description)) }
            if change.renewsAddress || change.isOn == true && old.seed == nil {
                values.append(Assignment(.inboxSeed, bytes: Random.bytes(16)))
            }
            try transaction.set(values, on: .space)
        }
        try withState { $0.audit(AuditEvent(.setting, ["name": "inbox"])) }
        (options.onlyReceives, options.onlyFacts) = (false, false)
        let later = "The change is kept here, and reaches the relay with a later sync."
        let report = try sync(options, monitor: monitor)
        let wanted = try withState { try InboxSettings($0.index.entry(.space)).terms(for: keys)?.digest() }
        // The sync may have failed after it set the terms, as on a full account.
        let told = try? withRelay(named: remote.name, to: "inbox", monitor: monitor) { try $1.state() }
        if told.map({ $0.takesMail && $0.inbox?.terms != wanted }) ?? true {
            try report.requireSynced { "\($0) \(later)" }
            throw CofferError(.failed, "the space is not whole on \(remote.name) yet. \(later)")
        }
        return try inbox(on: remote.name)
    }
}

extension Inbox {
    package static let isOff = CofferError(.refused, "the inbox is off. `coffer inbox on` turns it on.")
}

extension SyncReport {
    fileprivate func requireSynced(_ explain: (String) -> String) throws {
        if wasCancelled { throw CofferError(.cancelled, explain("interrupted.")) }
        guard let failure = failed.first else { return }
        throw CofferError(.failed, explain("\(failure.source): \(failure.reason.trimmingSuffixStop)."))
    }
}

extension String {
    fileprivate var trimmingSuffixStop: Substring { hasSuffix(".") ? dropLast() : self[...] }
}
