import CofferCrypto
import CofferStore

/// A space as it stands on disk, valid while the vault's lock is held.
///
/// Making one takes in every segment that is new or changed, whoever put it there: a local write that a crash cut
/// short, another command, or a copy of the folder.
final class State {
    /// The files that bear one segment's name.
    struct StoredSegment {
        let copies: [FolderStore.Copy]
        let size: Int
        let stamp: [UInt8]

        init(_ copies: [FolderStore.Copy], on disk: Disk) throws {
            let statuses = try copies.compactMap { copy in try ignoringDamage { try disk.status(of: copy.path) } }
            self.copies = copies
            size = statuses.map(\.size).max() ?? 0
            stamp = ByteWriter.encode { writer in
                for status in statuses {
                    writer.int64(status.size)
                    writer.int64(status.modified)
                }
            }
        }
    }

    /// So many bytes of segments hold thousands of items.
    private static let bulkSize = 4 << 20

    let storage: Storage
    let index: Index
    private(set) var health = Health()
    /// Nil if it is damaged or missing.
    private(set) var record: DeviceRecord?
    /// The space's segments in the folder, replaced ones included.
    private(set) var stored: [Segment.ID: StoredSegment] = [:]
    private(set) var known: [Segment.ID: Index.KnownSegment] = [:]
    var unwrittenEvents: [AuditEvent] = []
    /// Whether the work has used up a passphrase that was given again, if it succeeds.
    var spendsPassphrase = false
    private var knownRules: Rules?

    var rules: Rules {
        get throws {
            let rules = try knownRules ?? makeRules()
            knownRules = rules
            return rules
        }
    }

    var store: FolderStore { storage.store }
    var keys: SpaceKeys { storage.keys }
    var now: Int { storage.vault.surroundings.now() }
    private var recordFile: LocalFile { DeviceRecord.file(for: keys, in: storage.vault) }

    init(storage: Storage, index: Index) throws {
        (self.storage, self.index) = (storage, index)
        record = try recordFile.read(DeviceRecord.init).value
        try catchUp()
        if let damage = health.damage { storage.notices.post("Warning: \(damage)") }
    }

    /// Reads the segments whose files have changed, or all of them.
    func catchUp(rereading: Bool = false) throws {
        let own = try store.list(.segment).filter { keys.names.owns($0.name, as: .segment) }
        stored = try Dictionary(grouping: own, by: \.name.id).mapValues { try StoredSegment($0, on: store.disk) }
        known = try index.segments()
        let changed = try stored.filter { try (rereading || known[$0]?.stamp != $1.stamp) && !index.isRetired($0) }
        if !changed.isEmpty {
            // A newer format is refused here, before anything is written.
            for copy in changed.values.flatMap(\.copies) { _ = try SegmentReader(copy, on: store.disk, keys: keys) }
            // Their writer may have died before it flushed. Read-only media refuse, and need no flush.
            try? store.disk.flushFolder(store.folder(for: .segment))
            if changed.values.reduce(0, { $0 + $1.size }) > Self.bulkSize { try index.database.use(.large) }
            try index.database.transaction {
                var arrived: Set<ObjectName> = []
                func takeInAll() throws {
                    // The largest come first, since they may replace the others.
                    for (id, segment) in changed.sorted(by: { $0.value.size > $1.value.size })
                    where try !index.isRetired(id) {
                        arrived.formUnion(try takeIn(segment, as: id))
                    }
                }
                try known.isEmpty ? index.sortingItems(after: takeInAll) : takeInAll()
                // A pack that a new segment is the first to name was never held here, so its absence is no damage.
                // On a read-only disk that cannot be noted.
                try? expect(arrived)
                try index.finishMerging(from: store)
            }
            known = try index.segments()
        }
        (health, knownRules) = (try assess(), nil)
        guard !health.isDamaged, let record else { return }
        // On a read-only or full disk the pin waits for a later command, and the index stands in for it until then.
        try? save(record)
    }

    /// Returns the packs that it is the first to name, unless this device has held it before.
    private func takeIn(_ segment: StoredSegment, as id: Segment.ID) throws -> [ObjectName] {
        var packs: [ObjectName] = []
        let isNew = record?.held.contains(id) == false
        var result = known[id] ?? Index.KnownSegment(stamp: [], isWhole: false, isIntact: false, parents: [])
        (result.stamp, result.isIntact) = (segment.stamp, false)
        for copy in segment.copies where !result.isIntact {
            let reader = try SegmentReader(copy, on: store.disk, keys: keys)
            while let entry = try reader.next(where: { _ in !result.isWhole }) {
                if isNew, entry.subject.kind == .pack, let pack = entry.pack, try index.entry(entry.subject).pack == nil
                {
                    packs.append(pack.name)
                }
                try index.merge(entry)
            }
            result.parents = reader.header?.parents ?? result.parents
            guard reader.isIntact, let header = reader.header else { continue }
            if !result.isWhole { try index.retire(header.replaces) }
            (result.isWhole, result.isIntact) = (true, true)
        }
        try index.remember(result, as: id)
        return packs
    }

    private func assess() throws -> Health {
        var health = Health(isRecordDamaged: record == nil)
        let (held, givenUp) = (record?.held ?? [], record?.givenUp ?? [])
        for id in held.union(record?.expected ?? []).union(known.keys).union(known.values.flatMap(\.parents))
        where !isSound(id) {
            guard !givenUp.contains(id), try !index.isRetired(id) else { continue }
            let isWhole = known[id]?.isWhole == true
            if held.contains(id) || known[id] != nil {
                health.damaged.insert(id)
                if !isWhole { health.lost.insert(id) }
            } else {
                health.awaited.insert(id)
            }
        }
        return health
    }

    /// Whether a segment is here, intact, and not replaced.
    func isSound(_ id: Segment.ID) -> Bool { known[id]?.isIntact == true && stored[id] != nil }

    /// The segments that no other names as seen.
    var heads: Set<Segment.ID> {
        let whole = known.filter(\.value.isWhole)
        return Set(whole.keys).subtracting(whole.values.flatMap(\.parents))
    }

    /// Notes damage that came to light while a segment was being read for another reason.
    func markDamaged(_ id: Segment.ID) throws {
        guard var segment = known[id] else { return }
        segment.isIntact = false
        try index.database.transaction { try index.remember(segment, as: id) }
        try catchUp()
    }

    /// Notes a segment that this command has just placed, whose entries are merged by `merging`.
    func didPlace(_ name: ObjectName, _ header: Segment.Header, merging: () throws -> Void) throws {
        let segment = try StoredSegment([.init(name: name, path: store.path(of: name, as: .segment))], on: store.disk)
        let result = Index.KnownSegment(stamp: segment.stamp, isWhole: true, isIntact: true, parents: header.parents)
        (stored[name.id], known[name.id], knownRules) = (segment, result, nil)
        for id in header.replaces { known[id] = nil }
        if let record { try save(record) }
        try index.database.transaction {
            try merging()
            try index.retire(header.replaces)
            try index.remember(result, as: name.id)
        }
    }

    /// Stores the device record with the segments that are now held, if that changes it.
    func save(_ changed: DeviceRecord) throws {
        var new = changed
        new.held = Set(known.keys.filter(isSound)).union(changed.held.filter { known[$0] != nil })
        new.givenUp.subtract(known.keys.filter(isSound))
        new.held.subtract(new.givenUp)
        new.expected = try new.expected.filter { try !isSound($0) && !index.isRetired($0) && !new.givenUp.contains($0) }
        guard new != record else { return }
        if record == nil { try storage.vault.setAside(recordFile.path) }
        try new.write(for: keys, in: storage.vault)
        record = new
    }

    /// This device as a writer of facts. A folder that finds itself copied becomes a new device.
    func author() throws -> Author {
        let place = try DeviceRecord.place(of: storage.vault)
        if let record, record.place == place { return Author(record.identity) }
        var renewed = record ?? DeviceRecord(place: place)
        let earlier = renewed.identity
        (renewed.identity, renewed.place) = (.random(), place)
        try OwnFacts(earlier, in: storage.vault).handDown(to: renewed.identity, in: self)
        try save(renewed)
        try store.disk.remove(OwnFacts.file(for: earlier, in: storage.vault).path)
        return Author(renewed.identity)
    }
}
