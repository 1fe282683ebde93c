import CofferCrypto
import CofferStore

extension Space {
    /// Writes the whole space as one sealed file, which its phrase opens. It replaces nothing, and every byte is
    /// verified on the way. Returns the file's size.
    @discardableResult
    public func backUp(to path: String, monitor: Monitor = Monitor()) throws -> Int {
        try backUp(to: FilePath(path), monitor: monitor)
    }

    package func backUp(to path: FilePath, monitor: Monitor) throws -> Int {
        try lettingOut(AuditEvent(.backup, hashing: ["to": path.description])) { _ in
            try writeBackup(to: path, monitor: monitor)
        }
    }

    private func writeBackup(to path: FilePath, monitor: Monitor) throws -> Int {
        try withPublicErrors {
            guard try vault.disk.status(of: path, followingLinks: false) == nil else {
                throw CofferError(
                    .failed, "\(path) is there already, and a backup replaces nothing. Choose another name.")
            }
            let (segments, packs, remotes) = try storage.withState { state in
                try state.catchUp(rereading: true)
                try state.requireWritable()
                return (
                    try state.openSegments(), try state.index.packsInPlay().filter { !$0.isDead },
                    try state.syncRecord().remotes
                )
            }
            let objects =
                try segments.map { ($0.name.key(as: .segment), try $0.file.status().size) }
                + packs.map { ($0.name.key(as: .pack), $0.size) }
            let run = SyncRun(storage, options: SyncOptions(), monitor: Monitor(isCancelled: monitor.isCancelled))
            var meter = ByteMeter(monitor: monitor, stage: "Writing", total: objects.map(\.1).reduce(0, +))
            var sessions: [RemoteSession]?
            let claim = try? storage.store.claimStaging()  // Needed only to fetch, so a read-only vault does without.
            defer { extendLifetime(claim) }
            let output = try StagedFile(
                path, temporary: path.adding(suffix: ".\(Random.bytes(4).hex)\(StagedFile.suffix)"), on: vault.disk)
            try BackupFile.write(objects, to: output, keys: keys) { position in
                try meter.advance(by: objects[position].1)
                guard position >= segments.count else { return segments[position].file }
                let name = packs[position - segments.count].name
                if sessions == nil, try storage.withState({ try $0.packRecord() }) != PackRecord() {
                    sessions = remotes.compactMap { try? RemoteSession($0, of: storage, meter: run.meter, to: "fetch") }
                        .filter {
                            (try? $0.listPacks()) != nil
                        }
                }
                let neighbours = JoinedSources([storage.store] + (sessions ?? []).map { RemotePacks($0.store) })
                if let file = try storage.open(pack: name), let (check, _) = try storage.check(of: name),
                    try check.damagedBlobs(in: SinglePack(file: file), neighbours: neighbours).isEmpty
                {
                    return file
                }
                var fetched: File?
                _ = try run.fetch(name, from: sessions ?? []) { fetched = try vault.disk.open($0.temporary) }
                guard let fetched else {
                    throw CofferError(
                        .damaged,
                        "pack \(name) is not intact here or on a remote that can be reached, so no backup was written. Run `coffer verify`."
                    )
                }
                return fetched
            }
            try output.place()
            try vault.disk.flushFolder(path.parent)
            // Only a reminder depends on it, and a vault on a read-only disk should still be backed up.
            _ = try? storage.withState { state in try state.updateSyncRecord { $0.lastBackupFile = state.now } }
            return output.size
        }
    }
}
