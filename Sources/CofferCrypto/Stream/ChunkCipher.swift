/// Seals and opens runs of one stream's chunks, on one thread.
///
/// A run begins at chunk number `first`, and has whole chunks only unless it is the end of the stream.
package struct ChunkCipher {
    private let cipher: AESGCM

    package init(_ stream: SealedStream) {
        cipher = AESGCM(key: stream.key)
    }

    /// Returns the part of `output` that it filled.
    package func seal(
        _ plain: UnsafeRawBufferPointer, from first: Int, isEnd: Bool, into output: UnsafeMutableRawBufferPointer
    ) -> UnsafeRawBufferPointer {
        let count = SealedStream.chunkCount(forPlain: plain.count)
        let length = plain.count + count * AESGCM.tagSize
        precondition(isEnd || plain.count == count * SealedStream.chunkSize)
        guard let start = output.baseAddress, output.count >= length else { preconditionFailure("short buffer") }
        for index in 0..<count {
            let chunk = plain[(index * SealedStream.chunkSize)...].prefix(SealedStream.chunkSize)
            let target = start + index * SealedStream.sealedChunkSize
            withNonce(chunk: first + index, isLast: isEnd && index == count - 1) {
                cipher.seal(.init(rebasing: chunk), nonce: $0, into: target, tag: target + chunk.count)
            }
        }
        return UnsafeRawBufferPointer(start: start, count: length)
    }

    /// Returns the part of `output` that it filled, once every chunk of the run is verified.
    package func open(
        _ sealed: UnsafeRawBufferPointer, from first: Int, isEnd: Bool, into output: UnsafeMutableRawBufferPointer
    ) throws -> UnsafeRawBufferPointer {
        guard let length = SealedStream.plainLength(forSealed: SealedStream.headerSize + sealed.count) else {
            throw CryptoError.notAuthentic
        }
        guard let start = output.baseAddress, output.count >= length else { preconditionFailure("short buffer") }
        let count = SealedStream.chunkCount(forPlain: length)
        for index in 0..<count {
            let source = sealed.start + index * SealedStream.sealedChunkSize
            let size = min(SealedStream.chunkSize, length - index * SealedStream.chunkSize)
            try withNonce(chunk: first + index, isLast: isEnd && index == count - 1) {
                try cipher.open(
                    .init(start: source, count: size), nonce: $0, tag: source + size,
                    into: start + index * SealedStream.chunkSize)
            }
        }
        return UnsafeRawBufferPointer(start: start, count: length)
    }

    /// The nonce is the chunk's number in 11 bytes, then the flag. Its key seals no other stream.
    private func withNonce(chunk: Int, isLast: Bool, _ body: (UnsafeRawPointer) throws -> Void) rethrows {
        let low = UInt64(chunk) << 8 | (isLast ? 1 : 0)
        var words = (UInt64(0), low.bigEndian)
        try withUnsafePointer(to: &words) { try body(UnsafeRawPointer($0) + 4) }
    }
}
