import CSodium

/// The one way that bytes are sealed: a header, then chunks that each bind their position and whether they are last.
///
/// A value holds the key of one stream. Any number of threads can work on it, each with a `ChunkCipher`.
package struct SealedStream: Sendable {
    package static let chunkSize = 65_536
    package static let sealedChunkSize = chunkSize + AESGCM.tagSize
    package static let headerSize = 64
    private static let saltSize = 32

    /// A random salt, and the commitment to the key and context.
    package let header: [UInt8]
    let key: SecretKey

    /// Begins a new stream.
    package init(key: SecretKey, context: Context) {
        self.init(salt: Random.bytes(Self.saltSize), key: key, context: context)
    }

    /// Opens a stream, if its header was made with this key and context.
    package init(header: [UInt8], key: SecretKey, context: Context) throws(CryptoError) {
        guard header.count == Self.headerSize else { throw .notAuthentic }
        self.init(salt: Array(header[..<Self.saltSize]), key: key, context: context)
        guard sodium_memcmp(self.header, header, header.count) == 0 else { throw .notAuthentic }
    }

    private init(salt: [UInt8], key: SecretKey, context: Context) {
        var derived = [UInt8](repeating: 0, count: 2 * SecretKey.size)
        defer { derived.wipe() }
        derived.withUnsafeMutableBytes { HKDF.derive(from: key.bytes, salt: salt, info: context.bytes, into: $0) }
        self.key = SecretKey { $0.copyBytes(from: derived[..<SecretKey.size]) }
        header = salt + derived[SecretKey.size...]
    }

    /// An empty stream still has one chunk, so that it too has an end that can be checked.
    package static func chunkCount(forPlain length: Int) -> Int {
        max(1, (length + chunkSize - 1) / chunkSize)
    }

    package static func sealedLength(forPlain length: Int) -> Int {
        headerSize + length + chunkCount(forPlain: length) * AESGCM.tagSize
    }

    /// Nil if no stream has that length.
    package static func plainLength(forSealed length: Int) -> Int? {
        let body = length - headerSize
        let plain = body - (body + sealedChunkSize - 1) / sealedChunkSize * AESGCM.tagSize
        return plain >= 0 && sealedLength(forPlain: plain) == length ? plain : nil
    }

    /// Seals a whole stream in memory.
    package static func seal(_ plain: [UInt8], key: SecretKey, context: Context) -> [UInt8] {
        let stream = SealedStream(key: key, context: context)
        let length = sealedLength(forPlain: plain.count)
        return [UInt8](unsafeUninitializedCapacity: length) { buffer, filled in
            let sealed = UnsafeMutableRawBufferPointer(start: buffer.baseAddress, count: length)
            stream.header.withUnsafeBytes(sealed.copyMemory)
            plain.withUnsafeBytes { plain in
                _ = ChunkCipher(stream).seal(plain, from: 0, isEnd: true, into: .init(rebasing: sealed[headerSize...]))
            }
            filled = length
        }
    }

    /// Opens a whole stream in memory.
    package static func open(_ sealed: [UInt8], key: SecretKey, context: Context) throws -> [UInt8] {
        guard let length = plainLength(forSealed: sealed.count) else { throw CryptoError.notAuthentic }
        let stream = try SealedStream(header: Array(sealed[..<headerSize]), key: key, context: context)
        var plain = [UInt8](repeating: 0, count: length + 1)
        try plain.withUnsafeMutableBytes { plain in
            try sealed[headerSize...].withUnsafeBytes { chunks in
                _ = try ChunkCipher(stream).open(chunks, from: 0, isEnd: true, into: plain)
            }
        }
        plain.removeLast()  // The spare byte gave an empty stream an address to be opened into.
        return plain
    }
}
