import COpenSSL

/// AES-256-GCM under one key, for one thread. OpenSSL wipes its copy of the key on release.
package final class AESGCM {
    package static let nonceSize = 12
    package static let tagSize = 16
    // Fetched once and never changed; OpenSSL lets threads share it.
    nonisolated(unsafe) private static let algorithm = EVP_CIPHER_fetch(nil, "AES-256-GCM", nil)
    private let state = EVP_CIPHER_CTX_new()

    package init(key: SecretKey) {
        let status = key.bytes.withBytes { EVP_CipherInit_ex2(state, Self.algorithm, $0.start, nil, 1, nil) }
        require(status == 1, "AES-GCM")
    }

    deinit { EVP_CIPHER_CTX_free(state) }

    /// Writes `plain.count` bytes to `output`, and `tagSize` bytes to `tag`.
    package func seal(
        _ plain: UnsafeRawBufferPointer, nonce: UnsafeRawPointer, into output: UnsafeMutableRawPointer,
        tag: UnsafeMutableRawPointer
    ) {
        transform(plain, nonce: nonce, into: output, sealing: true)
        require(finish(output) && control(EVP_CTRL_GCM_GET_TAG, tag), "AES-GCM")
    }

    /// Writes `sealed.count` bytes to `output`. If they are not authentic, it leaves zeros there.
    package func open(
        _ sealed: UnsafeRawBufferPointer, nonce: UnsafeRawPointer, tag: UnsafeRawPointer,
        associated: [UInt8] = [], into output: UnsafeMutableRawPointer
    ) throws(CryptoError) {
        transform(sealed, nonce: nonce, associated: associated, into: output, sealing: false)
        guard control(EVP_CTRL_GCM_SET_TAG, UnsafeMutableRawPointer(mutating: tag)), finish(output) else {
            output.initializeMemory(as: UInt8.self, repeating: 0, count: sealed.count)
            throw .notAuthentic
        }
    }

    private func transform(
        _ input: UnsafeRawBufferPointer, nonce: UnsafeRawPointer, associated: [UInt8] = [],
        into output: UnsafeMutableRawPointer, sealing: Bool
    ) {
        var written: Int32 = 0
        let nonce = nonce.assumingMemoryBound(to: UInt8.self)
        let output = output.assumingMemoryBound(to: UInt8.self)
        require(EVP_CipherInit_ex2(state, nil, nil, nonce, sealing ? 1 : 0, nil) == 1, "AES-GCM")
        if !associated.isEmpty {
            require(EVP_CipherUpdate(state, nil, &written, associated, Int32(associated.count)) == 1, "AES-GCM")
        }
        require(EVP_CipherUpdate(state, output, &written, input.start, Int32(input.count)) == 1, "AES-GCM")
    }

    private func finish(_ output: UnsafeMutableRawPointer) -> Bool {
        var written: Int32 = 0
        return EVP_CipherFinal_ex(state, output.assumingMemoryBound(to: UInt8.self), &written) == 1
    }

    private func control(_ request: Int32, _ tag: UnsafeMutableRawPointer) -> Bool {
        EVP_CIPHER_CTX_ctrl(state, request, Int32(Self.tagSize), tag) == 1
    }
}
