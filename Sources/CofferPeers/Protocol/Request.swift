import CofferStore

/// What an initiator asks of the responder's store: see docs/peer-protocol.md.
enum Request: Equatable {
    /// The largest object: a segment of 512 MiB, with room for its padding and sealing.
    static let objectLimit = 576 << 20
    /// A longer range takes several requests.
    static let readLimit = 8 << 20
    static let keyLimit = 1024

    case list(folder: String)
    case read(key: String, offset: Int, count: Int)
    case put(key: String, size: Int)
    case delete(key: String)
    case prepare

    init(decoding message: [UInt8]) throws {
        self = try ByteReader.decode(message) { reader in
            switch try reader.byte() {
            case 1: .list(folder: try reader.text())
            case 2: .read(key: try reader.text(), offset: try reader.number(), count: try reader.number())
            case 3: .put(key: try reader.text(), size: try reader.number())
            case 4: .delete(key: try reader.text())
            case 5: .prepare
            default: throw MalformedData()
            }
        }
    }

    /// Only for a request that passes `check`.
    var encoded: [UInt8] {
        ByteWriter.encode { writer in
            func write(_ kind: UInt8, _ key: String, _ numbers: Int...) {
                writer.byte(kind)
                writer.text(key)
                for number in numbers { writer.number(number) }
            }
            switch self {
            case .list(let folder): write(1, folder)
            case .read(let key, let offset, let count): write(2, key, offset, count)
            case .put(let key, let size): write(3, key, size)
            case .delete(let key): write(4, key)
            case .prepare: writer.byte(5)
            }
        }
    }

    /// Refuses sizes past the limits and keys that lead out of a store. Both sides ask, since neither trusts the other.
    func check() throws(StoreError) {
        switch self {
        case .list(let folder):
            if !folder.isEmpty { try Self.check(folder.hasSuffix("/") ? String(folder.dropLast()) : folder) }
        case .read(let key, let offset, let count):
            try Self.check(key)
            guard offset >= 0, (0...Self.readLimit).contains(count) else {
                throw StoreError(.other, "the range to read is out of bounds")
            }
        case .put(let key, let size):
            try Self.check(key)
            guard (0...Self.objectLimit).contains(size) else {
                throw StoreError(.other, "an object of \(size) bytes is too large to send to a device")
            }
        case .delete(let key): try Self.check(key)
        case .prepare: break
        }
    }

    private static func check(_ key: String) throws(StoreError) {
        // Split as bytes, as the system does: a slash with a combining mark after it is another `Character`.
        let names = key.utf8.split(separator: UInt8(ascii: "/"), omittingEmptySubsequences: false)
        guard key.utf8.count <= keyLimit, names.allSatisfy({ ConfinedFolder.isPlain(String(Substring($0))) }) else {
            throw StoreError(.other, "the key is not a path within the store")
        }
    }
}
