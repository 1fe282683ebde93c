import CofferStore

/// One space's objects on this device, as a store for its peers. Other spaces' objects do not show, and nothing is
/// deleted on a peer's word: each device frees its own by its own facts.
package struct ServedObjects: ObjectStore {
    private let storage: Storage
    private let names: [NameKey]

    package init(_ space: Space) throws {
        storage = space.storage
        names = try space.withState { try $0.nameKeys() }
    }

    package func list(_ folder: String) throws -> [ListedObject] {
        let role: ObjectRole = folder.hasPrefix(ObjectRole.pack.folder) ? .pack : .segment
        return try storage.withState { state -> [ListedObject] in
            if role == .segment {
                return try state.openSegments().map {
                    ListedObject(key: $0.name.key(as: role), size: try $0.file.status().size, stamp: "")
                }
            }
            // What was evicted is listed too, or a peer would send it back every time.
            let awaited = try state.packRecord().awaited
            return try state.index.packsInPlay().filter { !$0.isDead && !awaited.contains($0.name.id) }.map {
                ListedObject(key: $0.name.key(as: role), size: $0.size, stamp: "")
            }
        }.filter { $0.key.hasPrefix(folder + "/") }
    }

    package func read(_ key: String, range: Range<Int>) throws -> [UInt8]? {
        let (name, role) = try parse(key)
        try storage.withState { $0.audit(once: AuditEvent(.network, ["to": "serve"])) }
        let file =
            role == .pack
            ? try storage.open(pack: name)
            : try storage.withState {
                $0.isSound(name.id) ? try $0.store.disk.open($0.intactCopy(of: name.id).path) : nil
            }
        return try file.map { try $0.read(range.clamped(to: 0..<$0.status().size).count, at: range.lowerBound) }
    }

    package func put(_ key: String, _ payload: Payload) throws {
        let (name, role) = try parse(key)
        let claim = try storage.store.claimStaging()
        defer { extendLifetime(claim) }
        let file = try storage.store.stageCopy(of: name, as: role)
        try file.append(payload)
        try file.flush()
        if role == .segment { try file.requireIntactSegment(name, on: storage.store.disk, keys: storage.keys) }
        try storage.withState { state in
            guard role == .pack || !state.isSound(name.id) else { return }
            state.audit(once: AuditEvent(.network, ["to": "serve"]))
            try state.store.place([file])
            if role == .pack { try state.updatePackRecord { $0.didReceive([name]) } }
        }
    }

    package func delete(_ key: String) throws { throw StoreError(.denied, "a peer deletes nothing for another") }

    package func prepare() {}

    private func parse(_ key: String) throws -> (ObjectName, ObjectRole) {
        let role: ObjectRole = key.hasPrefix(ObjectRole.pack.folder) ? .pack : .segment
        guard let name = ObjectName(file: FilePath(key).lastComponent), key.hasPrefix(name.key(as: role)),
            names.prefix(role == .pack ? .max : 1).contains(where: { $0.owns(name, as: role) })
        else { throw StoreError(.denied, "that is not an object of this space") }
        return (name, role)
    }
}
