import CofferCrypto
import CofferStore
import FoundationEssentials

/// Getting a space back from a remote or a backup file, with the phrase alone.
extension Vault {
    /// Throws unless a store holds a space of that phrase. Returns when its key was rotated away, if it was.
    @discardableResult
    package func requireSpace(of phrase: RecoveryPhrase, at source: Remote) throws -> Date? {
        try withPublicErrors {
            let keys = SpaceKeys(phrase)
            guard !contains(FilePath(source.location)) || !source.location.hasPrefix("/") else {
                throw CofferError(
                    .invalid, "\(source.location) is this vault's own folder. Run `coffer recover` without --from.")
            }
            let store = try open(source, access: StoreAccess(keys: keys) { false })
            let listing = try store.list(ObjectRole.segment.folder)
            let rotated = try RotationNotice.time(in: store, listing: listing, keys: keys).map(Date.init(milliseconds:))
            guard listing.compactMap(\.name).contains(where: { keys.names.owns($0, as: .segment) }) else {
                let cause =
                    rotated.map { "was replaced by a new one on \(Timestamp.text($0))" }
                    ?? "opens nothing at \(source.location)"
                throw CofferError(.locked, "that phrase \(cause). Nothing was changed.")
            }
            return rotated
        }
    }

    /// Brings a space's facts into a vault, which may be new, have other spaces, or have some of this one, and keeps the place as a
    /// remote. `Space.receive` then fetches the content.
    package func recover(
        phrase: RecoveryPhrase, from source: Remote, newPassphrase: Passphrase, cost: PassphraseCost = .standard,
        monitor: Monitor = Monitor()
    ) throws -> Space {
        try requireSpace(of: phrase, at: source)
        return try withPublicErrors {
            var kept = source
            let store = try open(source, access: StoreAccess(keys: SpaceKeys(phrase), isCancelled: monitor.isCancelled))
            // Checkpoints show a backup, and another vault's folder is that vault's to tidy: nothing is deleted in either.
            kept.isBackup =
                try Checkpoint.exists(in: store, names: [SpaceKeys(phrase).names])
                || store.read(VaultHeader.fileName, range: 0..<1) != nil
            guard try exists() && holdsSpace(of: phrase) else {
                var invitation = Invitation(phrase: phrase)
                invitation.source = kept
                let space = try join(
                    invitation, passphrase: newPassphrase, cost: cost, isRecovery: true, monitor: monitor)
                if try !space.storage.isFirst() {
                    space.notify("There was a vault at \(root) already, so this is a hidden space in it.")
                }
                return space
            }
            let space = try recover(phrase: phrase, newPassphrase: newPassphrase)
            try space.storage.withState { try $0.updateSyncRecord { $0.adopt(kept) } }
            return space
        }
    }

    /// Copies the last checkpoint before a time into a new space, in an empty vault. The source is not changed, and
    /// the new space shares no key and no object name with the old one.
    package func recover(
        phrase: RecoveryPhrase, from source: Remote, asOf limit: Date, newPhrase: RecoveryPhrase,
        passphrase: Passphrase,
        cost: PassphraseCost = .standard, monitor: Monitor = Monitor()
    ) throws -> Space {
        try withPublicErrors {
            let old = SpaceKeys(phrase)
            let remote = try open(source, access: StoreAccess(keys: old, isCancelled: monitor.isCancelled))
            let checkpoint = try checkpoint(of: phrase, at: source, before: limit)
            var hasAllCounters = true
            let space = try create(phrase: newPhrase, passphrase: passphrase, cost: cost) { keys in
                hasAllCounters = try copy(
                    checkpoint, from: remote, old: old, to: Storage(vault: self, keys: keys), monitor: monitor)
            }
            if !hasAllCounters {
                space.notify("Warning: the backup's latest state is damaged, so counter-based codes may be behind.")
            }
            return space
        }
    }

    package func checkpointTime(of phrase: RecoveryPhrase, at source: Remote, before limit: Date) throws -> Date {
        try withPublicErrors { Date(milliseconds: try checkpoint(of: phrase, at: source, before: limit).time) }
    }

    private func checkpoint(of phrase: RecoveryPhrase, at source: Remote, before limit: Date) throws -> Checkpoint {
        let keys = SpaceKeys(phrase)
        let all = try Checkpoint.all(in: open(source, access: StoreAccess(keys: keys) { false }), keys: keys).intact
        guard let checkpoint = all.last(where: { Date(milliseconds: $0.time) < limit }) else {
            let earliest =
                all.first.map { "The earliest is from \(Timestamp.text($0.time))." }
                ?? "Only a remote that was added with --backup has them."
            throw CofferError(.notFound, "there is no checkpoint before \(Timestamp.text(limit)). \(earliest)")
        }
        return checkpoint
    }

    /// Returns whether the latest counters could all be read.
    private func copy(
        _ checkpoint: Checkpoint, from remote: any ObjectStore, old: SpaceKeys, to new: Storage, monitor: Monitor
    ) throws -> Bool {
        let claim = try store.claimStaging()
        defer { extendLifetime(claim) }
        let segments = Dictionary(grouping: try remote.list(ObjectRole.segment.folder), by: \.name)
        let packs = Dictionary(grouping: try remote.list(ObjectRole.pack.folder), by: \.name)
        func open(_ id: Segment.ID) throws -> SegmentReader? {
            let name = old.names.name(id, for: .segment)
            return try new.read(segment: segments[name] ?? [], from: remote, keys: old, monitor: monitor)
        }
        let readers = try checkpoint.segments.map { id in
            guard let reader = try open(id) else {
                throw CofferError(
                    .damaged, "segment \(id)… of that checkpoint is damaged or missing. Try another date.")
            }
            return reader
        }
        // A code that has been used stays used, so counters do not go back with the rest.
        var later: [Subject: Entry] = [:]
        var hasAllCounters = true
        for id in try Checkpoint.all(in: remote, keys: old).intact.last?.segments.subtracting(checkpoint.segments) ?? []
        {
            let reader = try open(id)
            hasAllCounters = hasAllCounters && reader != nil
            while let entry = try reader?.next() {
                guard entry[.counter] != nil else { continue }
                later[entry.subject] = later[entry.subject]?.merged(with: entry) ?? entry
            }
        }
        func laterCounters(of entry: Entry) -> [Fact] {
            guard entry[.counter] != nil else { return [] }
            return later.values.filter {
                $0.subject == entry.subject || $0[.fingerprint]?.value == entry[.fingerprint]?.value
            }
            .compactMap { $0[.counter] }
        }
        var record = DeviceRecord(place: try DeviceRecord.place(of: self))
        let (author, now) = (Author(record.identity), surroundings.now())
        var wanted: [(from: ObjectName, to: Pack)] = []
        let segment = try Segment.stage(
            .init(writer: author.id, time: now, parents: [], replaces: []), in: store, keys: new.keys
        ) { append in
            try Compaction.merge(readers.map { reader in { try reader.next() } }) { entry in
                guard entry.subject.kind == .pack else {
                    let facts =
                        entry.facts.filter { fact in
                            // These belong to the old key, as does an account on a relay.
                            [Field.earlierNames, Field.earlierDropKeys, Field.relays].allSatisfy {
                                $0.member(in: fact.field) == nil
                            }
                        }
                        + laterCounters(of: entry)
                    return entry.subject.kind == .device
                        ? () : try append(Entry(entry.subject, facts: facts, replacing: entry.replaced))
                }
                // Under its old name, either space could delete a pack that the other needs.
                guard !entry.flag(.dead), let pack = entry.pack else { return }
                let renamed = pack.renamed(new.keys.names.name(pack.name.id, for: .pack))
                let contents = Assignment(.contents, bytes: ByteWriter.encode(renamed.encode)).automatic
                wanted.append((pack.name, renamed))
                try append(Entry(entry.subject, facts: [author.fact(contents, about: entry.subject, at: now)]))
            }
        }
        let meter = TransferMeter(monitor)
        meter.begin("Receiving", total: wanted.map(\.to.usedSize).reduce(0, +))
        // Every copy is taken, and the caller verifies the result.
        try wanted.transfer { name, pack in
            for copy in packs[name] ?? [] where copy.size >= pack.usedSize {
                let file = try store.stageCopy(of: pack.name, as: .pack)
                let isWhole = try remote.download(copy.key, size: pack.usedSize) { part in
                    try part.withUnsafeBytes(file.append)
                    try meter.advance(by: part.count)
                }
                try new.keys.names.padding(for: pack.name, count: pack.size - pack.usedSize).withUnsafeBytes(
                    file.append)
                if isWhole { try store.place([file]) }
            }
        } then: { _, _ in
        }
        try store.place([segment.file])
        record.held = [segment.name.id]
        try record.write(for: new.keys, in: self)
        return hasAllCounters
    }
}

extension Space {
    /// Fetches from the remotes, and changes nothing there. A backup file is forgotten once all of it is here.
    package func receive(monitor: Monitor) throws -> SyncReport {
        var options = SyncOptions()
        options.onlyReceives = true
        let report = try sync(options, monitor: monitor)
        try withState { state in
            guard report.awaited == 0, report.failed.isEmpty, !report.wasCancelled,
                try state.packRecord() == PackRecord()
            else { return }
            try state.updateSyncRecord {
                $0.remotes.removeAll { (try? vault.disk.status(of: FilePath($0.location)))?.kind == .file }
            }
        }
        return report
    }

    /// The time of the newest fact, by its writer's clock.
    package func newestWrite() throws -> Date? {
        try withState { try $0.index.lastWrites().values.max().map(Date.init(milliseconds:)) }
    }
}

extension SyncRecord {
    /// Adds a remote under a name that is free, unless its location is known already.
    mutating func adopt(_ source: Remote) {
        guard !remotes.contains(where: { $0.location == source.location }) else { return }
        remotes.removeAll { $0.isPeer && $0.name == source.name }
        let taken = remotes.map(\.name)
        let name = (1...).lazy.map { $0 == 1 ? source.name : "\(source.name)-\($0)" }.first { !taken.contains($0) }
        remotes.append(
            Remote(
                name: name ?? source.name, location: source.location, credentials: source.credentials,
                isBackup: source.isBackup))
    }
}
