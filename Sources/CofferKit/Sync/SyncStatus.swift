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
        /// Whether it is a relay, and so offers links.
        public let isRelay: Bool
        /// When the relay will delete the account, if a device has asked for that.
        public let deletion: Date?
        /// How many messages it holds for the user to decide on.
        public let heldMail: Int
        /// How many it has ever discarded for being over a limit.
        public let discardedMail: Int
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
    /// Whether a remote that is no backup still has segments of an earlier key.
    public let hasOldSegments: Bool
    /// The folders whose originals stay here whatever the size cap.
    public let pinnedFolders: [String]
}

extension Space {
    /// What waits to go, what is awaited, and how safe the items are.
    public func syncStatus() throws -> SyncStatus {
        try withState { state in
            let (record, holdings) = (try state.syncRecord(), try state.packRecord())
            let packs =
                try record.remotes.isEmpty && holdings == PackRecord()
                ? [] : state.index.packsInPlay().filter { !$0.isDead }
            let there = try record.remotes.map(state.packs(on:))
            let single = packs.filter { pack in
                // A peer also lists what it has evicted, which may be the very copy that this device relies on.
                let isHeld = holdings.holds(pack.name)
                let copies = zip(record.remotes, there).count { $1.contains(pack.name) && (isHeld || !$0.isPeer) }
                return pack.role == .originals && copies + (isHeld ? 1 : 0) < 2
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
                        problem: remote.lastProblem.isEmpty ? nil : remote.lastProblem, isRelay: remote.isRelay,
                        deletion: date(remote.deletion), heldMail: remote.mail.held,
                        discardedMail: remote.mail.discarded)
                },
                awaitedPacks: packs.count { holdings.awaited.contains($0.name.id) },
                bytesElsewhere: packs.filter { holdings.elsewhere.contains($0.name.id) }.map(\.size).reduce(0, +),
                itemsWithOneCopy: try single.count == packs.count(where: { $0.role == .originals })
                    && (!single.isEmpty || record.remotes.allSatisfy { $0.lastSync == 0 })
                    ? state.index.totals().filter { !$0.isTrashed }.map(\.count).reduce(0, +)
                    : state.index.itemRows(in: single.map(\.name)).count,
                lastBackup: date(lastBackup),
                isBackupStale: (!backups.isEmpty || lastBackup > 0) && state.now - lastBackup > 7 * TrashClock.day,
                mustJoinAgain: record.rotatedAway != 0, hasOldSegments: record.remotes.contains { $0.oldSegments > 0 },
                pinnedFolders: record.pinnedFolders.sorted())
        }
    }

}
