import CofferCrypto
import CofferStore
import CofferTestSupport

@testable import CofferKit

/// A segment's plaintext, sealed under the right key. Or, after an odd first byte, changes to a long sealed segment.
enum SegmentsTarget: FuzzTarget {
    static let name = "segments"
    static let sources = ["CofferKit/Facts"]

    private static let keys = SpaceKeys(root: .fixed("space"))
    private static let segment = keys.names.name(.zero, for: .segment)
    private static let context = Context("segment", id: segment.bytes)
    private static let long = Result {
        let entries = (0..<5).map { ItemsTarget.entry(.init(kind: .item, id: ItemsTarget.id($0)), filledWith: 40_000) }
        return (entries: entries, plain: try plaintext(of: entries))
    }
    private static let longSealed = long.map { SealedStream.seal($0.plain, key: keys.segments, context: context) }

    static func madeSeeds() throws -> [[UInt8]] {
        try [[1, 0, 1, 0, 0, 0]]
            + ItemsTarget.madeSeeds().map { seed in
                let merged = Dictionary(ItemsTarget.entries(in: seed).map { ($0.subject, $0) }) { $0.merged(with: $1) }
                let plain = try plaintext(of: merged.values.sorted { $0.subject < $1.subject })
                return [0] + plain.prefix((plain.lastIndex { $0 != 0 } ?? 0) + 32)
            }
    }

    static func run(_ bytes: [UInt8]) throws -> Bool {
        var input = Input(bytes)
        guard input.number() % 2 == 0 else {
            let (written, sealed) = (try long.get().entries, try longSealed.get())
            let changed = input.tampering(with: sealed, chunksAt: SealedStream.headerSize)
            let (entries, isIntact) = try read(changed)
            try check(isIntact == (changed == sealed), "a segment is intact exactly when it is unchanged")
            try check(
                isIntact ? entries == written : entries.allSatisfy(written.contains), "only what was written is read")
            return isIntact
        }
        let (entries, isIntact) = try read(SealedStream.seal(input.rest, key: keys.segments, context: context))
        try check(zip(entries, entries.dropFirst()).allSatisfy { $0.subject < $1.subject }, "entries come in order")
        try ItemsTarget.use(entries)
        return isIntact
    }

    private static func read(_ sealed: [UInt8]) throws -> (entries: [Entry], isIntact: Bool) {
        let scratch = try Scratch()
        defer { extendLifetime(scratch) }
        let copy = FolderStore.Copy(name: segment, path: FilePath(try scratch.write("segment", sealed)))
        do {
            let reader = try SegmentReader(copy, on: .real, keys: keys)
            var entries: [Entry] = []
            while let entry = try reader.next() { entries.append(entry) }
            return (entries, reader.isIntact)
        } catch let error as CofferError where error.code == .newerFormat {
            return ([], false)
        }
    }

    private static func plaintext(of entries: [Entry]) throws -> [UInt8] {
        let scratch = try Scratch()
        defer { extendLifetime(scratch) }
        let header = Segment.Header(writer: .zero, time: 1, parents: [ItemsTarget.id(1)], replaces: [ItemsTarget.id(2)])
        let (name, file) = try Segment.stage(
            header, in: FolderStore(root: FilePath(scratch.path), disk: .real), keys: keys
        ) {
            try entries.forEach($0)
        }
        defer { extendLifetime(file) }
        return try SealedStream.open(
            contents(of: file.temporary.description), key: keys.segments, context: Context("segment", id: name.bytes))
    }
}
