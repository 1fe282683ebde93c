import COpenSSL

/// AES-256 in CBC mode with PKCS #7 padding. It authenticates nothing, and is only for reading what other programs
/// wrote.
package enum AESCBC {
    package static let blockSize = 16

    /// Nil if a size or the padding is wrong. About one wrong key in 256 gives noise instead.
    package static func decrypt(_ ciphertext: [UInt8], iv: [UInt8], under key: SecretKey) -> [UInt8]? {
        guard iv.count == blockSize, let count = Int32(exactly: ciphertext.count) else { return nil }
        let state = EVP_CIPHER_CTX_new()
        defer { EVP_CIPHER_CTX_free(state) }
        let isReady = key.bytes.withBytes { key in
            state != nil && EVP_DecryptInit_ex2(state, EVP_aes_256_cbc(), key.start, iv, nil) == 1
        }
        require(isReady, "AES-CBC")
        var (body, bodyCount) = ([UInt8](repeating: 0, count: ciphertext.count + blockSize), Int32(0))
        var (last, lastCount) = ([UInt8](repeating: 0, count: blockSize), Int32(0))
        defer {
            body.wipe()
            last.wipe()
        }
        guard EVP_DecryptUpdate(state, &body, &bodyCount, ciphertext, count) == 1,
            EVP_DecryptFinal_ex(state, &last, &lastCount) == 1
        else { return nil }
        return Array(body[..<Int(bodyCount)]) + last[..<Int(lastCount)]
    }
}
