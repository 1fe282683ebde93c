import CofferStore
import CofferTestSupport
import Synchronization

/// A store in memory that delays, drops, repeats, corrupts and rolls back, until it is calmed.
final class UnreliableStore: ObjectStore {
    private struct Object {
        var bytes: [UInt8]
        var stamp: Int
    }

    private struct World {
        var random: SeededGenerator
        var objects: [String: Object] = [:]
        /// Puts, and deletions as nil, that were acknowledged and have not yet happened.
        var late: [(key: String, bytes: [UInt8]?)] = []
        var earlier: [String: Object] = [:]
        var clock = 0
        var isCalm = false

        mutating func happens(oneIn odds: Int) -> Bool { !isCalm && random.number(below: odds) == 0 }

        mutating func set(_ key: String, _ bytes: [UInt8]?) {
            clock += 1
            objects[key] = bytes.map { Object(bytes: $0, stamp: clock) }
        }
    }

    private let world: Mutex<World>

    init(seed: Int) { world = Mutex(World(random: SeededGenerator(seed: seed))) }

    /// What the store does by itself between two steps of a history.
    func misbehave() {
        world.withLock { world in
            while !world.late.isEmpty, world.happens(oneIn: 2) {
                let change = world.late.remove(at: world.random.number(below: world.late.count))
                world.set(change.key, change.bytes)
            }
            if world.happens(oneIn: 8) { world.earlier = world.objects }
            if world.happens(oneIn: 25) { world.objects = world.earlier }
            guard !world.objects.isEmpty, world.happens(oneIn: 4) else { return }
            let key = world.random.pick(world.objects.keys.sorted())
            var bytes = world.objects[key]?.bytes ?? []
            switch world.random.number(below: 5) {
            case 0: world.set(key + " (conflicted copy)", bytes)
            case 1: world.set(key, nil)
            case 2: world.set(key, Array(bytes.prefix(world.random.number(below: 2) * bytes.count / 2)))
            case 3: world.set("segments/.DS_Store", [1])
            default:
                if !bytes.isEmpty { bytes[world.random.number(below: bytes.count)] ^= 1 }
                world.set(key, bytes)
            }
        }
    }

    /// Everything late arrives, and nothing more goes wrong. What was harmed stays so.
    func calm() {
        world.withLock { world in
            for change in world.late { world.set(change.key, change.bytes) }
            (world.late, world.isCalm) = ([], true)
        }
    }

    func list(_ folder: String) throws -> [ListedObject] {
        try use {
            $0.objects.filter { $0.key.hasPrefix(folder + "/") }.map {
                ListedObject(key: $0, size: $1.bytes.count, stamp: "\($1.stamp)")
            }
        }
    }

    func read(_ key: String, range: Range<Int>) throws -> [UInt8]? {
        try use { $0.objects[key].map { Array($0.bytes[range.clamped(to: $0.bytes.indices)]) } }
    }

    func put(_ key: String, _ payload: Payload) throws {
        var bytes = [UInt8](repeating: 0, count: try payload.size())
        _ = try bytes.withUnsafeMutableBytes { try payload.read(into: $0, at: 0) }
        try change(key, to: bytes)
    }

    func delete(_ key: String) throws { try change(key, to: nil) }

    func prepare() {}

    private func change(_ key: String, to bytes: [UInt8]?) throws {
        try use { world in
            if world.happens(oneIn: 15) { return }
            if world.happens(oneIn: 6) { world.late.append((key, bytes)) } else { world.set(key, bytes) }
        }
    }

    private func use<Value: Sendable>(_ body: (inout World) -> Value) throws -> Value {
        try world.withLock { world in
            guard !world.happens(oneIn: 80) else { throw StoreError(.interrupted, "the connection was cut") }
            return body(&world)
        }
    }
}
