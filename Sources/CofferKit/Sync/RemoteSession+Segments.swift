import CofferCrypto
import CofferStore

/// Receiving and sending facts.
extension RemoteSession {
    /// Takes in the segments that this device lacks, and verifies those that have changed there.
    func receiveSegments(_ options: SyncOptions, oldKeys: [SyncRecord.OldKey]) throws {
        try listSegments()
        if !options.onlyReceives, let time = try RotationNotice.time(in: store, listing: listing, keys: storage.keys) {
            try storage.withState { try $0.updateSyncRecord { $0.rotatedAway = max(1, time) } }
            throw RotationNotice.error
        }
        let remembered = remote.seen
        guard
            !remote.hasHeld || !segments.isEmpty || options.refills
                || oldKeys.contains(where: { !segments(of: $0).isEmpty })
        else {
            if !options.onlyReceives { try shutOutOldKey() }
            throw CofferError(
                .failed,
                "it has nothing of this space, though it had before. If its disk is not mounted, mount it. "
                    + "If it was emptied, `coffer sync --refill` fills it again.")
        }
        let broken = try verifyChangedSegments()
        let (altered, gone) = try storage.withState { state in
            (
                broken.filter(state.isSound),
                try remembered.keys.filter { try segments[$0] == nil && !state.index.isRetired($0) }
            )
        }
        mustListPacks = !altered.isEmpty || remembered.keys.contains { segments[$0] == nil }
        remote.seen = remote.seen.filter { soundSegments.contains($0.key) }
        if !gone.isEmpty {
            warn(
                "it has been rolled back, or files are late: \(counted(gone.count, "segment")) that it held and nothing replaces \(gone.count == 1 ? "is" : "are") gone. This device's copies take their place."
            )
        }
        if !altered.isEmpty {
            warn(
                "\(counted(altered.count, "segment")) there \(altered.count == 1 ? "is" : "are") altered or cut short. This device's copies go beside them."
            )
        }
    }

    /// The segments that are there in part, and that no other remote has given whole.
    func incompleteSegments(in state: State) throws -> Set<Segment.ID> {
        try Set(segments.keys).subtracting(soundSegments).filter {
            try !state.isSound($0) && !state.index.isRetired($0)
        }
    }

    /// Downloads every segment that is new here or changed there. Returns those with no intact copy there.
    private func verifyChangedSegments() throws -> [Segment.ID] {
        // The largest come first, and in waves, since they may replace the others.
        var pending = segments.sorted {
            ($0.value.map(\.size).max() ?? 0, $0.key) > ($1.value.map(\.size).max() ?? 0, $1.key)
        }[...]
        var broken: [Segment.ID] = []
        while !pending.isEmpty {
            var wave: [(id: Segment.ID, copies: [ListedObject], isNeeded: Bool)] = []
            try storage.withState { state in
                while wave.count < 16, let (id, copies) = pending.popFirst() {
                    guard try !state.index.isRetired(id) else { continue }
                    if remote.seen[id] == Self.stamp(of: copies), state.isSound(id) {
                        soundSegments.insert(id)
                    } else {
                        wave.append((id, copies, !state.isSound(id)))
                    }
                }
            }
            guard !wave.isEmpty else { continue }
            let claim = try storage.store.claimStaging()
            var arrived: [StagedFile] = []
            try wave.transfer { segment in
                try download(segment.copies)
            } then: { segment, file in
                guard let file else {
                    soundSegments.remove(segment.id)
                    return broken.append(segment.id)
                }
                soundSegments.insert(segment.id)
                remote.hasHeld = true
                remote.seen[segment.id] = Self.stamp(of: segment.copies)
                if segment.isNeeded { arrived.append(file) }
            }
            try storage.withState { _ in
                try storage.store.place(arrived)
                report.received += arrived.count
                arrived = []
            }
            extendLifetime(claim)
        }
        return broken
    }

    /// An intact copy, staged, or nil if there is none.
    private func download(_ copies: [ListedObject]) throws -> StagedFile? {
        try storage.download(
            segment: copies, from: store, keys: storage.keys,
            monitor: meter.monitor)
    }

    /// Sends those of this device's segments that are not intact there, and reads them back.
    func send(segments own: [(name: ObjectName, file: File)]) throws {
        let lacking = own.filter { !soundSegments.contains($0.name.id) }.map {
            (key(forNewCopyOf: $0.name, as: .segment), $0.file)
        }
        guard !lacking.isEmpty else { return }
        try lacking.transfer { key, file in
            try meter.monitor.checkCancellation()
            try store.put(key, .file(file))
        } then: { _, _ in
            report.sent += 1
        }
        try listSegments()
        _ = try verifyChangedSegments()
    }

    func deleteSegments(_ ids: [Segment.ID]) throws {
        guard try !ids.isEmpty && mayDelete() else { return }
        try delete(ids.flatMap { segments[$0] ?? [] })
        for id in ids { (segments[id], remote.seen[id]) = (nil, nil) }
    }
}

extension Storage {
    /// Reads a segment that is not to be kept. Nil if no copy is intact. The caller holds a claim on staging.
    func read(segment copies: [ListedObject], from remote: any ObjectStore, keys: SpaceKeys, monitor: Monitor) throws
        -> SegmentReader?
    {
        guard let name = copies.first?.name,
            let file = try download(segment: copies, from: remote, keys: keys, monitor: monitor)
        else { return nil }
        defer { extendLifetime(file) }
        return try SegmentReader(.init(name: name, path: file.temporary), on: store.disk, keys: keys)
    }

    /// Stages the first copy of a segment that is intact. The caller holds a claim on staging.
    func download(segment copies: [ListedObject], from remote: any ObjectStore, keys: SpaceKeys, monitor: Monitor)
        throws -> StagedFile?
    {
        // With no limit, a store could fill this device's disk with one file.
        for copy in copies where (0...1 << 30).contains(copy.size) && copy.size == Padding.paddedSize(copy.size) {
            guard let name = copy.name else { continue }
            let file = try store.stageCopy(of: name, as: .segment)
            let isWhole = try remote.download(copy.key, size: copy.size) { part in
                try monitor.checkCancellation()
                try part.withUnsafeBytes(file.append)
            }
            try file.drain()
            if isWhole, try SegmentReader(.init(name: name, path: file.temporary), on: store.disk, keys: keys).verify()
            {
                return file
            }
        }
        return nil
    }
}
