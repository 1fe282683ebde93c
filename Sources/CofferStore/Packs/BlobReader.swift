import CofferCrypto

/// Part of a blob that no copy of any pack has intact.
package struct DamagedBlob: Error {
    /// The packs that should hold the part. It is empty if no fact says where it is.
    package let packs: [ObjectName]
}

/// Reads a blob from its packs. It releases only verified chunks, and tries every location and copy before it
/// gives up on one.
package struct BlobReader {
    private let blob: Blob
    private let locations: [BlobLocation]
    private let source: any PackSource

    /// Earlier locations are tried first.
    package init(_ blob: Blob, at locations: [BlobLocation], in source: any PackSource) {
        (self.blob, self.locations, self.source) = (blob, locations, source)
    }

    /// Hands a range of the plain bytes to `body`, in order, though not always on the calling thread.
    package func read(_ range: Range<Int>, _ body: (UnsafeRawBufferPointer) throws -> Void) throws {
        let range = range.clamped(to: 0..<blob.length)
        guard !range.isEmpty || blob.length == 0 else { return }
        let chunks = range.lowerBound / SealedStream.chunkSize..<SealedStream.chunkCount(forPlain: range.upperBound)
        try verify(chunks, in: openStream()) { run in
            try body(run.plain.part(range, of: blob.plainRange(ofChunks: run.chunks)))
        }
    }

    /// Hands a range of the sealed bytes to `body` with their offset, after verifying every chunk that it touches.
    package func readSealed(_ range: Range<Int>, _ body: (UnsafeRawBufferPointer, Int) throws -> Void) throws {
        guard range.upperBound <= blob.sealedLength else { throw damage(in: range) }
        let stream = try openStream()
        let header = range.clamped(to: 0..<SealedStream.headerSize)
        if !header.isEmpty { try stream.header[header].withUnsafeBytes { try body($0, header.lowerBound) } }
        guard range.upperBound > SealedStream.headerSize else { return }
        let first = max(0, range.lowerBound - SealedStream.headerSize) / SealedStream.sealedChunkSize
        let last = (range.upperBound - 1 - SealedStream.headerSize) / SealedStream.sealedChunkSize
        try verify(first..<last + 1, in: stream) { run in
            let whole = blob.sealedRange(ofChunks: run.chunks)
            try body(run.sealed.part(range, of: whole), max(range.lowerBound, whole.lowerBound))
        }
    }

    private func openStream() throws -> SealedStream {
        let header = Buffer(count: SealedStream.headerSize)
        let range = 0..<SealedStream.headerSize
        func open() throws -> SealedStream {
            try SealedStream(header: Array(header.bytes), key: blob.key, context: blob.context)
        }
        guard
            let stream = try assemble(range, in: header.bytes, everyCopy: false, check: open)
                ?? assemble(range, in: header.bytes, everyCopy: true, check: open)
        else { throw damage(in: range) }
        return stream
    }

    private func verify(_ chunks: Range<Int>, in stream: SealedStream, _ body: (Blob.Run) throws -> Void) throws {
        try blob.forEachRun(of: chunks, in: stream) { run in
            if try load(run.chunks, of: run, everyCopy: false) { return run }
            // Two copies may be damaged in different chunks.
            for chunk in run.chunks where try !load(chunk..<chunk + 1, of: run, everyCopy: true) {
                throw damage(in: blob.sealedRange(ofChunks: chunk..<chunk + 1))
            }
            return run
        } consume: {
            try body($0)
        }
    }

    /// Fills the part of a run's buffers that belongs to `chunks`.
    private func load(_ chunks: Range<Int>, of run: Blob.Run, everyCopy: Bool) throws -> Bool {
        let range = blob.sealedRange(ofChunks: chunks)
        let skipped = chunks.lowerBound - run.chunks.lowerBound
        let start = skipped * SealedStream.sealedChunkSize
        let sealed = run.sealed[start..<start + range.count]
        return try assemble(range, in: sealed, everyCopy: everyCopy) {
            try run.cipher.open(
                .init(sealed), from: chunks.lowerBound, isEnd: chunks.upperBound == blob.chunkCount,
                into: run.plain[skipped * SealedStream.chunkSize..<run.plain.bytes.count])
        } != nil
    }

    /// Fills `buffer` with a range of sealed bytes, in each way that the locations allow, until `check` accepts one.
    private func assemble<Value>(
        _ range: Range<Int>, in buffer: UnsafeMutableRawBufferPointer, everyCopy: Bool, check: () throws -> Value
    ) throws -> Value? {
        if range.isEmpty { return try ignoringDamage(check) }
        for location in locations where location.range.contains(range.lowerBound) {
            let count = min(range.upperBound, location.range.upperBound) - range.lowerBound
            let offset = location.offset + range.lowerBound - location.range.lowerBound
            for copy in try source.copies(ofPack: location.pack, all: everyCopy) {
                let read = try ignoringDamage { try copy(.init(rebasing: buffer[..<count]), offset) }
                guard read == count else { continue }
                let rest = UnsafeMutableRawBufferPointer(rebasing: buffer[count...])
                if let value = try assemble(range.dropFirst(count), in: rest, everyCopy: everyCopy, check: check) {
                    return value
                }
            }
        }
        return nil
    }

    private func damage(in range: Range<Int>) -> DamagedBlob {
        DamagedBlob(packs: locations.filter { $0.range.overlaps(range) }.map(\.pack))
    }
}

extension Buffer {
    /// The bytes of `wanted`, from a buffer that holds those of `held`.
    fileprivate func part(_ wanted: Range<Int>, of held: Range<Int>) -> UnsafeRawBufferPointer {
        let shared = wanted.clamped(to: held)
        return .init(self[shared.lowerBound - held.lowerBound..<shared.upperBound - held.lowerBound])
    }
}
