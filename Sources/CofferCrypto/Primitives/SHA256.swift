import COpenSSL

/// SHA-256, over bytes that may arrive in parts.
package struct SHA256: ~Copyable {
    package static let size = 32
    // Fetched once and never changed; OpenSSL lets threads share it.
    nonisolated(unsafe) private static let algorithm = EVP_MD_fetch(nil, "SHA256", nil)
    private let state = EVP_MD_CTX_new()

    package init() {
        require(state != nil && EVP_DigestInit_ex2(state, Self.algorithm, nil) == 1, "SHA-256")
    }

    deinit { EVP_MD_CTX_free(state) }

    package mutating func update(_ bytes: UnsafeRawBufferPointer) {
        require(EVP_DigestUpdate(state, bytes.start, bytes.count) == 1, "SHA-256")
    }

    package mutating func update(_ bytes: [UInt8]) {
        require(EVP_DigestUpdate(state, bytes, bytes.count) == 1, "SHA-256")
    }

    package consuming func finish() -> [UInt8] {
        var digest = [UInt8](repeating: 0, count: Self.size)
        require(EVP_DigestFinal_ex(state, &digest, nil) == 1, "SHA-256")
        return digest
    }

    package static func hash(_ bytes: [UInt8]) -> [UInt8] {
        var hash = SHA256()
        hash.update(bytes)
        return hash.finish()
    }
}
