import CofferCrypto
import CofferRelayMessages
import CofferStore

/// One remote during one sync: what it holds, as far as it has been listed and verified.
final class RemoteSession {
    static let parallelTransfers = 4

    var remote: Remote
    let store: any ObjectStore
    let storage: Storage
    let meter: TransferMeter

    /// Everything in its `segments` folder, other spaces' objects too.
    var listing: [ListedObject] = []
    /// This space's segments there.
    var segments: [Segment.ID: [ListedObject]] = [:]
    /// Those that are known to be intact there.
    var soundSegments: Set<Segment.ID> = []
    /// This space's packs there, or nil while they have not been listed.
    private(set) var packs: [ObjectName: [ListedObject]]?
    /// Temporary files among its packs, whoever left them.
    private(set) var unfinishedWrites: [ListedObject] = []
    /// Set when something has gone from the remote, so that what is remembered of its packs may be wrong too.
    var mustListPacks = false
    /// Whether it has all that this device had when the sync began to send.
    var isComplete = false
    var expiredFiles: [String] = []
    /// Of a relay: what it said as the sync began, its letters that are items already, and whether others wait.
    var account: AccountState?
    var filedLetters: [String] = []
    var hasMail = false
    var report = SyncReport()

    init(_ remote: Remote, of storage: Storage, meter: TransferMeter, to purpose: String?) throws {
        (self.remote, self.storage, self.meter) = (remote, storage, meter)
        store = try storage.open(remote, to: purpose, monitor: meter.monitor)
    }

    var isReadOnly: Bool { store is BackupFile }
    var allowsDeleting: Bool { !remote.isBackup && !remote.isPeer && !isReadOnly }

    func warn(_ message: String) { report.warnings.append("\(remote.name): \(message)") }

    func listSegments() throws {
        listing = try store.list(ObjectRole.segment.folder)
        segments = [:]
        for object in listing {
            if let name = object.name, storage.keys.names.owns(name, as: .segment) {
                segments[name.id, default: []].append(object)
            }
        }
    }

    /// Lists the packs, once, and remembers which are there in full.
    @discardableResult
    func listPacks() throws -> [ObjectName: [ListedObject]] {
        if let packs { return packs }
        let listed = Dictionary(grouping: try store.list(ObjectRole.pack.folder), by: \.name)
        let own = try storage.withState { state in
            let index = state.index
            var (own, whole): ([ObjectName: [ListedObject]], Set<ObjectName>) = ([:], [])
            let sizes = Dictionary(try index.packsInPlay().filter { !$0.isDead }.map { ($0.name, $0.size) }) { $1 }
            for case (let name?, let copies) in listed
            where try sizes[name] != nil || index.entry(.pack(name)).pack?.name == name {
                own[name] = copies
                if sizes[name].map(copies.map(\.size).contains) ?? true { whole.insert(name) }
            }
            let lost = try index.packs(on: remote).subtracting(whole).count { sizes[$0] != nil }
            if lost > 0, !remote.isPeer {
                warn("\(counted(lost, "pack")) that it held \(lost == 1 ? "is" : "are") gone or cut short.")
            }
            try index.setPacks(whole, on: remote, listedAt: state.now)
            return own
        }
        packs = own
        unfinishedWrites = listed[nil]?.filter { $0.key.hasSuffix(StagedFile.suffix) } ?? []
        return own
    }

    /// Puts an object, beside any damaged copy that is there already.
    func key(forNewCopyOf name: ObjectName, as role: ObjectRole) -> String {
        let isTaken = role == .segment ? segments[name.id] != nil : packs?[name] != nil
        return name.key(as: role) + (isTaken ? ObjectName.healingSuffix() : "")
    }

    func didPut(pack name: ObjectName, as key: String, size: Int) {
        packs?[name, default: []].append(ListedObject(key: key, size: size, stamp: ""))
    }

    /// Changes whenever the store says that any copy has.
    static func stamp(of copies: [ListedObject]) -> [UInt8] {
        let lines = copies.map { "\($0.key) \($0.size) \($0.stamp)" }.sorted().joined(separator: "\n")
        return Array(SHA256.hash(Array(lines.utf8)).prefix(8))
    }
}
