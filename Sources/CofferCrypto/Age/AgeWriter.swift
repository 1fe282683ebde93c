/// Writes an age file as a stream, holding one chunk at a time.
package final class AgeWriter {
    /// Who can open the file. The format forbids a password beside anything else.
    package enum Audience: Sendable {
        case password(AgePassword)
        case recipients([AgeRecipient])
    }

    private let payload: AgePayload
    private let output: ([UInt8]) throws -> Void
    private var chunker = Chunker(size: AgePayload.chunkSize)

    /// Writes the header at once. The caller gives 1 to `AgeHeader.mostStanzas` recipients.
    package init(to audience: Audience, output: @escaping ([UInt8]) throws -> Void) throws {
        let (fileKey, nonce) = (AgeFileKey(), Random.bytes(AgePayload.nonceSize))
        let stanzas =
            switch audience {
            case .password(let password): [try password.wrap(fileKey)]
            case .recipients(let recipients): try recipients.map { try $0.wrap(fileKey) }
            }
        (payload, self.output) = (AgePayload(fileKey: fileKey, nonce: nonce), output)
        try output(AgeHeader(stanzas, fileKey: fileKey).bytes + nonce)
    }

    package func append(_ bytes: UnsafeRawBufferPointer) throws { try chunker.append(bytes, emit: emit) }

    /// Writes the last chunk. Without it no reader takes the file, and nothing may be appended after it.
    package func finish() throws { try chunker.finish(emit: emit) }

    private func emit(_ chunk: [UInt8], at index: Int, isLast: Bool) throws {
        try output(payload.seal(chunk, at: index, isLast: isLast))
    }
}
