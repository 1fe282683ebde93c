import CSodium

/// ChaCha20-Poly1305 (RFC 8439), with the tag after the ciphertext.
package enum ChaChaPoly {
    package static func seal(_ plain: [UInt8], key: SecretKey, nonce: [UInt8], associated: [UInt8] = []) -> [UInt8] {
        precondition(nonce.count == 12)
        Sodium.start()
        var sealed = [UInt8](repeating: 0, count: plain.count + 16)
        let status = key.bytes.withBytes {
            crypto_aead_chacha20poly1305_ietf_encrypt(
                &sealed, nil, plain, UInt64(plain.count), associated, UInt64(associated.count), nil, nonce, $0.start)
        }
        require(status == 0, "ChaCha20-Poly1305")
        return sealed
    }

    package static func open(_ sealed: [UInt8], key: SecretKey, nonce: [UInt8], associated: [UInt8] = [])
        throws(CryptoError) -> [UInt8]
    {
        precondition(nonce.count == 12)
        guard sealed.count >= 16 else { throw .notAuthentic }
        Sodium.start()
        var plain = [UInt8](repeating: 0, count: sealed.count - 16)
        let status = key.bytes.withBytes {
            crypto_aead_chacha20poly1305_ietf_decrypt(
                &plain, nil, nil, sealed, UInt64(sealed.count), associated, UInt64(associated.count), nonce, $0.start)
        }
        guard status == 0 else { throw .notAuthentic }
        return plain
    }
}
