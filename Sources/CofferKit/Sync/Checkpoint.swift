import CofferCrypto
import CofferStore

/// The segments that made up a space at the end of one sync to a backup remote.
struct Checkpoint {
    /// Milliseconds since 1970, by the clock of the device that wrote it.
    let time: Int
    let segments: Set<Segment.ID>

    func put(in store: any ObjectStore, keys: SpaceKeys) throws {
        let name = keys.names.name(for: .checkpoint)
        let value = ByteWriter.encode { writer in
            writer.int64(time)
            writer.ids(segments)
        }
        try store.put(
            name.key(as: .checkpoint), .bytes(SmallObject.seal(value, key: keys.segments, context: Self.context(name))))
    }

    /// Whether some device uses a store as a backup of the space.
    static func exists(in store: any ObjectStore, names: [NameKey]) throws -> Bool {
        try store.list(ObjectRole.checkpoint.folder).compactMap(\.name).contains { name in
            names.contains { $0.owns(name, as: .checkpoint) }
        }
    }

    /// A space's checkpoints in a store, and how many more are there and cannot be read.
    static func all(in store: any ObjectStore, keys: SpaceKeys) throws -> (intact: [Checkpoint], damaged: Int) {
        let own = try store.list(ObjectRole.checkpoint.folder).compactMap { object in
            object.name.flatMap { keys.names.owns($0, as: .checkpoint) ? (name: $0, key: object.key) : nil }
        }
        var found: [ObjectName: Checkpoint] = [:]
        try own.transfer { name, key in
            let sealed = try store.read(key, range: 0..<SmallObject.largest) ?? []
            return SmallObject.open(sealed, key: keys.segments, context: context(name)) {
                Checkpoint(time: try $0.int64(), segments: try $0.ids())
            }
        } then: { object, checkpoint in
            if let checkpoint { found[object.name] = checkpoint }
        }
        return (found.values.sorted { $0.time < $1.time }, Set(own.map(\.name)).count - found.count)
    }

    private static func context(_ name: ObjectName) -> Context { Context("checkpoint", id: name.bytes) }
}
