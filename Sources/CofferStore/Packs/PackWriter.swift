import CofferCrypto

/// Seals blobs into new packs. They stay staged until `place`, and vanish if the writer is released before that.
package final class PackWriter {
    /// So many full packs may be on their way to the disk before the writer waits for the oldest.
    private static let unflushedPacks = 4

    private let store: FolderStore
    private let names: NameKey
    private let role: Pack.Role
    private var claim: File?
    private var staged: [(pack: Pack, file: StagedFile)] = []
    /// The bytes in the last staged pack, while it still takes more.
    private var openSize: Int?
    /// A failed write leaves a pack that does not match its contents, so nothing may be placed after one.
    private var failure: (any Error)?

    package init(_ role: Pack.Role, in store: FolderStore, names: NameKey) {
        (self.role, self.store, self.names) = (role, store, names)
    }

    package var stagedSize: Int { staged.reduce(0) { $0 + $1.file.size } }

    package func seal(_ bytes: [UInt8]) throws -> Blob {
        try seal(length: bytes.count) { buffer, offset in
            bytes[offset..<offset + buffer.count].withUnsafeBytes(buffer.copyMemory)
        } didSeal: { _ in
        }
    }

    /// Seals `length` bytes on several threads. `fill` is asked for parts by offset, in any order and at once;
    /// `didSeal` hears of each part's size in order. If either throws, the writer can still be used.
    package func seal(
        length: Int, fill: (UnsafeMutableRawBufferPointer, _ offset: Int) throws -> Void,
        didSeal: (Int) throws -> Void
    ) throws -> Blob {
        let blob = Blob(length: length)
        let stream = SealedStream(key: blob.key, context: blob.context)
        do {
            try stream.header.withUnsafeBytes { try append($0, of: blob.id, at: 0) }
            try blob.forEachRun(of: 0..<blob.chunkCount, in: stream) { run in
                let range = blob.plainRange(ofChunks: run.chunks)
                let plain = run.plain[0..<range.count]
                try fill(plain, range.lowerBound)
                let sealed = run.cipher.seal(
                    .init(plain), from: run.chunks.lowerBound, isEnd: range.upperBound == length, into: run.sealed.bytes
                )
                return (bytes: sealed, offset: blob.sealedRange(ofChunks: run.chunks).lowerBound, plain: range.count)
            } consume: { part in
                try append(part.bytes, of: blob.id, at: part.offset)
                try didSeal(part.plain)
            }
        } catch {
            abandon(blob.id)
            throw error
        }
        return blob
    }

    /// Adds a whole blob that `Blob.seal` sealed.
    package func append(_ sealed: [UInt8], of blob: Blob) throws {
        try sealed.withUnsafeBytes { try append($0, of: blob.id, at: 0) }
    }

    /// Adds sealed bytes that lie at `offset` in their blob.
    package func append(_ sealed: UnsafeRawBufferPointer, of blob: Blob.ID, at offset: Int) throws {
        try recordingFailure {
            var done = 0
            while done < sealed.count {
                let used = try openSize ?? beginPack()
                let count = min(sealed.count - done, Pack.largest - used)
                let (last, range) = (staged.count - 1, offset + done..<offset + done + count)
                try staged[last].file.append(.init(rebasing: sealed[done..<done + count]))
                if let extent = staged[last].pack.extents.last, extent.blob == blob,
                    extent.range.upperBound == range.lowerBound
                {
                    staged[last].pack.extents[staged[last].pack.extents.count - 1].range =
                        extent.range.lowerBound..<range.upperBound
                } else {
                    staged[last].pack.extents.append(Pack.Extent(blob: blob, range: range))
                }
                done += count
                openSize = used + count
                if openSize == Pack.largest { try endPack() }
            }
        }
    }

    /// Drops the packs that hold nothing but the last blob. What it has in a shared pack is freed by repacking.
    package func abandon(_ blob: Blob.ID) {
        while let last = staged.last, last.pack.extents.allSatisfy({ $0.blob == blob }) {
            staged.removeLast()
            openSize = nil
        }
    }

    /// Ends and flushes the staged packs, and says what they hold.
    package func finish() throws -> [Pack] {
        try recordingFailure {
            if openSize != nil { try endPack() }
            for (_, file) in staged { try file.flush() }
        }
        return staged.map(\.pack)
    }

    /// Gives the finished packs their names, durably.
    package func place() throws {
        try recordingFailure { try store.place(staged.map(\.file)) }
        (staged, claim) = ([], nil)
    }

    private func beginPack() throws -> Int {
        if claim == nil { claim = try store.claimStaging() }
        let name = names.name(for: .pack)
        let file = try store.stage(name, as: .pack)
        // What fits in one pack stays in the cache, since it is usually read next.
        if role == .originals, !staged.isEmpty { file.bypassCache() }
        staged.append((Pack(name: name, role: role), file))
        return 0
    }

    private func endPack() throws {
        guard let (pack, file) = staged.last else { return }
        // The write's total is padded: padding the last pack alone would show a large file's size to the kilobyte.
        let before = stagedSize - file.size
        let size = min(Pack.largest, Padding.paddedSize(Padding.paddedSize(stagedSize) - before))
        staged[staged.count - 1].pack.size = size
        try names.padding(for: pack.name, count: size - pack.usedSize).withUnsafeBytes(file.append)
        try file.drain()
        openSize = nil
        try staged.dropLast(Self.unflushedPacks).last?.file.flush()
    }

    private func recordingFailure(_ body: () throws -> Void) throws {
        if let failure { throw failure }
        do {
            try body()
        } catch {
            (failure, staged, openSize) = (error, [], nil)
            throw error
        }
    }
}

extension Blob {
    /// Seals a small blob in memory, which any thread can do ahead of its turn at the pack.
    package func seal(_ bytes: [UInt8]) -> [UInt8] {
        precondition(bytes.count == length)
        return SealedStream.seal(bytes, key: key, context: context)
    }
}
