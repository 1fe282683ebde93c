import CofferStore

/// Freeing the space of dead blobs: a pack's live blobs are copied to a new pack, a fact calls the old one dead, and
/// it is deleted once the copies have been verified where they lie.
struct Repacking {
    /// So many packs are copied in one commit, which bounds the free space that repacking needs.
    private static let packsPerCommit = 4

    /// The packs that damage keeps from being freed.
    private(set) var stuck: [ObjectName] = []
    /// The packs that must wait for a sync, because they or their replacements are not on this device.
    private(set) var deferred: [ObjectName] = []

    /// What this run has written. Two devices that repack at once each make a copy, and were every copy copied again,
    /// the space would double each time. Another device's copy is never relied on, since it may rely on this one's.
    private var copied: [Blob.ID: [Range<Int>]] = [:]
    private let state: State
    private let source: any PackSource
    private let hasRemotes: Bool
    private let holdings: PackRecord

    /// Looks at every pack that may hold dead blobs.
    ///
    /// - Parameter forced: Packs to rewrite even if all of their blobs are live.
    /// - Parameter remotes: Where packs that this device does not hold can be read.
    init(in state: State, forcing forced: Set<ObjectName>, remotes: (any PackSource)?) throws {
        (self.state, hasRemotes) = (state, remotes != nil)
        let index = state.index
        let subjects = Set(try index.subjects(needing: .repack) + forced.map(Subject.pack))
        let holdings = try subjects.isEmpty ? PackRecord() : state.packRecord()
        self.holdings = holdings
        source = JoinedSources([state.store] + (remotes.map { [UnheldPacks(holdings: holdings, source: $0)] } ?? []))
        guard !subjects.isEmpty else { return }
        var (empty, partial): ([ObjectName], [ObjectName]) = ([], [])
        for subject in subjects {
            let entry = try index.entry(subject)
            guard let pack = entry.pack else { continue }
            if entry.flag(.dead), try state.store.copies(of: pack.name, as: .pack).isEmpty { continue }
            let live = try pack.extents.count { try index.isLive($0.blob) }
            if live == 0 {
                empty.append(pack.name)
            } else if live < pack.extents.count || entry.flag(.dead) || forced.contains(pack.name) {
                partial.append(pack.name)
            }
        }
        // Packs with nothing to copy go first, which makes room on a full disk for the others.
        for batch in [empty] + partial.batches(of: Self.packsPerCommit) { try free(batch) }
        try index.finish(.repack, for: subjects.subtracting(deferred.map(Subject.pack)))
    }

    private mutating func free(_ names: [ObjectName]) throws {
        var writers: [Pack.Role: PackWriter] = [:]
        var freed: [ObjectName] = []
        for name in names {
            guard let check = try PackCheck(name, in: state.index) else { continue }
            let (isDead, companions) = (try state.index.entry(.pack(name)).flag(.dead), check.companions)
            let mayBeElsewhere = !companions.allSatisfy(holdings.holds)
            if isDead, hasRemotes ? companions.contains(where: { holdings.awaited.contains($0.id) }) : mayBeElsewhere {
                deferred.append(name)
                continue
            }
            if try !isDead || !check.isCovered(by: source, includingDead: false) {
                // Checked before any of it is copied, so that a damaged pack leaves nothing in the new one.
                guard try check.isCovered(by: source, includingDead: true) else {
                    if mayBeElsewhere { deferred.append(name) } else { stuck.append(name) }
                    continue
                }
                let writer = writers[check.pack.role] ?? state.storage.packWriter(check.pack.role)
                writers[check.pack.role] = writer
                try check.copy(from: source, to: writer, except: &copied)
            }
            freed.append(name)
        }
        try state.write { transaction in
            for writer in writers.values { try transaction.include(writer) }
            for name in freed { try transaction.set([Assignment(.dead, true).automatic], on: .pack(name)) }
        }
        let verified = try freed.filter { name in
            try state.index.entry(.pack(name)).flag(.dead)
                && PackCheck(name, in: state.index)?.isCovered(by: source, includingDead: false) == true
        }
        try state.store.delete(verified, as: .pack)
        deferred += Set(freed).subtracting(verified)
    }
}

/// Remotes, for the packs that this device does not hold. They are kept from hiding damage to those that it does.
struct UnheldPacks: PackSource {
    let holdings: PackRecord
    let source: any PackSource

    func copies(ofPack name: ObjectName, all: Bool) throws -> [PackCopy] {
        holdings.holds(name) ? [] : try source.copies(ofPack: name, all: all)
    }
}
