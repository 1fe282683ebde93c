import Synchronization

/// Reads any range of an open age file, from any thread. No byte is released before its chunk is verified.
package final class AgeReader: Sendable {
    /// The size of the plaintext, which the last chunk has vouched for.
    package let size: Int

    private let source: AgeSource
    private let payload: AgePayload
    private let start: Int
    private let chunkCount: Int
    /// Small reads mostly fall in the chunk of the one before.
    private let latest = Mutex<(index: Int, plain: [UInt8])?>(nil)

    init(_ source: AgeSource, payloadAt offset: Int, fileKey: AgeFileKey) throws {
        start = offset + AgePayload.nonceSize
        let sealedSize = source.size - start
        chunkCount = (sealedSize - 1) / AgePayload.sealedChunkSize + 1
        size = sealedSize - chunkCount * AgePayload.tagSize
        // Only an empty file may end with an empty chunk.
        guard sealedSize == AgePayload.tagSize || sealedSize > 0 && size > (chunkCount - 1) * AgePayload.chunkSize
        else { throw AgeError.damagedPayload }
        self.source = source
        payload = AgePayload(fileKey: fileKey, nonce: try source.read(AgePayload.nonceSize, at: offset))
        _ = try chunk(at: chunkCount - 1)
    }

    /// Gives the part of the range that the file has, in order and a chunk at most at a time.
    package func read(_ range: Range<Int>, _ body: (UnsafeRawBufferPointer) throws -> Void) throws {
        var rest = range.clamped(to: 0..<size)
        while !rest.isEmpty {
            let (index, offset) = rest.lowerBound.quotientAndRemainder(dividingBy: AgePayload.chunkSize)
            try chunk(at: index).withUnsafeBytes { plain in
                let part = plain[offset...].prefix(rest.count)
                try body(UnsafeRawBufferPointer(rebasing: part))
                rest = rest.dropFirst(part.count)
            }
        }
    }

    private func chunk(at index: Int) throws -> [UInt8] {
        if let latest = latest.withLock({ $0 }), latest.index == index { return latest.plain }
        let sealed = try source.read(AgePayload.sealedChunkSize, at: start + index * AgePayload.sealedChunkSize)
        let plain = try payload.open(sealed, at: index, isLast: index == chunkCount - 1)
        guard plain.count == min(AgePayload.chunkSize, size - index * AgePayload.chunkSize) else {
            throw AgeError.damagedPayload
        }
        latest.withLock { $0 = (index, plain) }
        return plain
    }
}
