import CofferCrypto
import CofferTestSupport
import Glibc
import Testing

@testable import CofferStore

struct PackTests {
    let scratch: Scratch
    let store: FolderStore
    let names = NameKey(.random())

    init() throws {
        scratch = try Scratch()
        store = FolderStore(root: FilePath(scratch.path), disk: .real)
    }

    func seal(_ contents: [[UInt8]]) throws -> (readers: [BlobReader], packs: [Pack]) {
        let writer = PackWriter(.originals, in: store, names: names)
        let blobs = try contents.map { bytes in
            try writer.seal(length: bytes.count) { buffer, offset in
                bytes[offset..<offset + buffer.count].withUnsafeBytes(buffer.copyMemory)
            } didSeal: { _ in
            }
        }
        let packs = try writer.finish()
        try writer.place()
        let locations = packs.flatMap(\.locations)
        return (
            blobs.map { blob in BlobReader(blob, at: locations.filter { $0.blob == blob.id }.map(\.location), in: store)
            }, packs
        )
    }

    @Test func aLargeBlobSpansPacksAndAnyRangeOfItComesBack() throws {
        let large = noise(34 << 20)
        let (readers, packs) = try seal([[], [1, 2, 3], large, [4]])
        #expect(packs.map(\.size) == [32 << 20, 3 << 20])
        #expect(try packs.allSatisfy { try $0.hasIntactPadding(in: store, names: [names]) })
        #expect(try [0, 1, 3].map { try readers[$0].readAll() } == [[], [1, 2, 3], [4]])
        for range in [0..<1, 65_535..<65_537, 33_400_000..<33_700_000, large.count - 5..<large.count + 9, 7..<7] {
            var bytes: [UInt8] = []
            try readers[2].read(range) { bytes += $0 }
            #expect(bytes[...] == large[range.clamped(to: large.indices)])
        }
    }

    /// The temporary folder may be in memory, where the cache is all there is, so this uses the checkout's disk.
    @Test(arguments: [0, 4095, 4 << 20, (9 << 20) + 77], [false, true])
    func aFileWrittenPastTheCacheIsWhole(size: Int, isRefusedLate: Bool) throws {
        let path = FilePath("\(Programs.folder)/uncached-\(Random.bytes(8).hex)")
        defer { try? Disk.real.remove(path) }
        let refusals = Shared(isRefusedLate && size >= 4 << 20 ? 1 : 0)
        let disk = Disk { step in
            guard case .write = step, refusals.value > 0 else { return }
            refusals.value -= 1
            throw SystemError(EINVAL, "write", path)
        }
        let (file, bytes) = (try StagedFile(path, on: disk), noise(size))
        file.bypassCache()
        for start in stride(from: 0, to: size, by: 300_001) {
            try bytes[start...].prefix(300_001).withUnsafeBytes(file.append)
        }
        try file.place()
        #expect(try contents(of: path.description) == bytes)
    }

    /// Two whole blocks are written in the background, and then the rest.
    @Test(arguments: 1...3) func aFailedWritePastTheCacheKeepsTheFileFromBeingPlaced(failing: Int) throws {
        let path = FilePath("\(Programs.folder)/uncached-\(Random.bytes(8).hex)")
        let writes = Shared(0)
        let disk = Disk { step in
            guard case .write = step else { return }
            writes.value += 1
            if writes.value == failing { throw SystemError(ENOSPC, "write", path) }
        }
        let error = #expect(throws: SystemError.self) {
            let file = try StagedFile(path, on: disk)
            file.bypassCache()
            try [UInt8](repeating: 1, count: 9 << 20).withUnsafeBytes(file.append)
            try file.place()
        }
        #expect(error?.code == ENOSPC)
        #expect(try Disk.real.status(of: path) == nil)
    }

    @Test func nothingPastADamagedChunkIsReleased() throws {
        let original = noise(3 << 20)
        let (readers, packs) = try seal([original])
        try flipByte(of: store.path(of: packs[0].name, as: .pack).description, at: 2_000_000)
        var released: [UInt8] = []
        let damage = #expect(throws: DamagedBlob.self) { try readers[0].read(0..<Int.max) { released += $0 } }
        #expect(damage?.packs == [packs[0].name])
        #expect(released.count < 2_000_000 && released[...] == original[..<released.count])
    }

    @Test func twoCopiesDamagedInDifferentChunksStillGiveTheBlob() throws {
        let (readers, packs) = try seal([noise(300_000)])
        let path = store.path(of: packs[0].name, as: .pack).description
        try overwrite(path + ".sync-conflict", with: contents(of: path))
        try flipByte(of: path, at: 10)
        try flipByte(of: path, at: 70_000)
        try flipByte(of: path + ".sync-conflict", at: 200_000)
        #expect(try readers[0].readAll() == noise(300_000))
    }

    @Test func packsThatWereNeverPlacedLeaveNothing() throws {
        do {
            let writer = PackWriter(.derived, in: store, names: names)
            _ = try (writer.seal(noise(5000)), writer.finish())
            #expect(files(below: scratch.path).count == 1)
        }
        #expect(files(below: scratch.path).isEmpty)
    }
}

extension BlobReader {
    fileprivate func readAll() throws -> [UInt8] {
        var bytes: [UInt8] = []
        try read(0..<Int.max) { bytes += $0 }
        return bytes
    }
}
