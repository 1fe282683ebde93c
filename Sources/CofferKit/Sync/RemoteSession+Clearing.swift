import CofferStore

/// Deleting what is no longer needed on a remote, apart from replaced segments and dead packs.
extension RemoteSession {
    /// Whether anything may be deleted there. Checkpoints show that some device uses it as a backup, and then this one
    /// does too. It costs a listing, so it is asked only when there is something to delete.
    func mayDelete() throws -> Bool {
        guard allowsDeleting else { return false }
        if try Checkpoint.exists(in: store, names: storage.withState { try $0.nameKeys() }) {
            remote.isBackup = true
            warn("it holds a backup of this space, so this device too will only ever add to it.")
        }
        return allowsDeleting
    }

    /// The segments there that an earlier key of this space names.
    func segments(of old: SyncRecord.OldKey) -> [ListedObject] {
        let names = NameKey(old.names)
        return listing.filter { $0.name.map { names.owns($0, as: .segment) } ?? false }
    }

    /// Tells devices that still have an old key to join again, and deletes as much of it as the user has agreed to.
    func retire(_ oldKeys: [SyncRecord.OldKey]) throws {
        var (left, unmerged) = (0, 0)
        for old in oldKeys where !remote.isPeer {
            let objects = segments(of: old)
            guard !objects.isEmpty else { continue }
            if !listing.contains(where: { $0.name == old.noticeName }) {
                try store.put(old.noticeName.key(as: .segment), .bytes(old.notice))
            }
            let merged = objects.filter { $0.name.map { old.merged.contains($0.id) } ?? false }
            var doomed = old.deletion == .all ? objects : old.deletion == .merged ? merged : []
            if try !doomed.isEmpty && !(isComplete && mayDelete()) { doomed = [] }
            try delete(doomed)
            left += objects.count - doomed.count
            if old.deletion == .merged { unmerged += objects.count - merged.count }
        }
        remote.oldSegments = allowsDeleting ? left : 0
        guard unmerged > 0, allowsDeleting else { return }
        warn(
            "\(counted(unmerged, "segment")) of an old key that this device never took in \(unmerged == 1 ? "is" : "are") kept. "
                + "The old phrase recovers what is in them, and `coffer rotate --finish --unmerged` deletes them.")
    }

    /// Deletes the temporary files that cut transfers left, of objects that are now there whole or no longer needed.
    func deleteUnfinishedWrites() throws {
        let files = unfinishedWrites + listing.filter { $0.key.hasSuffix(StagedFile.suffix) }
        guard !files.isEmpty else { return }
        let stale = try storage.read { index in
            let whole = try index.packs(on: remote)
            return try files.filter { file in
                guard let name = ObjectName(file: FilePath(file.key).lastComponent) else { return false }
                return try soundSegments.contains(name.id) || whole.contains(name) || index.isRetired(name.id)
                    || index.entry(.pack(name)).flag(.dead)
            }
        }
        if try !stale.isEmpty && mayDelete() { try delete(stale) }
    }

    /// Deletes the files of pairings that were killed before they could.
    func deleteExpiredFiles() throws {
        for (key, time) in remote.expiring where time < storage.vault.surroundings.now() {
            try store.delete(key)
            expiredFiles.append(key)
        }
    }

    func delete(_ objects: [ListedObject]) throws {
        try objects.transfer {
            try store.delete($0.key)
        } then: { _, _ in
        }
    }
}

extension Space {
    /// Has a sync delete some files from a remote once their time is up, in case their writer does not.
    package func expire(_ keys: [String], on remote: Remote, inMilliseconds life: Int) throws {
        try withState { state in
            try state.updateRecord(of: remote) { for key in keys { $0.expiring[key] = state.now + life } }
        }
    }
}
