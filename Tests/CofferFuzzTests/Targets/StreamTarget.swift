import CofferCrypto

@testable import CofferStore

/// A sealed stream that has been tampered with, opened whole, and read by range as a blob in two packs.
enum StreamTarget: FuzzTarget {
    static let name = "stream"
    static let sources: [String] = []
    static let longest = 64

    private static let chunk = SealedStream.chunkSize
    private static let samples = [0, 1, 300, chunk - 1, chunk, chunk + 1, 2 * chunk + 9].map { length in
        let (blob, plain) = (Blob(length: length), [UInt8].fixed(length))
        return (blob: blob, plain: plain, sealed: SealedStream.seal(plain, key: blob.key, context: blob.context))
    }
    private static let (first, second) = (ObjectName.random(), ObjectName.random())

    private struct Packs: PackSource {
        let contents: [ObjectName: [[UInt8]]]

        func copies(ofPack name: ObjectName, all: Bool) -> [PackCopy] {
            contents[name, default: []].prefix(all ? 2 : 1).map { pack in
                { buffer, offset in
                    let part = pack.dropFirst(offset).prefix(buffer.count)
                    part.withUnsafeBytes(buffer.copyMemory)
                    return part.count
                }
            }
        }
    }

    static func madeSeeds() -> [[UInt8]] {
        samples.indices.map { [UInt8($0), 0, 0, 0, 0, 3, 0, 0, 0, 0, 70, 0, 1, 0, 0, 0] }
    }

    static func run(_ bytes: [UInt8]) throws -> Bool {
        var input = Input(bytes)
        let (blob, plain, sealed) = input.choice(among: samples)
        let hasSpare = input.number() % 2 == 1
        let start = input.number(3) % (plain.count + 2)
        let (range, cut) = (start..<start + input.number(3), input.number(3) % (sealed.count + 1))
        let changed = input.tampering(with: sealed, chunksAt: SealedStream.headerSize)

        let opened = try? SealedStream.open(changed, key: blob.key, context: blob.context)
        try check(opened == (changed == sealed ? plain : nil), "a stream opens exactly when it is unchanged")

        let copies = hasSpare ? [changed, sealed] : [changed]
        let reader = BlobReader(
            blob,
            at: [
                .init(pack: first, offset: 0, range: 0..<cut),
                .init(pack: second, offset: 0, range: cut..<sealed.count),
            ],
            in: Packs(contents: [
                first: copies.map { Array($0.prefix(cut)) }, second: copies.map { Array($0.dropFirst(cut)) },
            ]))
        func compare(_ wanted: ArraySlice<UInt8>, with read: (inout [UInt8]) throws -> Void) throws {
            var released: [UInt8] = []
            do {
                try read(&released)
                try check(released.count == wanted.count, "a read gives all of its range")
            } catch is DamagedBlob {
                try check(!hasSpare && changed != sealed, "a blob with an intact copy can be read")
            }
            try check(released == Array(wanted.prefix(released.count)), "no altered byte is released")
        }
        try compare(plain[range.clamped(to: plain.indices)]) { released in try reader.read(range) { released += $0 } }
        let sealedRange = range.clamped(to: sealed.indices)
        try compare(sealed[sealedRange]) { released in
            try reader.readSealed(sealedRange) { part, _ in released += part }
        }
        return opened != nil
    }
}
