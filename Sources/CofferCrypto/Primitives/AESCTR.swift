import COpenSSL

/// AES-256 in counter mode. It authenticates nothing, and is only for reading what other programs wrote.
package enum AESCTR {
    package static let counterSize = 16

    /// Nil unless the message is a first counter block followed by the encrypted bytes.
    package static func decrypt(_ message: [UInt8], under key: SecretKey) -> [UInt8]? {
        guard message.count >= counterSize, let count = Int32(exactly: message.count - counterSize) else { return nil }
        let state = EVP_CIPHER_CTX_new()
        defer { EVP_CIPHER_CTX_free(state) }
        let isReady = key.bytes.withBytes { key in
            state != nil && EVP_DecryptInit_ex2(state, EVP_aes_256_ctr(), key.start, message, nil) == 1
        }
        var (plain, written) = ([UInt8](repeating: 0, count: Int(count)), Int32(0))
        let encrypted = Array(message.dropFirst(counterSize))
        require(isReady && EVP_DecryptUpdate(state, &plain, &written, encrypted, count) == 1, "AES-CTR")
        return plain
    }
}
