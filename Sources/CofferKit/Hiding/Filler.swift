import CofferCrypto
import CofferStore
import Glibc

/// Random files that no key owns, shaped like a space's own, among which a hidden space's files do not stand out.
///
/// Each count is geometric, which has no memory: a few files more are hardly less likely than none.
struct Filler {
    /// The sizes of files, by folder.
    var local: [Int] = []
    var segments: [Int] = []
    var packs: [Int] = []
    /// A space that has freed packs leaves empty folders.
    var emptyShards = 0

    /// The mean time between two helpings, in a vault that is in use.
    private static let interval = 3 * TrashClock.day

    /// What a vault starts with: about 10 MB on average.
    static func stock(using random: inout some RandomNumberGenerator) -> Filler {
        var filler = Filler(scale: 1, using: &random)
        filler.local += Array(repeating: Padding.smallest, count: 6)
        filler.segments.append(Padding.smallest)
        filler.packs.append(Padding.smallest)
        return filler
    }

    /// From `bytes` to half as much again, so that the command that asked for it does not give the amount away.
    static func bulk(_ bytes: Int, using random: inout some RandomNumberGenerator) -> Filler {
        var (filler, left) = (Filler(scale: 0.5, using: &random), bytes + Int.random(in: 0...bytes / 2, using: &random))
        while left > 0 {
            // One write: full packs and a remainder, the packs of its text and thumbnails, and now and then a segment.
            let write = size(upTo: max(left, 2 * Padding.smallest), using: &random)
            filler.packs += Array(repeating: Pack.largest, count: write / Pack.largest)
            filler.packs += [
                write % Pack.largest,
                size(upTo: min(Pack.largest, max(write / 8, 2 * Padding.smallest)), using: &random),
            ]
            if Int.random(in: 0..<8, using: &random) == 0 {
                filler.segments.append(size(upTo: min(16 << 20, max(write / 16, 2 * Padding.smallest)), using: &random))
            }
            left -= write
        }
        return filler
    }

    /// A small helping, more likely the longer it is since the last change. Nil for none.
    static func helping(after milliseconds: Int, using random: inout some RandomNumberGenerator) -> Filler? {
        Int.random(in: 0..<interval, using: &random) < milliseconds ? Filler(scale: 1.0 / 32, using: &random) : nil
    }

    private init(scale: Double, using random: inout some RandomNumberGenerator) {
        func count(mean: Double) -> Int {
            Int(log(1 - Double.random(in: 0..<1, using: &random)) / log(mean * scale / (1 + mean * scale)))
        }
        func sizes(mean: Double, smallest share: Double, upTo largest: Int) -> [Int] {
            (0..<count(mean: mean)).map { _ in
                Double.random(in: 0..<1, using: &random) < share
                    ? Padding.smallest : Self.size(upTo: largest, using: &random)
            }
        }
        local = sizes(mean: 48, smallest: 0.8, upTo: 2 * AuditLog.volumeSize)
        segments = sizes(mean: 24, smallest: 0.6, upTo: 256 << 10)
        packs = sizes(mean: 32, smallest: 0.25, upTo: 2 << 20)
        emptyShards = count(mean: 8)
    }

    /// Every order of magnitude is as likely as any other.
    private static func size(upTo largest: Int, using random: inout some RandomNumberGenerator) -> Int {
        Int(exp(Double.random(in: log(Double(Padding.smallest))...log(Double(largest)), using: &random)))
    }

    var size: Int { (local + segments + packs).reduce(0, +) }

    /// Without its largest files, on a disk that has little room.
    func fitting(_ room: Int) -> Filler {
        var cut = self
        while cut.size > room, let largest = (cut.local + cut.segments + cut.packs).max(), largest > Padding.smallest {
            for sizes in [\Filler.local, \.segments, \.packs] { cut[keyPath: sizes].removeAll { $0 == largest } }
        }
        return cut
    }

    func write(in vault: Vault, monitor: Monitor = Monitor()) throws {
        var meter = ByteMeter(monitor: monitor, stage: "Writing", total: size)
        func stage(_ file: StagedFile, size: Int) throws -> StagedFile {
            for offset in stride(from: 0, to: size, by: 1 << 20) {
                try SecretKey.random().keyStream(count: min(1 << 20, size - offset)).withUnsafeBytes(file.append)
                try meter.advance(by: min(1 << 20, size - offset))
            }
            return file
        }
        func sealed(_ size: Int) -> Int {
            SealedStream.sealedLength(forPlain: Padding.paddedPlainLength(max(0, size - 128)))
        }
        let store = vault.store
        try vault.disk.makeFolder(vault.root / "local")
        let files: [() throws -> StagedFile] =
            local.map { size in
                { try stage(StagedFile(vault.localPath(.random()), on: vault.disk), size: sealed(size)) }
            }
            + segments.map { size in { try stage(store.stage(.random(), as: .segment), size: sealed(size)) } }
            + packs.map { size in { try stage(store.stage(.random(), as: .pack), size: Padding.paddedSize(size)) } }
        for batch in files.shuffled().batches(of: 32) { try store.place(batch.map { try $0() }) }
        for _ in 0..<emptyShards { try vault.disk.makeFolder(store.path(of: .random(), as: .pack).parent) }
    }
}

extension Vault {
    func writeStockOfFiller() throws {
        var random = SystemRandomNumberGenerator()
        guard surroundings.writesFiller else { return }
        try Filler.stock(using: &random).fitting(disk.freeSpace(at: root) / 4).write(in: self)
    }

    /// Follows a change, which a disk that is too full for filler must not fail.
    func perhapsAddFiller(afterIdling milliseconds: Int) {
        var random = SystemRandomNumberGenerator()
        if surroundings.writesFiller { try? Filler.helping(after: milliseconds, using: &random)?.write(in: self) }
    }
}

extension Space {
    /// Adds random files to the vault, among which a larger hidden space can go unnoticed: at least `bytes`, and up to
    /// half as much again. No record is kept of them, and so they can never be removed.
    public func addFiller(bytes: Int, monitor: Monitor = Monitor()) throws {
        try withPublicErrors {
            guard (1...1 << 42).contains(bytes) else {
                throw CofferError(.invalid, "filler can be from 1 byte to 4 TiB.")
            }
            var random = SystemRandomNumberGenerator()
            let (filler, free) = (Filler.bulk(bytes, using: &random), try vault.disk.freeSpace(at: vault.root))
            guard max(filler.size, bytes + bytes / 2) / 10 * 11 + 4 * Pack.largest < free else {
                throw CofferError(.failed, "that could fill the vault's disk, which has \(byteCount(free)) free.")
            }
            try filler.write(in: vault, monitor: monitor)
        }
    }
}
