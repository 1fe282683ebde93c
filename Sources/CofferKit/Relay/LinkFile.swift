import CofferCrypto
import CofferRelayMessages
import CofferStore

/// Seals a link's tar as one padded stream, into a file.
final class LinkWriter {
    static let tooLarge = CofferError(
        .failed, "a link can hold \(LinkState.largestSize >> 30) GiB at most. `coffer share` writes a file of any size."
    )

    private let file: File
    private let cipher: ChunkCipher
    private let sealed = Buffer(count: SealedStream.sealedChunkSize)
    private var chunker = Chunker(size: SealedStream.chunkSize)

    init(into file: File, key: SecretKey, id: [UInt8]) throws {
        let stream = SealedStream(key: key, context: Context("link", id: id))
        (self.file, cipher) = (file, ChunkCipher(stream))
        try file.write(stream.header)
    }

    func append(_ bytes: UnsafeRawBufferPointer) throws { try chunker.append(bytes, emit: emit) }

    func finish() throws {
        let length = chunker.length
        try [UInt8](repeating: 0, count: Padding.paddedPlainLength(length) - length).withUnsafeBytes(append)
        try chunker.finish(emit: emit)
        guard try file.status().size <= LinkState.largestSize else { throw Self.tooLarge }
    }

    private func emit(_ chunk: [UInt8], at index: Int, isLast: Bool) throws {
        try chunk.withUnsafeBytes { try file.write(cipher.seal($0, from: index, isEnd: isLast, into: sealed.bytes)) }
    }
}

/// A link's tar, read from the sealed file. Making one verifies all of it.
struct LinkReader: ReadableFile {
    private static let damage = CofferError(
        .damaged, "what the relay sent for the link is altered or cut short. Nothing was written.")

    let path = FilePath("the link")
    private let file: File
    private let stream: SealedStream
    private let size: Int

    init(_ file: File, key: SecretKey, id: [UInt8], monitor: Monitor) throws {
        let header = try file.read(SealedStream.headerSize, at: 0)
        guard let size = SealedStream.plainLength(forSealed: try file.status().size),
            let stream = try? SealedStream(header: header, key: key, context: Context("link", id: id))
        else { throw Self.damage }
        (self.file, self.stream, self.size) = (file, stream, size)
        var meter = ByteMeter(monitor: monitor, stage: "Checking", total: size)
        try read(0..<size) { try meter.advance(by: $0.count) }
    }

    func stamp() -> FileStamp { FileStamp(size: size, modified: 0) }

    func fill(_ buffer: UnsafeMutableRawBufferPointer, from offset: Int) throws -> Int {
        var filled = 0
        try read((offset..<offset + buffer.count).clamped(to: 0..<size)) { part in
            UnsafeMutableRawBufferPointer(rebasing: buffer[filled...]).copyMemory(from: part)
            filled += part.count
        }
        return filled
    }

    private func read(_ range: Range<Int>, _ body: (UnsafeRawBufferPointer) throws -> Void) throws {
        let (cipher, plain) = (ChunkCipher(stream), Buffer(count: SealedStream.chunkSize))
        var rest = range
        while !rest.isEmpty {
            let (chunk, skipped) = rest.lowerBound.quotientAndRemainder(dividingBy: SealedStream.chunkSize)
            let sealed = try file.read(
                SealedStream.sealedChunkSize, at: SealedStream.headerSize + chunk * SealedStream.sealedChunkSize)
            let isEnd = chunk == SealedStream.chunkCount(forPlain: size) - 1
            guard
                let opened = try? sealed.withUnsafeBytes({
                    try cipher.open($0, from: chunk, isEnd: isEnd, into: plain.bytes)
                })
            else { throw Self.damage }
            let part = opened.dropFirst(skipped).prefix(rest.count)
            try body(UnsafeRawBufferPointer(rebasing: part))
            rest = rest.dropFirst(part.count)
        }
        extendLifetime(plain)
    }
}
