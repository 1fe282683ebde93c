import CofferStore

/// Freeing the space of dead blobs: a pack's live blobs are copied to a new pack, a fact calls the old one dead, and
/// it is deleted once the copies have been verified where they lie.
extension State {
    /// So many packs are copied in one commit, which bounds the free space that repacking needs.
    private static let packsPerCommit = 4

    /// Looks at every pack that may hold dead blobs, and returns those that damage keeps from being freed.
    ///
    /// - Parameter forced: Packs to rewrite even if all of their blobs are live.
    func repack(forcing forced: Set<ObjectName> = []) throws -> [ObjectName] {
        let subjects = Set(try index.subjects(needing: .repack) + forced.map(Subject.pack))
        guard !subjects.isEmpty else { return [] }
        var (empty, partial): ([ObjectName], [ObjectName]) = ([], [])
        for subject in subjects {
            let entry = try index.entry(subject)
            guard let pack = entry.pack else { continue }
            if entry.flag(.dead), try store.copies(of: pack.name, as: .pack).isEmpty { continue }
            let live = try pack.extents.count { try index.isLive($0.blob) }
            if live == 0 {
                empty.append(pack.name)
            } else if live < pack.extents.count || entry.flag(.dead) || forced.contains(pack.name) {
                partial.append(pack.name)
            }
        }
        // Packs with nothing to copy go first, which makes room on a full disk for the others.
        let stuck = try ([empty] + partial.batches(of: Self.packsPerCommit)).flatMap(free)
        try index.finish(.repack, for: subjects)
        return stuck
    }

    private func free(_ names: [ObjectName]) throws -> [ObjectName] {
        var writers: [Pack.Role: PackWriter] = [:]
        var (freed, stuck): ([Pack], [ObjectName]) = ([], [])
        for name in names {
            let entry = try index.entry(.pack(name))
            guard let pack = entry.pack else { continue }
            if try !entry.flag(.dead) || !isCovered(pack, includingDead: false) {
                // Checked before any of it is copied, so that a damaged pack leaves nothing in the new one.
                guard try isCovered(pack, includingDead: true) else {
                    stuck.append(name)
                    continue
                }
                let writer = writers[pack.role] ?? PackWriter(pack.role, in: store, names: keys.names)
                writers[pack.role] = writer
                try readLiveExtents(of: pack, includingDead: true, writer.append)
            }
            freed.append(pack)
        }
        try write { transaction in
            for writer in writers.values { try transaction.include(writer) }
            for pack in freed { try transaction.set([Assignment(.dead, true).automatic], on: .pack(pack.name)) }
        }
        let verified = try freed.filter {
            try index.entry(.pack($0.name)).flag(.dead) && isCovered($0, includingDead: false)
        }
        try store.delete(verified.map(\.name), as: .pack)
        return stuck + Set(freed.map(\.name)).subtracting(verified.map(\.name))
    }

    /// Whether everything live in a pack can be read and verified: from anywhere, or from packs that are not dead.
    private func isCovered(_ pack: Pack, includingDead: Bool) throws -> Bool {
        do {
            try readLiveExtents(of: pack, includingDead: includingDead) { _, _, _ in }
            return true
        } catch is DamagedBlob {
            return false
        }
    }

    private func readLiveExtents(
        of pack: Pack, includingDead: Bool, _ body: (UnsafeRawBufferPointer, Blob.ID, Int) throws -> Void
    ) throws {
        for extent in pack.extents {
            guard let blob = try index.liveBlob(extent.blob) else { continue }
            let reader = BlobReader(blob, at: try index.locations(of: blob.id, includingDead: includingDead), in: store)
            try reader.readSealed(extent.range) { try body($0, blob.id, $1) }
        }
    }
}
