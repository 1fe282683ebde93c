import CofferCrypto

/// How records lie in a sealed stream. Each chunk begins by saying where its first record begins, so that a reader
/// can go on after a damaged chunk: one bad sector then costs the records in it, and not a whole segment.
enum RecordLayout {
    static let pointerSize = 2
    static let lengthSize = 4
    static let noRecord = 0xffff
    static let largestRecord = 256 << 20
}

/// Writes records into one padded, sealed object, a chunk at a time.
package final class RecordWriter {
    private let file: StagedFile
    private let cipher: ChunkCipher
    private let sealed = Buffer(count: SealedStream.sealedChunkSize)
    private var chunk: [UInt8] = [0xff, 0xff]
    private var chunkNumber = 0

    package init(to file: StagedFile, key: SecretKey, context: Context) throws {
        let stream = SealedStream(key: key, context: context)
        self.file = file
        cipher = ChunkCipher(stream)
        try stream.header.withUnsafeBytes(file.append)
    }

    /// A record is not empty: an empty one marks the end.
    package func append(_ record: [UInt8]) throws {
        guard !record.isEmpty, record.count <= RecordLayout.largestRecord else { throw MalformedData() }
        try frame(record)
    }

    package func finish() throws {
        try frame([])
        let length = chunkNumber * SealedStream.chunkSize + chunk.count
        var padding = Padding.paddedPlainLength(length) - length
        while padding > 0 {
            if chunk.count == SealedStream.chunkSize { try emit(isEnd: false) }
            let count = min(padding, SealedStream.chunkSize - chunk.count)
            chunk += [UInt8](repeating: 0, count: count)
            padding -= count
        }
        try emit(isEnd: true)
    }

    private func frame(_ record: [UInt8]) throws {
        try makeRoom()
        if chunk[0] == 0xff && chunk[1] == 0xff {
            let offset = chunk.count - RecordLayout.pointerSize
            (chunk[0], chunk[1]) = (UInt8(offset >> 8), UInt8(offset & 0xff))
        }
        try put(withUnsafeBytes(of: UInt32(record.count).bigEndian) { Array($0) })
        try put(record)
    }

    private func put(_ bytes: [UInt8]) throws {
        var rest = bytes[...]
        while !rest.isEmpty {
            try makeRoom()
            let part = rest.prefix(SealedStream.chunkSize - chunk.count)
            chunk += part
            rest = rest.dropFirst(part.count)
        }
    }

    private func makeRoom() throws {
        guard chunk.count == SealedStream.chunkSize else { return }
        try emit(isEnd: false)
        chunk += [0xff, 0xff]
    }

    private func emit(isEnd: Bool) throws {
        try file.append(chunk.withUnsafeBytes { cipher.seal($0, from: chunkNumber, isEnd: isEnd, into: sealed.bytes) })
        chunk.removeAll(keepingCapacity: true)
        chunkNumber += 1
    }
}
