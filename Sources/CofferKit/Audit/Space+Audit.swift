import CofferStore
import FoundationEssentials

/// One entry of the audit log. It holds ids and salted hashes, and never content.
public struct AuditEntry: Sendable, Equatable {
    /// Its place in the chain, from 1.
    public let number: Int
    /// By this device's clock.
    public let time: Date
    /// What happened, as one word such as `unlock`. docs/audit.md lists them.
    public let event: String
    /// The items that it happened to.
    public let items: [Item.ID]
    /// Anything else, by name.
    public let details: [String: String]

    /// A line, cut at its spaces.
    struct Parts {
        let number: Int
        let time: String
        let previous: String
        let event: String
        let rest: ArraySlice<Substring>

        init?(_ line: String) {
            let words = line.split(separator: " ")
            guard words.count >= 4, let number = Int(words[0]) else { return nil }
            (self.number, time, previous, event, rest) = (
                number, String(words[1]), String(words[2]), String(words[3]), words[4...]
            )
        }
    }

    fileprivate init?(_ line: String) {
        guard let parts = Parts(line), let milliseconds = try? Timestamp.milliseconds(parts.time) else { return nil }
        var details = Dictionary(
            parts.rest.map { (String($0.prefix { $0 != "=" }), String($0.drop { $0 != "=" }.dropFirst())) }
        ) { $1 }
        items = details.removeValue(forKey: "items")?.split(separator: ",").compactMap { Item.ID(String($0)) } ?? []
        (number, time, event, self.details) = (parts.number, Date(milliseconds: milliseconds), parts.event, details)
    }
}

/// What checking the audit log found.
public struct AuditReport: Sendable {
    /// The entries that there are, without those that were pruned.
    public let entries: Int
    /// How many were pruned.
    public let pruned: Int
    /// How many of the latest are not yet in a signed batch.
    public let unsigned: Int
    /// The SHA-256 of each key that has signed, in the order of their use.
    public let keys: [String]
    /// The other devices that have countersigned, by name, each with the entry up to which it has.
    public let witnesses: [String: Int]
    /// The first entry that cannot be trusted, if any.
    public let brokenEntry: Int?
    /// What is wrong with it.
    public let problem: String?
}

/// This device's audit log of the space.
extension Space {
    /// The entries that can be read, the oldest first. `verifyAudit` says whether they can be trusted.
    public func auditEntries() throws -> [AuditEntry] { try auditEntries(last: .max) }

    package func auditEntries(last count: Int) throws -> [AuditEntry] {
        try withState { try AuditChain($0.readableAuditLog()).lines }.suffix(count).compactMap(AuditEntry.init)
    }

    /// Checks every hash and signature, and the chain against the heads that are pinned outside it.
    public func verifyAudit() throws -> AuditReport { try withState { try $0.checkAudit().report } }

    /// Drops whole batches from before a time, leaving their signed end as a checkpoint, and returns how many entries
    /// went. It needs the passphrase again: see `confirm`.
    @discardableResult
    public func pruneAudit(before time: Date) throws -> Int {
        try withState { state in
            try state.requirePassphrase(to: "prune the audit log")
            try state.requireWritable()
            return try state.readableAuditLog().prune(before: time.milliseconds)
        }
    }
}

extension State {
    func readableAuditLog() throws -> AuditLog {
        guard let record else { throw health.damage ?? CofferError(MalformedData()) }
        return AuditLog(of: record, in: storage.vault)
    }

    func checkAudit() throws -> (chain: AuditChain, pins: [AuditChain.Pin], report: AuditReport) {
        let (chain, pins) = (try AuditChain(readableAuditLog()), try auditPins())
        let found = chain.firstBreak(pins: pins)
        let keys = chain.batches.map(\.end.fingerprint).withoutRepeats()
        let report = AuditReport(
            entries: chain.lines.count, pruned: chain.record?.checkpoint?.head.count ?? 0,
            unsigned: chain.record?.unsigned.count ?? 0, keys: keys,
            witnesses: Dictionary(
                pins.compactMap { pin in pin.witness.map { ($0.name, pin.signed.head.count) } }, uniquingKeysWith: max),
            brokenEntry: found?.entry, problem: found?.problem)
        return (chain, pins, report)
    }
}
