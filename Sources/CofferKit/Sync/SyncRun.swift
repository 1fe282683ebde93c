import CofferStore

/// One sync with all remotes. Facts come in, then the packs that they name; upkeep runs; packs go out, then facts;
/// and only then is anything deleted. No step holds the vault's lock while it waits for a store, except repacking.
final class SyncRun {
    /// A remote's packs are listed at least this often, so that one which has lost some is noticed.
    private static let listingInterval = 86_400_000

    let storage: Storage
    let meter: TransferMeter
    private let options: SyncOptions
    /// Those that have not failed.
    private(set) var sessions: [RemoteSession] = []
    private var allSessions: [RemoteSession] = []
    var report = SyncReport()

    init(_ storage: Storage, options: SyncOptions, monitor: Monitor) {
        (self.storage, self.options, meter) = (storage, options, TransferMeter(monitor))
    }

    /// `extra` runs when all has been received, and before anything is sent.
    func perform(extra: (SyncRun) throws -> Void = { _ in }) throws -> SyncReport {
        try storage.whileSyncing(monitor: meter.monitor) {
            let record = try storage.withState { state in
                // A copied folder parts from its original first, or it would take that one's later facts for its own.
                if !state.health.isDamaged { _ = try state.author() }
                return try state.syncRecord()
            }
            guard record.rotatedAway == 0 || options.onlyReceives else { throw RotationNotice.error }
            for remote in try record.chosenRemotes(options.remotes) {
                do {
                    allSessions.append(try RemoteSession(remote, of: storage, meter: meter, to: nil))
                } catch {
                    report.failed.append(Skipped(remote.name, because: error))
                }
            }
            sessions = allSessions
            let outcome = Result { try exchange(oldKeys: record.oldKeys, extra: extra) }
            try conclude()
            do {
                try outcome.get()
            } catch let error as CofferError where error.code == .cancelled {
                report.wasCancelled = true
            }
            return report
        }
    }

    /// Remotes as one source of packs.
    var remotePacks: any PackSource { JoinedSources(sessions.map { RemotePacks($0.store) }) }

    /// A remote's failure ends its part in the sync, and not the others'.
    func eachSession(_ body: (RemoteSession) throws -> Void) throws {
        for session in sessions {
            do {
                try body(session)
            } catch {
                try meter.monitor.checkCancellation()
                guard error is StoreError || (error as? CofferError)?.code == .failed else { throw error }
                fail(session, because: error)
            }
        }
    }

    func fail(_ session: RemoteSession, because error: any Error) {
        guard sessions.contains(where: { $0 === session }) else { return }
        report.failed.append(Skipped(session.remote.name, because: error))
        sessions.removeAll { $0 === session }
    }

    private func exchange(oldKeys: [SyncRecord.OldKey], extra: (SyncRun) throws -> Void) throws {
        try eachSession { session in
            try session.readAccount()
            try session.receiveSegments(options, oldKeys: oldKeys)
        }
        guard !options.onlyFacts, !sessions.isEmpty else { return }
        try eachSession { session in
            let age = try storage.withState { state in
                try state.index.lastListing(of: session.remote).map { state.now - $0 }
            }
            if session.mustListPacks || !(0..<Self.listingInterval).contains(age ?? -1) { try session.listPacks() }
        }
        try receivePacks()
        try extra(self)
        guard !options.onlyReceives, !sessions.isEmpty else { return }
        try forgoReplacedPacks()
        try storage.withState { state in
            guard !state.health.isDamaged else { return }
            try state.introduce()
            try state.doUpkeep(remotes: remotePacks)
            do {
                try state.exchangeAuditHeads()
            } catch let error where !(error is IndexFailure) {
                report.warnings.append("the audit log's head did not travel: \(CofferError(error))")
            }
        }
        try eachSession { session in
            guard !session.isReadOnly else { return }
            do {
                try send(to: session, oldKeys: oldKeys)
            } catch let error as StoreError where error.cause == .full {
                try session.shutOutOldKey()
                throw error
            }
        }
        try evict()
    }

    private func send(to session: RemoteSession, oldKeys: [SyncRecord.OldKey]) throws {
        try session.sortLetters()
        // Taken in one step, so that every pack which these segments name is in the list.
        let (segments, packs, retired, health) = try storage.withState { state in
            (
                try state.openSegments(), try state.index.packsInPlay(),
                try session.segments.keys.filter(state.index.isRetired), state.health
            )
        }
        var (missing, isFull) = (0, false)
        do {
            missing = try send(packs, to: session)
        } catch let error as StoreError where error.cause == .full && session.remote.isRelay {
            // A relay keeps room for facts. They go ahead of their packs, so that a purge can free some.
            isFull = true
        }
        try session.send(segments: segments)
        let unconfirmed = segments.count { !session.soundSegments.contains($0.name.id) }
        report.unsent += missing + unconfirmed
        if unconfirmed > 0 {
            session.warn("\(counted(unconfirmed, "segment")) did not read back as sent, and will be sent again.")
        }
        if unconfirmed == 0, !health.isDamaged {
            session.isComplete = missing == 0 && !isFull
            try session.settleAccount(isFull: isFull)
            try clear(
                session, oldKeys: oldKeys, live: segments.map(\.name.id), retired: health.allowsFreeing ? retired : nil,
                packs: packs)
        }
        guard isFull else { return }
        missing = try send(packs, to: session)
        report.unsent += missing
        session.isComplete = missing + unconfirmed == 0 && !health.isDamaged
    }

    /// Follows the sending of all facts.
    ///
    /// - Parameter retired: The segments to delete, or nil while nothing may be freed.
    private func clear(
        _ session: RemoteSession, oldKeys: [SyncRecord.OldKey], live: [Segment.ID], retired: [Segment.ID]?,
        packs: [Index.KnownPack]
    ) throws {
        try session.retire(oldKeys)
        try session.deleteExpiredFiles()
        if session.remote.isBackup, session.isComplete,
            !options.isAutomatic || session.report.sent + report.received > 0
        {
            try Checkpoint(time: storage.vault.surroundings.now(), segments: Set(live)).put(
                in: session.store, keys: storage.keys)
        }
        guard session.allowsDeleting, let retired, try storage.withState(session.incompleteSegments).isEmpty
        else { return }
        // Each of these is named by a live segment, and every live segment has been verified there.
        try session.deleteSegments(retired)
        let there = try storage.read { try $0.packs(on: session.remote) }
        try session.deleteUnfinishedWrites()
        try session.deleteDeadPacks(packs.filter { $0.isDead && there.contains($0.name) }.map(\.name))
    }

    /// Returns how many packs the remote still lacks.
    private func send(_ packs: [Index.KnownPack], to session: RemoteSession) throws -> Int {
        func lacking() throws -> [Index.KnownPack] {
            let there = try storage.read { try $0.packs(on: session.remote) }
            return packs.filter { !there.contains($0.name) }
        }
        guard try lacking().contains(where: { !$0.isDead }) else { return 0 }
        try session.listPacks()
        let others = sessions.filter { $0 !== session }
        let holdings = try storage.withState { try $0.packRecord() }
        let claim = try storage.store.claimStaging()
        defer { extendLifetime(claim) }
        let wanted = try lacking()
        if wanted.contains(where: { !$0.isDead }) {
            for other in others { _ = try? other.listPacks() }  // One that cannot be listed supplies nothing.
        }
        let damaged = Shared(false)
        let missing = try session.send(packs: wanted.filter { !$0.isDead }) { name in
            let local = holdings.holds(name) ? try storage.open(pack: name) : nil
            let neighbours = JoinedSources([storage.store, UnheldPacks(holdings: holdings, source: remotePacks)])
            if let local,
                try storage.check(of: name)?.0.damagedBlobs(in: SinglePack(file: local), neighbours: neighbours).isEmpty
                    != false
            {
                return local
            }
            // What this device has left to one remote passes through it to another.
            var relayed: File?
            _ = try? fetch(name, from: others) { relayed = try storage.store.disk.open($0.temporary) }
            // A damaged pack is still sent, for the sake of the other items in it.
            if relayed == nil, local != nil { damaged.value = true }
            return relayed ?? local
        }
        if damaged.value {
            report.foundDamage = true
            session.warn("a pack that was sent there is damaged on this device too. `coffer verify` names the items.")
        }
        guard !missing.isEmpty else { return 0 }
        // A dead pack that is still here may be the only copy of what a missing one should hold.
        _ = try session.send(packs: wanted.filter(\.isDead), supply: storage.open(pack:))
        return missing.count
    }

    private func conclude() throws {
        try storage.withState { state in
            var incomplete: Set<Segment.ID> = []
            for session in allSessions {
                let half = try session.incompleteSegments(in: state)
                if !half.isEmpty, sessions.contains(where: { $0 === session }) {
                    session.warn(
                        "\(counted(half.count, "segment")) there \(half.count == 1 ? "is" : "are") empty, half copied or damaged, and awaited."
                    )
                }
                incomplete.formUnion(half)
                if session.report.sent + session.report.received > 0 {
                    let counts = ["sent": "\(session.report.sent)", "received": "\(session.report.received)"]
                    state.audit(AuditEvent(.sync, counts, hashing: ["remote": session.remote.location]))
                }
                report.sent += session.report.sent
                report.received += session.report.received
                report.warnings += session.report.warnings
                if session.isComplete { session.remote.lastSync = state.now }
            }
            report.withMail = allSessions.filter(\.hasMail).map(\.remote.name)
            report.synced = sessions.map(\.remote.name)
            report.awaited = try incomplete.union(state.health.awaited).count + state.packRecord().awaited.count
            report.conflicts = try state.index.totals().filter { !$0.isTrashed }.map(\.conflicts).reduce(0, +)
            try state.updateSyncRecord { record in
                for position in record.remotes.indices {
                    let remote = record.remotes[position]
                    let problem = report.failed.first { $0.source == remote.name }?.reason
                    if let session = allSessions.first(where: { $0.remote.id == remote.id }) {
                        record.remotes[position].seen = try session.remote.seen.filter {
                            try !state.index.isRetired($0.key) || session.soundSegments.contains($0.key)
                        }
                        record.remotes[position].lastSync = session.remote.lastSync
                        record.remotes[position].lastProblem = ""
                        record.remotes[position].isBackup = session.remote.isBackup
                        record.remotes[position].hasHeld = session.remote.hasHeld
                        record.remotes[position].oldSegments = session.remote.oldSegments
                        record.remotes[position].deletion = session.remote.deletion
                        record.remotes[position].mail = session.remote.mail
                        for key in session.expiredFiles { record.remotes[position].expiring[key] = nil }
                    }
                    guard let problem else { continue }
                    record.remotes[position].lastProblem = problem
                    report.unsent += try state.unsentCount(to: record.remotes[position])
                }
            }
        }
    }
}

extension SyncRecord {
    func chosenRemotes(_ names: [String]) throws -> [Remote] {
        guard !remotes.isEmpty else {
            throw CofferError(.notFound, "there is no remote. Add one with `coffer remote add NAME LOCATION`.")
        }
        if let unknown = names.first(where: { !remotes.map(\.name).contains($0) }) {
            throw CofferError(.notFound, "there is no remote \"\(unknown)\". See `coffer remote ls`.")
        }
        return remotes.filter { names.isEmpty || names.contains($0.name) }
    }
}

extension State {
    /// Open files of the live segments, which stay readable if compaction deletes them.
    func openSegments() throws -> [(name: ObjectName, file: File)] {
        try known.keys.filter(isSound).map { id in
            let copy = try intactCopy(of: id)
            return (copy.name, try store.disk.open(copy.path))
        }
    }

    /// The packs that a remote was last seen to hold. An index that was built since, as a hidden space's mostly is, does
    /// not know: packs go before their facts, so a remote that was brought up to date then has those that are as old.
    func packs(on remote: Remote) throws -> Set<ObjectName> {
        guard try index.lastListing(of: remote) == nil, remote.lastProblem.isEmpty else {
            return try index.packs(on: remote)
        }
        let isUpToDate = known.keys.allSatisfy { remote.seen[$0] != nil }
        return Set(
            try index.packsInPlay().filter { remote.lastSync > 0 && (isUpToDate || $0.time < remote.lastSync) }.map(
                \.name))
    }

    func unsentCount(to remote: Remote) throws -> Int {
        let there = try packs(on: remote)
        return try known.keys.count { isSound($0) && remote.seen[$0] == nil }
            + index.packsInPlay().count { !$0.isDead && !there.contains($0.name) }
    }
}

extension Storage {
    /// Runs `body` while no other command syncs this vault.
    func whileSyncing<Result>(monitor: Monitor, _ body: () throws -> Result) throws -> Result {
        let turn = try vault.disk.open(vault.root / "local")
        defer { turn.unlock() }
        try turn.lock(
            onLongWait: { notices.post("Waiting for another sync to finish…") }, whileWaiting: monitor.checkCancellation
        )
        return try body()
    }

    /// The local copy of a pack. Of several, it is one that is intact.
    func open(pack name: ObjectName) throws -> File? {
        let files = try store.copies(of: name, as: .pack).compactMap { path in
            try ignoringDamage { try store.disk.open(path) }
        }
        guard files.count > 1, let (check, names) = try check(of: name) else { return files.first }
        return try files.first { try check.isIntact(in: SinglePack(file: $0), neighbours: store, names: names) }
            ?? files.first
    }
}
