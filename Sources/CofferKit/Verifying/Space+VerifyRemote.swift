import CofferStore

extension Space {
    /// Reads all of this space that a remote should hold, and checks every byte.
    ///
    /// - Parameter repairing: Whether to sync first, and mend each side from the other.
    public func verify(remote name: String, repairing: Bool = false, monitor: Monitor = Monitor()) throws
        -> VerifyReport
    {
        try withPublicErrors {
            let remote = try remote(named: name)
            var repairs: [String] = []
            if repairing {
                repairs = try repair(monitor: monitor).repairs
                try storage.withState { try $0.forgetStamps(of: remote) }
                var options = SyncOptions()
                (options.remotes, options.refills) = ([name], true)
                let report = try SyncRun(storage, options: options, monitor: monitor).perform { run in
                    try run.eachSession { session in
                        guard !session.isReadOnly else { return }
                        // A pack that does not count as being there is sent again, beside the damaged copy.
                        let damaged = try session.damagedPacks().map(\.pack.name)
                        try storage.read { try $0.setPacks($0.packs(on: remote).subtracting(damaged), on: remote) }
                    }
                }
                if let failure = report.failed.first { throw CofferError(.failed, "\(name): \(failure.reason)") }
                if report.sent > 0 { repairs.append("Sent \(counted(report.sent, "object")) to \(name).") }
            }
            var report = try storage.whileSyncing(monitor: monitor) {
                try RemoteSession(self.remote(named: name), of: storage, meter: TransferMeter(monitor), to: "verify")
                    .verify()
            }
            report.repairs = repairs
            if repairing { report.problems += try verify(monitor: monitor).problems }
            return report
        }
    }

    /// Fetches whatever is damaged or missing here. Returns what it mended, and nothing if there is no remote.
    func mendFromRemotes(after report: VerifyReport, monitor: Monitor) throws -> [String] {
        guard try !remotes().isEmpty else { return [] }
        var options = SyncOptions()
        options.onlyReceives = true
        let result = try SyncRun(storage, options: options, monitor: monitor).perform { run in
            let damaged = try storage.read { try $0.packsInPlay() }.filter {
                !$0.isDead && report.damagedPacks.contains($0.name)
            }
            guard !damaged.isEmpty else { return }
            try run.eachSession { try $0.listPacks() }
            try run.receive(damaged)
        }
        for failure in result.failed { notify("\(failure.source) could not help: \(failure.reason)") }
        return result.received > 0 ? ["Fetched \(counted(result.received, "object")) from the remotes."] : []
    }
}

extension State {
    /// Makes the next sync read every segment there again.
    fileprivate func forgetStamps(of remote: Remote) throws {
        try updateSyncRecord { record in
            for position in record.remotes.indices where record.remotes[position].id == remote.id {
                record.remotes[position].seen = record.remotes[position].seen.mapValues { _ in [] }
            }
        }
    }
}

extension RemoteSession {
    /// The packs that are there and not intact, each with the blobs that it spoils.
    fileprivate func damagedPacks() throws -> [(pack: Pack, blobs: [Blob])] {
        let listed = try listPacks()
        let packs = try storage.read { try $0.packsInPlay() }.filter { !$0.isDead && listed[$0.name] != nil }
        meter.begin("Verifying", total: packs.map(\.size).reduce(0, +))
        var damaged: [(pack: Pack, blobs: [Blob])] = []
        try packs.transfer { pack -> (Pack, [Blob])? in
            guard let (check, names) = try storage.check(of: pack.name) else { return nil }
            let copy = RemotePacks(store)
            let blobs = try check.damagedBlobs(in: copy, neighbours: JoinedSources([storage.store, copy]))
            // Copies that are each damaged in another place still give every blob, but no device can fetch them whole.
            let count = listed[pack.name]?.count ?? 0
            let isIntact =
                try blobs.isEmpty
                && (0..<count).contains { position in
                    let one = OneCopy(source: copy, position: position)
                    return try check.pack.hasIntactPadding(in: one, names: names)
                        && (count == 1
                            || check.damagedBlobs(in: one, neighbours: JoinedSources([storage.store, copy])).isEmpty)
                }
            if let failure = copy.failure { throw failure }
            try meter.advance(by: pack.size)
            return isIntact ? nil : (check.pack, blobs)
        } then: { _, result in
            if let result { damaged.append(result) }
        }
        return damaged
    }

    fileprivate func verify() throws -> VerifyReport {
        try listSegments()
        let remembered = try storage.read { try $0.packs(on: remote) }
        let claim = try storage.store.claimStaging()
        defer { extendLifetime(claim) }
        var (report, replaced, named) = (VerifyReport(), Set<Segment.ID>(), Set(remote.seen.keys))
        var (intact, broken): (Set<Segment.ID>, Set<Segment.ID>) = ([], [])
        try Array(segments).transfer { _, copies -> Segment.Header? in
            guard
                let file = try storage.download(
                    segment: copies, from: store, keys: storage.keys, monitor: meter.monitor), let name = copies[0].name
            else { return nil }
            return try SegmentReader(
                .init(name: name, path: file.temporary), on: storage.store.disk, keys: storage.keys
            ).header
        } then: { segment, header in
            if header == nil { broken.insert(segment.key) } else { intact.insert(segment.key) }
            replaced.formUnion(header?.replaces ?? [])
            named.formUnion(header?.parents ?? [])
        }
        let remedy = "`coffer verify --remote \(remote.name) --repair` mends it, if this device has it."
        func note(_ problem: String, _ item: Item? = nil) {
            report.problems.append(.init(description: "on \(remote.name), \(problem). \(remedy)", item: item))
        }
        // An as-of recovery needs a backup's replaced segments too.
        for id in broken.sorted() where !replaced.contains(id) || remote.isBackup {
            note("segment \(id)… is altered or cut short")
        }
        for id in named.subtracting(intact).subtracting(broken).subtracting(replaced).sorted() {
            note("segment \(id)… is missing")
        }
        if remote.isBackup, case let count = try Checkpoint.all(in: store, keys: storage.keys).damaged, count > 0 {
            storage.notices.post(
                "\(counted(count, "checkpoint")) on \(remote.name) cannot be read. The others are not affected.")
        }

        let damaged = try damagedPacks()
        let listed = try listPacks()
        try storage.withState { state in
            let packs = try state.index.packsInPlay().filter { !$0.isDead }
            let absent = try packs.filter { listed[$0.name] == nil && remembered.contains($0.name) }.compactMap {
                try PackCheck($0.name, in: state.index)
            }
            for (pack, blobs) in damaged + absent.map({ ($0.pack, $0.liveBlobs) }) {
                let items = try state.listing(
                    of: Array(
                        Set(
                            blobs.flatMap {
                                try state.index.ids(where: "row IN (SELECT row FROM uses WHERE blob = ?)", $0.id)
                            })))
                if items.isEmpty { note("pack \(pack.name) is altered, though no item in it is") }
                for item in items {
                    note(
                        "\"\(item.title)\" (\(item.id.short)) cannot be read: pack \(pack.name.description.prefix(16))… is damaged or missing",
                        item)
                }
            }
            report.items = try state.index.totals().map(\.count).reduce(0, +)
            report.bytes = packs.filter { listed[$0.name] != nil }.map(\.size).reduce(0, +)
            let unsent = try state.unsentCount(to: remote)
            if unsent > 0 {
                storage.notices.post(
                    "\(counted(unsent, "object")) of this device's \(unsent == 1 ? "is" : "are") not on \(remote.name). `coffer sync` sends them."
                )
            }
        }
        return report
    }
}

/// One of the copies that a source has of a pack.
private struct OneCopy: PackSource {
    let source: any PackSource
    let position: Int

    func copies(ofPack name: ObjectName, all: Bool) throws -> [PackCopy] {
        Array(try source.copies(ofPack: name, all: true).dropFirst(position).prefix(1))
    }
}
