import CofferCrypto
import CofferStore

/// The packs that this device does not hold. Any other that a fact names, and that is absent, is damaged.
struct PackRecord: Equatable {
    typealias ID = Identifier<ObjectName>

    /// Named by a fact, and not yet here whole.
    var awaited: Set<ID> = []
    /// Left on a remote, because of the size cap.
    var elsewhere: Set<ID> = []
    /// Here only as a damaged copy from a remote. Unlike being awaited, that still holds while no fact calls for the
    /// pack, as after a rotation until its writer has joined again.
    var partial: Set<ID> = []

    func holds(_ pack: ObjectName) -> Bool { !awaited.contains(pack.id) && !elsewhere.contains(pack.id) }

    mutating func didReceive(_ packs: [ObjectName]) {
        awaited.subtract(packs.map(\.id))
        partial.subtract(packs.map(\.id))
    }

    static func file(for keys: SpaceKeys, in vault: Vault) -> LocalFile {
        LocalFile("pack record", under: keys.root, in: vault)
    }

    func write(for keys: SpaceKeys, in vault: Vault) throws {
        let file = Self.file(for: keys, in: vault)
        try file.write(file.seal { writer in for ids in [awaited, elsewhere, partial] { writer.ids(ids) } })
    }
}

extension PackRecord {
    init(from reader: inout ByteReader) throws {
        self.init(awaited: try reader.ids(), elsewhere: try reader.ids(), partial: try reader.ids())
    }
}

extension State {
    /// If the record is lost, absent packs count as damaged, and a sync fetches them.
    func packRecord() throws -> PackRecord {
        try PackRecord.file(for: keys, in: storage.vault).read(PackRecord.init).value ?? PackRecord()
    }

    func updatePackRecord(_ change: (inout PackRecord) throws -> Void) throws {
        let file = PackRecord.file(for: keys, in: storage.vault)
        let reading = try file.read(PackRecord.init)
        var new = reading.value ?? PackRecord()
        try change(&new)
        guard new != reading.value ?? PackRecord() else { return }
        if case .damaged = reading { try storage.vault.setAside(file.path) }
        try new.write(for: keys, in: storage.vault)
    }

    /// Notes as awaited those of some newly named packs that are wanted and not here whole.
    func expect(_ packs: some Collection<ObjectName>) throws {
        guard !packs.isEmpty else { return }
        try updatePackRecord { record in
            for name in packs where try !index.entry(.pack(name)).flag(.dead) && !record.elsewhere.contains(name.id) {
                guard try record.partial.contains(name.id) || !store.hasCopy(of: name, as: .pack) else { continue }
                record.awaited.insert(name.id)
            }
        }
    }

    /// The keys that have named this space's packs: today's, and those from before each rotation.
    func nameKeys() throws -> [NameKey] { [keys.names] + (try index.entry(.space).earlierNameKeys.map(NameKey.init)) }
}

extension Entry {
    var earlierNameKeys: [SecretKey] {
        members(of: Field.earlierNames).values.compactMap { SecretKey(copying: $0.value) }
    }
}
