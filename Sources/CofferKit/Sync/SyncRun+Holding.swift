import CofferStore

/// Bringing the packs on this device into line with its size cap.
extension SyncRun {
    func receivePacks() throws {
        let isThorough = sessions.contains { $0.packs != nil }
        let wanted = try storage.withState { state in
            let packs = try state.index.packsInPlay().filter { !$0.isDead }
            var wanted = try state.wantedPacks(of: packs)
            if sessions.contains(where: { $0.remote.deletion != 0 }) {
                // What only an account that is being deleted has comes back, whatever the cap.
                let doomed = sessions.filter { $0.remote.deletion != 0 }.map(\.remote.id)
                let lasting = try state.syncRecord().remotes.filter {
                    !$0.isPeer && $0.deletion == 0 && !doomed.contains($0.id)
                }
                wanted.formUnion(try Set(packs.map(\.name)).subtracting(lasting.flatMap(state.index.packs(on:))))
            }
            var lacking: [Index.KnownPack] = []
            try state.updatePackRecord { record in
                let absent = Set(packs.filter { !record.holds($0.name) }.map(\.name))
                record.awaited = Set(absent.intersection(wanted).map(\.id))
                record.elsewhere = Set(absent.subtracting(wanted).map(\.id))
                lacking = try packs.filter { pack in
                    guard record.holds(pack.name) else { return wanted.contains(pack.name) }
                    return try isThorough && !state.store.hasCopy(of: pack.name, as: .pack)
                }
            }
            return lacking
        }
        guard !wanted.isEmpty else { return }
        try eachSession { try $0.listPacks() }
        // Text comes first, so that the space can be searched while its originals arrive.
        for role in [Pack.Role.derived, .originals] {
            try receive(wanted.filter { $0.role == role })
            if role == .derived { _ = try storage.withState { try $0.index.retryMissingText(from: $0.store) } }
        }
    }

    /// Stops awaiting packs that no remote has, and whose blobs are all here in others. A rotation can leave such.
    func forgoReplacedPacks() throws {
        try storage.withState { state in
            let awaited = try state.packRecord().awaited
            guard !awaited.isEmpty, state.health.allowsFreeing else { return }
            let needless = try state.index.packsInPlay().filter { pack in
                guard !pack.isDead, awaited.contains(pack.name.id),
                    sessions.allSatisfy({ $0.packs?[pack.name] == nil }),
                    try !state.store.hasCopy(of: pack.name, as: .pack),
                    let check = try PackCheck(pack.name, in: state.index)
                else { return false }
                return try check.isCovered(by: state.store, includingDead: false)
            }
            try state.write { transaction in
                for pack in needless { try transaction.set([Assignment(.dead, true).automatic], on: .pack(pack.name)) }
            }
            try state.updatePackRecord { $0.awaited.subtract(needless.map(\.name.id)) }
        }
    }

    /// Fetches packs that are absent or damaged here. Returns those that are now intact.
    @discardableResult
    func receive(_ packs: [Index.KnownPack]) throws -> [ObjectName] {
        guard !packs.isEmpty else { return [] }
        let size = packs.map(\.size).reduce(0, +)
        let free = try storage.vault.disk.freeSpace(at: storage.vault.root)
        guard size < free - Pack.largest else {
            report.warnings.append(
                "\(byteCount(size)) is left on the remotes, since the disk has \(byteCount(free)) free. "
                    + "`coffer config set device.size-cap SIZE` keeps only a part here.")
            return []
        }
        meter.begin("Receiving", total: size)
        let (claim, sources) = (try storage.store.claimStaging(), sessions)
        var (arrived, damaged): ([ObjectName], Int) = ([], 0)
        let outcome = Result {
            try packs.transfer { pack in
                try receive(pack.name, from: sources)
            } then: { pack, result in
                for (session, error) in result.failures { fail(session, because: error) }
                if result.isIntact { arrived.append(pack.name) }
                if result.wasPlaced { report.received += 1 }
                if !result.isIntact, result.failures.isEmpty, sources.contains(where: { $0.packs?[pack.name] != nil }) {
                    damaged += 1
                }
            }
        }
        extendLifetime(claim)
        try storage.withState { try $0.updatePackRecord { $0.didReceive(arrived) } }
        try outcome.get()
        if damaged > 0 {
            report.warnings.append(
                "\(counted(damaged, "pack")) on the remotes \(damaged == 1 ? "is" : "are") empty, half copied or damaged, and awaited."
            )
        }
        return arrived
    }

    struct Fetch {
        var isIntact = false
        var wasPlaced = false
        var failures: [(RemoteSession, any Error)] = []
    }

    private func receive(_ name: ObjectName, from sources: [RemoteSession]) throws -> Fetch {
        let store = storage.store
        var isHere = try store.hasCopy(of: name, as: .pack)
        var wasPlaced = false
        // A peer may have put it here, or a sync that was cut short.
        if isHere, let (check, names) = try storage.check(of: name),
            try check.isIntact(
                in: store, neighbours: JoinedSources([store] + sources.map { RemotePacks($0.store) }), names: names)
        {
            return Fetch(isIntact: true)
        }
        var result = try fetch(name, from: sources) { file in
            try store.place([file])
            wasPlaced = true
        } damaged: { file in
            // What is whole in it should be here too. It stays awaited, so a better copy is still looked for.
            guard !isHere else { return }
            try storage.withState { try $0.updatePackRecord { $0.partial.insert(name.id) } }
            try store.place([file])
            isHere = true
        }
        result.wasPlaced = wasPlaced
        return result
    }

    /// Looks for an intact copy of a pack. `damaged` gets those in which only some blobs are intact.
    func fetch(
        _ name: ObjectName, from sources: [RemoteSession], intact: (StagedFile) throws -> Void,
        damaged: (StagedFile) throws -> Void = { _ in }
    ) throws -> Fetch {
        var result = Fetch()
        guard let (check, names) = try storage.check(of: name) else { return result }
        let neighbours = JoinedSources([storage.store] + sources.map { RemotePacks($0.store) })
        for session in sources where !result.isIntact {
            do {
                result.isIntact = try session.download(check.pack) { file in
                    let copy = SinglePack(file: try storage.store.disk.open(file.temporary))
                    let broken = try check.damagedBlobs(in: copy, neighbours: neighbours).count
                    let isIntact = try broken == 0 && check.pack.hasIntactPadding(in: copy, names: names)
                    if isIntact { try intact(file) } else if broken < check.liveBlobs.count { try damaged(file) }
                    return isIntact
                }
            } catch let error as StoreError {
                try meter.monitor.checkCancellation()
                result.failures.append((session, error))
            }
        }
        return result
    }

    /// Deletes the packs that the cap leaves no room for, each only once it has been verified on a remote.
    func evict() throws {
        let surplus = try storage.withState { state -> [ObjectName] in
            guard try state.syncRecord().sizeCap != nil, state.health.allowsFreeing else { return [] }
            let (packs, holdings) = (try state.index.packsInPlay(), try state.packRecord())
            let wanted = try state.wantedPacks(of: packs)
            return packs.filter { !$0.isDead && !wanted.contains($0.name) && holdings.holds($0.name) }.map(\.name)
        }
        var left = Set(surplus)
        try eachSession { session in
            guard session.isComplete, !session.remote.isPeer, session.remote.deletion == 0 else { return }
            for name in left {
                try meter.monitor.checkCancellation()
                guard try session.covers(name) else { continue }
                try storage.withState { state in
                    try state.updatePackRecord { $0.elsewhere.insert(name.id) }
                    try state.store.delete([name], as: .pack)
                }
                left.remove(name)
            }
        }
        report.evicted = surplus.count - left.count
        if !left.isEmpty {
            report.warnings.append(
                "This device stays over its size cap: \(counted(left.count, "pack")) could not be verified on any remote but a peer or an account that is being deleted."
            )
        }
    }
}

extension Storage {
    func check(of pack: ObjectName) throws -> (PackCheck, [NameKey])? {
        try withState { state in try PackCheck(pack, in: state.index).map { ($0, try state.nameKeys()) } }
    }
}
