import CofferStore

/// All that is needed to verify what is live in one pack, wherever it lies and without the vault's lock.
struct PackCheck: Sendable {
    let pack: Pack
    private let extents: [(blob: Blob, range: Range<Int>, locations: [BlobLocation])]

    init?(_ name: ObjectName, in index: Index) throws {
        guard let pack = try index.entry(.pack(name)).pack else { return nil }
        self.pack = pack
        extents = try pack.extents.compactMap { extent in
            try index.liveBlob(extent.blob).map { ($0, extent.range, try index.locations(of: $0.id)) }
        }
    }

    var liveBlobs: [Blob] { extents.map(\.blob) }

    /// Whether some blob is stored twice, as when two devices have each repacked it.
    var hasSpareCopies: Bool {
        extents.contains { $0.locations.filter { !$0.isDead }.map(\.range.count).reduce(0, +) > $0.blob.sealedLength }
    }

    /// The packs that are not dead, and hold part of a blob that is live in this one.
    var companions: Set<ObjectName> { Set(extents.flatMap(\.locations).filter { !$0.isDead }.map(\.pack)) }

    /// Hands over every live range, verified, from any of the places that hold it.
    func read(
        from source: any PackSource, includingDead: Bool, _ body: (UnsafeRawBufferPointer, Blob.ID, Int) throws -> Void
    ) throws {
        for (blob, range, locations) in extents {
            try BlobReader(blob, at: locations.filter { includingDead || !$0.isDead }, in: source)
                .readSealed(range) { try body($0, blob.id, $1) }
        }
    }

    /// Writes the live ranges that are not among those `copied` already, verified, and adds them to those.
    func copy(from source: any PackSource, to writer: PackWriter, except copied: inout [Blob.ID: [Range<Int>]]) throws {
        for (blob, range, locations) in extents {
            var parts = [range]
            for done in copied[blob.id] ?? [] {
                parts = parts.flatMap {
                    [$0.clamped(to: 0..<done.lowerBound), $0.clamped(to: done.upperBound..<Int.max)]
                }
                parts.removeAll { $0.isEmpty }
            }
            for part in parts {
                try BlobReader(blob, at: locations, in: source).readSealed(part) {
                    try writer.append($0, of: blob.id, at: $1)
                }
            }
            copied[blob.id, default: []] += parts
        }
    }

    /// Whether everything live in the pack can be had from a source: from anywhere, or from packs that are not dead.
    func isCovered(by source: any PackSource, includingDead: Bool) throws -> Bool {
        try Self.succeeds { try read(from: source, includingDead: includingDead) { _, _, _ in } }
    }

    /// The live blobs that are damaged in this very pack. `neighbours` gives the rest of a chunk that it shares.
    func damagedBlobs(in copy: any PackSource, neighbours: any PackSource) throws -> [Blob] {
        let source = Routed(pack: pack.name, copy: copy, others: neighbours)
        return try extents.filter { blob, range, locations in
            // Other copies of the range itself would hide damage here.
            let usable = locations.flatMap { $0.pack == pack.name ? [$0] : $0.parts(outside: range) }
            return try !Self.succeeds { try BlobReader(blob, at: usable, in: source).readSealed(range) { _, _ in } }
        }.map(\.blob)
    }

    func isIntact(in copy: any PackSource, neighbours: any PackSource, names: [NameKey]) throws -> Bool {
        try pack.hasIntactPadding(in: copy, names: names) && damagedBlobs(in: copy, neighbours: neighbours).isEmpty
    }

    private static func succeeds(_ body: () throws -> Void) throws -> Bool {
        do {
            try body()
            return true
        } catch is DamagedBlob {
            return false
        }
    }

    private struct Routed: PackSource {
        let pack: ObjectName
        let copy: any PackSource
        let others: any PackSource

        func copies(ofPack name: ObjectName, all: Bool) throws -> [PackCopy] {
            try (name == pack ? copy : others).copies(ofPack: name, all: all)
        }
    }
}

/// One open file as a copy of whichever pack is asked for.
struct SinglePack: PackSource {
    let file: File

    func copies(ofPack name: ObjectName, all: Bool) -> [PackCopy] { [{ try file.read(into: $0, at: $1) }] }
}
