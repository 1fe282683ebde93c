/// Writes an age file as a stream, holding one chunk at a time.
package final class AgeWriter {
    /// Who can open the file. The format forbids a password beside anything else.
    package enum Audience: Sendable {
        case password(AgePassword)
        case recipients([AgeRecipient])
    }

    private let payload: AgePayload
    private let output: ([UInt8]) throws -> Void
    private var pending: [UInt8] = []
    private var index = 0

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

    package func append(_ bytes: UnsafeRawBufferPointer) throws {
        var rest = bytes[...]
        while !rest.isEmpty {
            // A full chunk waits for more bytes, since it may be the last.
            if pending.count == AgePayload.chunkSize { try emit(isLast: false) }
            let part = rest.prefix(AgePayload.chunkSize - pending.count)
            pending.append(contentsOf: UnsafeRawBufferPointer(rebasing: part))
            rest = rest.dropFirst(part.count)
        }
    }

    /// Writes the last chunk. Without it no reader takes the file, and nothing may be appended after it.
    package func finish() throws { try emit(isLast: true) }

    private func emit(isLast: Bool) throws {
        let sealed = payload.seal(pending, at: index, isLast: isLast)
        index += 1
        pending.removeAll(keepingCapacity: true)
        try output(sealed)
    }
}
