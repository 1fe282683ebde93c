import CofferStore
import FoundationEssentials

/// How a space stands with its remotes, as this device last saw them. Working it out makes no connection.
public struct SyncStatus: Sendable {
    /// One remote.
    public struct RemoteStatus: Sendable {
        /// The user's name for it.
        public let name: String
        /// Its folder or address.
        public let location: String
        /// Whether it is only ever added to.
        public let isBackup: Bool
        /// When it last had all that this device had.
        public let lastSync: Date?
        /// How many objects wait to go there.
        public let unsent: Int
        /// Why the last sync with it failed, if it did.
        public let problem: String?
    }

    /// This device's remotes.
    public let remotes: [RemoteStatus]
    /// How many packs are named by a fact, and have not arrived.
    public let awaitedPacks: Int
    /// How many bytes are left to remotes because of the size cap.
    public let bytesElsewhere: Int
    /// How many items outside the trash have their original in only one place.
    public let itemsWithOneCopy: Int
    /// When a backup remote was last complete, or a backup file was last written.
    public let lastBackup: Date?
    /// Whether backups are set up, and there has been none for a week.
    public let isBackupStale: Bool
    /// Whether another device has rotated the key, so that this one must join again.
    public let mustJoinAgain: Bool
    /// Whether this device has rotated the key, and the old key's segments are still to be deleted.
    public let hasOldSegments: Bool
    /// The folders whose originals stay here whatever the size cap.
    public let pinnedFolders: [String]
}

extension Space {
    /// Adds a remote on this device, once it has answered. Its location and credentials are sealed.
    ///
    /// - Parameter location: An absolute path, or an address that `CofferSync` opens.
    /// - Parameter isBackup: Whether nothing is ever to be deleted there.
    public func addRemote(_ name: String, location: String, credentials: [String: String] = [:], isBackup: Bool = false)
        throws
    {
        let remote = Remote(
            name: try Label.name(name, of: "remote's name"), location: location, credentials: credentials,
            isBackup: isBackup)
        try withPublicErrors {
            try vault.requireOutside(remote)
            _ = try identity()
            try storage.withState { try $0.syncRecord().requireRoom(for: remote) }
            let store = try storage.open(remote, monitor: Monitor())
            try store.prepare()
            _ = try store.list(ObjectRole.segment.folder)
            try storage.withState { state in
                try state.updateSyncRecord { record in
                    try record.requireRoom(for: remote)
                    record.remotes.append(remote)
                }
            }
        }
    }

    /// Replaces a remote's credentials, once the new ones have worked.
    public func setCredentials(_ credentials: [String: String], ofRemote name: String) throws {
        try withPublicErrors {
            var remote = try remote(named: name)
            remote.credentials = credentials
            _ = try storage.open(remote, monitor: Monitor()).list(ObjectRole.segment.folder)
            try storage.withState { state in
                try state.updateSyncRecord { record in
                    for position in record.remotes.indices where record.remotes[position].id == remote.id {
                        record.remotes[position].credentials = credentials
                    }
                }
            }
        }
    }

    /// Forgets a remote. It is refused while that remote has the only copy of something.
    ///
    /// - Parameter erasing: Whether to delete this space's objects there too. Other files are left alone.
    /// - Returns: How many objects were deleted.
    @discardableResult
    public func removeRemote(_ name: String, erasing: Bool = false, monitor: Monitor = Monitor()) throws -> Int {
        try withPublicErrors {
            let remote = try remote(named: name)
            if erasing { try requireSafeToErase(remote, monitor: monitor) }
            return try storage.whileSyncing(monitor: monitor) {
                try storage.withState { try $0.requireCopiesBeyond(remote) }
                let count = erasing ? try erase(remote, monitor: monitor) : 0
                try storage.withState { state in
                    try state.index.setPacks([], on: remote)
                    try state.updateSyncRecord { $0.remotes.removeAll { $0.id == remote.id } }
                }
                return count
            }
        }
    }

    /// Exchanges facts and content with this device's remotes. One that fails does not stop the others.
    public func sync(_ options: SyncOptions = SyncOptions(), monitor: Monitor = Monitor()) throws -> SyncReport {
        try withPublicErrors { try SyncRun(storage, options: options, monitor: monitor).perform() }
    }

    /// Keeps a folder's originals on this device whatever its size cap, or stops doing so. The next sync acts on it.
    public func pin(folder: String, _ isPinned: Bool = true) throws {
        let folder = try Label.folder(folder)
        try withState { state in
            guard try !isPinned || !state.index.ids(inOrBelow: folder).isEmpty else {
                throw CofferError(.notFound, "there is no folder \"\(folder)\".")
            }
            try state.updateSyncRecord {
                $0.pinnedFolders = $0.pinnedFolders.filter { $0.folded != folder.folded } + (isPinned ? [folder] : [])
            }
        }
    }

    /// What waits to go, what is awaited, and how safe the items are.
    public func syncStatus() throws -> SyncStatus {
        try withState { state in
            let (record, holdings) = (try state.syncRecord(), try state.packRecord())
            let packs =
                try record.remotes.isEmpty && holdings == PackRecord()
                ? [] : state.index.packsInPlay().filter { !$0.isDead }
            let there = try record.remotes.map(state.index.packs(on:))
            let single = packs.filter { pack in
                pack.role == .originals
                    && there.count { $0.contains(pack.name) } + (holdings.holds(pack.name) ? 1 : 0) < 2
            }
            let backups = record.remotes.filter(\.isBackup).map(\.lastSync)
            let lastBackup = (backups + [record.lastBackupFile]).max() ?? 0
            func date(_ time: Int) -> Date? { time == 0 ? nil : Date(milliseconds: time) }
            return SyncStatus(
                remotes: try record.remotes.map { remote in
                    .init(
                        name: remote.name, location: remote.location, isBackup: remote.isBackup,
                        lastSync: date(remote.lastSync),
                        unsent: try state.unsentCount(to: remote),
                        problem: remote.lastProblem.isEmpty ? nil : remote.lastProblem)
                },
                awaitedPacks: packs.count { holdings.awaited.contains($0.name.id) },
                bytesElsewhere: packs.filter { holdings.elsewhere.contains($0.name.id) }.map(\.size).reduce(0, +),
                itemsWithOneCopy: try single.count == packs.count(where: { $0.role == .originals })
                    ? state.index.totals().filter { !$0.isTrashed }.map(\.count).reduce(0, +)
                    : state.index.itemRows(in: single.map(\.name)).count,
                lastBackup: date(lastBackup),
                isBackupStale: (!backups.isEmpty || lastBackup > 0) && state.now - lastBackup > 7 * TrashClock.day,
                mustJoinAgain: record.rotatedAway != 0, hasOldSegments: record.oldKeys.contains { !$0.isRetired },
                pinnedFolders: record.pinnedFolders.sorted())
        }
    }

    package func remotes() throws -> [Remote] { try withState { try $0.syncRecord().remotes } }

    package func remote(named name: String) throws -> Remote {
        try withState { try $0.syncRecord().chosenRemotes([name])[0] }
    }

    /// Takes in what is only there, and checks that all of it is whole here.
    private func requireSafeToErase(_ remote: Remote, monitor: Monitor) throws {
        guard !remote.isPeer else {
            throw CofferError(.invalid, "a peer is another device, and is not erased from here.")
        }
        var options = SyncOptions()
        (options.remotes, options.onlyReceives, options.refills) = ([remote.name], true, true)
        let report = try sync(options, monitor: monitor)
        if let failure = report.failed.first {
            throw CofferError(.failed, "\(remote.name) was not erased: \(failure.reason)")
        }
        guard try verify(monitor: monitor).problems.isEmpty else {
            throw CofferError(
                .damaged,
                "\(remote.name) was not erased, since this device's own copy is damaged. Run `coffer verify --repair`.")
        }
    }

    private func erase(_ remote: Remote, monitor: Monitor) throws -> Int {
        let (store, names) = (try storage.open(remote, monitor: monitor), try storage.withState { try $0.nameKeys() })
        var count = 0
        // Facts go first, so that what a cut leaves behind can no longer be opened.
        for role in [ObjectRole.checkpoint, .segment, .pack] {
            let own = try store.list(role.folder).filter { object in
                ObjectName(file: FilePath(object.key).lastComponent).map { name in
                    names.contains { $0.owns(name, as: role) }
                } ?? false
            }
            try own.transfer { object in
                try monitor.checkCancellation()
                try store.delete(object.key)
            } then: { _, _ in
                count += 1
            }
        }
        return count
    }
}

extension State {
    fileprivate func requireCopiesBeyond(_ remote: Remote) throws {
        let holdings = try packRecord()
        let others = Set(try syncRecord().remotes.filter { $0.id != remote.id }.flatMap(index.packs(on:)))
        let only = try index.packsInPlay().filter {
            !$0.isDead && !holdings.holds($0.name) && !others.contains($0.name)
        }
        guard try Set(only.map(\.name)).isDisjoint(with: index.packs(on: remote)) else {
            throw CofferError(
                .failed,
                "\(remote.name) has the only copy of some originals. Sync to another remote first, or lift device.size-cap and sync."
            )
        }
    }
}

extension SyncRecord {
    fileprivate func requireRoom(for remote: Remote) throws {
        guard let twin = remotes.first(where: { $0.name == remote.name || $0.location == remote.location }) else {
            return
        }
        throw CofferError(.failed, "there is already a remote \"\(twin.name)\", at \(twin.location).")
    }
}

extension Vault {
    /// A vault's own folder is no second copy, and deleting "there" would be deleting here.
    package func requireOutside(_ remote: Remote) throws {
        guard remote.location.hasPrefix("/") else { return }
        let folder = FilePath(remote.location)
        if contains(folder) || (try? disk.status(of: folder / VaultHeader.fileName)) != nil {
            throw CofferError(
                .invalid, "\(folder) is a vault's own folder or inside it. A remote needs a folder of its own.")
        }
    }

    func contains(_ path: FilePath) -> Bool {
        var existing = path
        while existing.resolved == nil, existing.parent != existing { existing = existing.parent }
        guard let target = existing.resolved, let root = root.resolved else { return false }
        return target.isInside(root)
    }
}
