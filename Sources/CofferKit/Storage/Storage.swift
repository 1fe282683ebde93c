import CofferStore
import Synchronization

/// The way to one space's stored state. It lends that state to one closure at a time, under the vault's lock and
/// with the index up to date.
final class Storage: @unchecked Sendable {  // `index` and `isIndexOnDisk` are only touched under `turn`.
    let vault: Vault
    let keys: SpaceKeys
    let notices = Notices()
    let clearance: Clearance

    private let stay: Stay?
    private let turn = Mutex(())
    private let recentEvents = Mutex<[AuditEvent: Int]>([:])
    private let invitingPeer = Mutex<[UInt8]?>(nil)
    private let fullPasses = Mutex(0)
    private var index: Index?
    private var isIndexOnDisk = true

    init(vault: Vault, keys: SpaceKeys, stay: Stay? = nil) {
        (self.vault, self.keys, self.stay, clearance) = (vault, keys, stay, Clearance(in: vault, stay: stay))
    }

    func isFirst() throws -> Bool { try vault.isFirst(keys) }

    /// Ends a view once the agent that it was opened through has locked.
    func requireUnlocked() throws {
        if stay?.hasEnded() == true { throw CofferError(.locked, "stopped, since the vault was locked.") }
    }

    /// Whether this value has not been asked of the same event in the last minute.
    func isFirstInAWhile(_ event: AuditEvent) -> Bool {
        let now = vault.surroundings.uptime()
        return recentEvents.withLock { recent in
            guard now - (recent[event] ?? .min / 2) >= 60_000 else { return false }
            if recent.count > 4096 { recent = [:] }
            recent[event] = now
            return true
        }
    }

    var store: FolderStore { vault.store }

    /// Writes a new space's first segment and its device record. The caller holds the lock.
    static func begin(_ keys: SpaceKeys, in vault: Vault) throws {
        var record = DeviceRecord(place: try DeviceRecord.place(of: vault))
        let now = vault.surroundings.now()
        let author = Author(record.identity)
        let created = author.fact(Assignment(.created, now), about: .space, at: now)
        let header = Segment.Header(writer: author.id, time: now, parents: [], replaces: [])
        let segment = try Segment.stage(header, in: vault.store, keys: keys) { try $0(Entry(.space, facts: [created])) }
        try vault.store.place([segment.file])
        record.held = [segment.name.id]
        try record.write(for: keys, in: vault)
    }

    func read<Result>(_ body: (Index) throws -> Result) throws -> Result {
        try withState { try body($0.index) }
    }

    /// Commits the closure's changes as one segment, or none of them.
    func write<Result>(_ body: (Transaction) throws -> Result) throws -> Result {
        try withState { try $0.write(body) }
    }

    /// `body` runs again on a rebuilt index if the index fails, and after a challenge that it threw has been met. So
    /// it must do nothing twice that matters, and a commit must be its last use of the index.
    func withState<Result>(_ body: (State) throws -> Result) throws -> Result {
        var last: Challenge?
        while true {
            do {
                return try inTurn {
                    try vault.whileLocked(onLongWait: {
                        notices.post("Waiting for another command to finish with the vault…")
                    }) {
                        try withWorkingIndex(body)
                    }
                }
            } catch let challenge as Challenge {
                guard challenge != last else { throw challenge.error }
                try clearance.meet(challenge)
                last = challenge
            }
        }
    }

    /// For work on two keys' states at once, where the other one holds the vault's lock already.
    func withState<Result>(lockedBy other: State, _ body: (State) throws -> Result) throws -> Result {
        try inTurn { try withWorkingIndex(body) }
    }

    /// For work that looks at every item, which is worth more memory.
    func goingThroughAll<Result>(_ body: () throws -> Result) rethrows -> Result {
        fullPasses.withLock { $0 += 1 }
        defer { fullPasses.withLock { $0 -= 1 } }
        return try body()
    }

    /// Talks to a peer that no fact names yet, as a device does that has just been invited.
    func trust(_ peer: [UInt8]?) { invitingPeer.withLock { $0 = peer } }

    var trustedPeers: [[UInt8]] { invitingPeer.withLock { $0.map { [$0] } ?? [] } }

    /// An index on the disk that this command cannot bring up to date would keep what has been purged. The caller is
    /// inside `withState`.
    func removeUnusedIndex() throws {
        if !isIndexOnDisk { try files()?.remove() }
    }

    private func inTurn<Result>(_ body: () throws -> Result) throws -> Result {
        var result: Result?
        try turn.withLock { _ in result = try body() }
        guard let result else { preconditionFailure("the body did not run") }
        return result
    }

    private func withWorkingIndex<Result>(_ body: (State) throws -> Result) throws -> Result {
        try KeyChange.settle(for: keys, in: vault)
        try KeyChange.requireNotClearedAway(keys, in: vault)
        var mayRebuild = true
        while true {
            do {
                let index = try currentIndex()
                try index.database.use(fullPasses.withLock { $0 > 0 } ? .large : .usual)
                let state = try State(storage: self, index: index)
                let result = try body(state)
                state.writeAuditEvents()
                if state.spendsPassphrase { clearance.spendPassphrase() }
                return result
            } catch let failure as IndexFailure {
                index = nil
                guard isIndexOnDisk, let files = try files() else { throw failure }
                var isWritable = true
                if case .unwritable = failure { isWritable = false }
                if isWritable, mayRebuild, (try? files.remove()) != nil {
                    mayRebuild = false
                    notices.post("Rebuilding the index, which was damaged or out of date. No item is affected.")
                } else {
                    isIndexOnDisk = false
                    notices.post("Using an index in memory, since \(failure).")
                }
            }
        }
    }

    /// A hidden space has its index only where the agent's key seals it in memory, and otherwise in this process.
    private func files() throws -> SealedPages.Files? {
        try isFirst()
            ? SealedPages.Files(for: keys, in: vault) : stay.flatMap { try SealedPages.Files(for: $0, in: vault) }
    }

    private func currentIndex() throws -> Index {
        if let index, index.database.breakage == nil, (try? index.database.pages?.isCurrent() ?? true) == true {
            return index
        }
        index = nil
        let opened = try Index(isIndexOnDisk ? files() : nil)
        index = opened
        return opened
    }
}
