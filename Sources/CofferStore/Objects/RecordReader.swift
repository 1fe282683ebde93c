import CofferCrypto

/// Reads the records of one object. It gives only authentic records, and passes over those in damaged chunks.
package final class RecordReader {
    /// Whether every byte so far was authentic. Once `next` has returned nil, that covers the whole object.
    package private(set) var isIntact = true

    private let file: File
    private let size: Int
    private let cipher: ChunkCipher?
    private let sealed = Buffer(count: SealedStream.sealedChunkSize)
    private let plain = Buffer(count: SealedStream.chunkSize)
    private var chunkNumber = 0
    /// The part of `plain` that is still to be read.
    private var unread = 0..<0
    private var isAtEnd = false

    package init(_ file: File, key: SecretKey, context: Context) throws {
        self.file = file
        size = try file.status().size
        let header = try ignoringDamage { try file.read(SealedStream.headerSize, at: 0) } ?? []
        cipher = (try? SealedStream(header: header, key: key, context: context)).map(ChunkCipher.init)
    }

    package func next() throws -> [UInt8]? {
        while !isAtEnd {
            guard let prefix = try take(RecordLayout.lengthSize) else { continue }
            let length = prefix.reduce(0) { $0 << 8 | Int($1) }
            if length == 0 || length > RecordLayout.largestRecord {
                if length != 0 { isIntact = false }
                while hasChunks { _ = try openChunk() }
                isAtEnd = true
            } else if let record = try take(length) {
                return record
            }
        }
        return nil
    }

    private var offset: Int { SealedStream.headerSize + chunkNumber * SealedStream.sealedChunkSize }
    private var hasChunks: Bool { cipher != nil && offset < size }

    /// Nil if damage came first. The reader then stands at the next record that it could find, or at the end.
    private func take(_ count: Int) throws -> [UInt8]? {
        var bytes: [UInt8] = []
        while bytes.count < count {
            if unread.isEmpty {
                guard hasChunks, let length = try openChunk(), length > RecordLayout.pointerSize else {
                    try findNextRecord()
                    return nil
                }
                unread = RecordLayout.pointerSize..<length
            }
            let part = unread.prefix(count - bytes.count)
            bytes.append(contentsOf: plain[part])
            unread = part.upperBound..<unread.upperBound
        }
        return bytes
    }

    private func findNextRecord() throws {
        isIntact = false
        while hasChunks {
            guard let length = try openChunk(), length > RecordLayout.pointerSize else { continue }
            let pointer = Int(plain.bytes[0]) << 8 | Int(plain.bytes[1])
            if pointer != RecordLayout.noRecord, RecordLayout.pointerSize + pointer < length {
                unread = RecordLayout.pointerSize + pointer..<length
                return
            }
        }
        isAtEnd = true
    }

    /// The next chunk's plain length, or nil if it is damaged.
    private func openChunk() throws -> Int? {
        defer { chunkNumber += 1 }
        let isEnd = offset + SealedStream.sealedChunkSize >= size
        let length = try ignoringDamage { () -> Int? in
            let count = try file.read(into: sealed.bytes, at: offset)
            return try cipher?.open(.init(sealed[0..<count]), from: chunkNumber, isEnd: isEnd, into: plain.bytes).count
        }
        if length == nil { isIntact = false }
        return length
    }
}
