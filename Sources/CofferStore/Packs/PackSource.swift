import Synchronization

/// Somewhere that packs can be read from.
package protocol PackSource: Sendable {
    /// The places that may hold a pack, the likeliest first. Finding more than the likeliest may be slow.
    func copies(ofPack name: ObjectName, all: Bool) throws -> [PackCopy]
}

/// Fills a buffer from an offset of one copy of a pack, and returns how much of it there was.
package typealias PackCopy = (_ buffer: UnsafeMutableRawBufferPointer, _ offset: Int) throws -> Int

extension FolderStore: PackSource {
    package func copies(ofPack name: ObjectName, all: Bool) throws -> [PackCopy] {
        (all ? try copies(of: name, as: .pack) : [path(of: name, as: .pack)]).map { path in
            { try disk.open(path).read(into: $0, at: $1) }
        }
    }
}

/// Tries several sources in turn.
package struct JoinedSources: PackSource {
    private let sources: [any PackSource]

    package init(_ sources: [any PackSource]) { self.sources = sources }

    package func copies(ofPack name: ObjectName, all: Bool) throws -> [PackCopy] {
        try sources.flatMap { try $0.copies(ofPack: name, all: all) }
    }
}

/// Reads ranges of packs from a store, a block at a time, so that many small blobs cost few requests.
///
/// A store that fails counts as having nothing, so that another can be tried. `failure` then says why.
package final class RemotePacks: PackSource {
    private static let blockSize = 1 << 20
    private static let keptBlocks = 12

    private struct Memory {
        var blocks: [(key: String, number: Int, bytes: [UInt8])] = []
        var shards: [String: [ListedObject]] = [:]
        var failure: (any Error)?
    }

    private let store: any ObjectStore
    private let memory = Mutex(Memory())

    package init(_ store: any ObjectStore) { self.store = store }

    package var failure: (any Error)? { memory.withLock { $0.failure } }

    package func copies(ofPack name: ObjectName, all: Bool) -> [PackCopy] {
        let keys = all ? listShard(of: name).filter { $0.name == name }.map(\.key) : [name.key(as: .pack)]
        return keys.map { key in { self.read(key, into: $0, at: $1) } }
    }

    private func listShard(of name: ObjectName) -> [ListedObject] {
        let shard = FilePath(name.key(as: .pack)).parent.description
        if let listing = memory.withLock({ $0.shards[shard] }) { return listing }
        let listing = attempt { try store.list(shard) } ?? []
        memory.withLock { $0.shards[shard] = listing }
        return listing
    }

    private func read(_ key: String, into buffer: UnsafeMutableRawBufferPointer, at offset: Int) -> Int {
        var done = 0
        while done < buffer.count {
            let (number, start) = (offset + done).quotientAndRemainder(dividingBy: Self.blockSize)
            let part = block(number, of: key).dropFirst(start).prefix(buffer.count - done)
            if part.isEmpty { break }
            part.withUnsafeBytes(UnsafeMutableRawBufferPointer(rebasing: buffer[done...]).copyMemory)
            done += part.count
        }
        return done
    }

    private func block(_ number: Int, of key: String) -> [UInt8] {
        if let kept = memory.withLock({ $0.blocks.last { $0.number == number && $0.key == key } }) { return kept.bytes }
        let bytes =
            attempt { try store.read(key, range: number * Self.blockSize..<(number + 1) * Self.blockSize) } ?? []
        memory.withLock { $0.blocks = $0.blocks.suffix(Self.keptBlocks - 1) + [(key, number, bytes)] }
        return bytes
    }

    private func attempt<Value>(_ body: () throws -> Value?) -> Value? {
        guard failure == nil else { return nil }
        do {
            return try body()
        } catch {
            memory.withLock { $0.failure = error }
            return nil
        }
    }
}
