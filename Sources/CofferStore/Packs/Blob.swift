import CofferCrypto

/// One sealed stream of bytes under its own random key, wherever it lies.
package struct Blob: Sendable, Equatable {
    package typealias ID = Identifier<Blob>

    package let id: ID
    package let key: SecretKey
    /// The plain length.
    package let length: Int

    package init(length: Int) {
        (id, key, self.length) = (.random(), .random(), length)
    }

    package init(from reader: inout ByteReader) throws {
        (id, key, length) = (try reader.id(), try reader.key(), try reader.number())
    }

    package func encode(to writer: inout ByteWriter) {
        writer.id(id)
        writer.key(key)
        writer.number(length)
    }

    package var sealedLength: Int { SealedStream.sealedLength(forPlain: length) }
    var context: Context { Context("blob", id: id.bytes) }
    var chunkCount: Int { SealedStream.chunkCount(forPlain: length) }

    /// Chunks are sealed and opened in runs of this many: enough to make system calls cheap, and few enough to stay
    /// in a core's cache.
    static let chunksPerRun = 8

    func plainRange(ofChunks chunks: Range<Int>) -> Range<Int> {
        chunks.lowerBound * SealedStream.chunkSize..<min(length, chunks.upperBound * SealedStream.chunkSize)
    }

    func sealedRange(ofChunks chunks: Range<Int>) -> Range<Int> {
        let start = SealedStream.headerSize + chunks.lowerBound * SealedStream.sealedChunkSize
        return start..<min(sealedLength, start + chunks.count * SealedStream.sealedChunkSize)
    }

    /// Produces runs of chunks on several threads, each with its own cipher and buffers, and consumes them in order.
    func forEachRun<Part>(
        of chunks: Range<Int>, in stream: SealedStream, produce: (Run) throws -> Part, consume: (Part) throws -> Void
    ) throws {
        let first = chunks.prefix(Self.chunksPerRun)
        try withoutActuallyEscaping(produce) { produce in
            try Threads.inOrder(
                (chunks.count + Self.chunksPerRun - 1) / Self.chunksPerRun,
                makeProducer: {
                    let cipher = ChunkCipher(stream)
                    let plain = Buffer(count: plainRange(ofChunks: first).count)
                    let sealed = Buffer(count: sealedRange(ofChunks: first).count)
                    return { index in
                        let run = chunks.dropFirst(index * Self.chunksPerRun).prefix(Self.chunksPerRun)
                        let part = try produce(Run(chunks: run, cipher: cipher, plain: plain, sealed: sealed))
                        return (part: part, buffers: (plain, sealed))
                    }
                },
                consume: { produced in try withExtendedLifetime(produced.buffers) { try consume(produced.part) } })
        }
    }

    struct Run {
        let chunks: Range<Int>
        let cipher: ChunkCipher
        let plain: Buffer
        let sealed: Buffer
    }
}
