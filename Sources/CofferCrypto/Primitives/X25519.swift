import CSodium

/// Diffie-Hellman on Curve25519 (RFC 7748). Any 32 bytes are a secret key.
package enum X25519 {
    package static let publicKeySize = 32

    package static func publicKey(of secret: SecretKey) -> [UInt8] {
        Sodium.start()
        var key = [UInt8](repeating: 0, count: publicKeySize)
        require(secret.bytes.withBytes { crypto_scalarmult_curve25519_base(&key, $0.start) } == 0, "X25519")
        return key
    }

    /// The shared secret, which has to pass a key derivation before use. A public key of the wrong length is
    /// refused, and so is one of low order, whose result anyone would know.
    package static func agree(_ secret: SecretKey, with publicKey: [UInt8]) throws(CryptoError) -> SecretKey {
        guard publicKey.count == publicKeySize else { throw .notAuthentic }
        Sodium.start()
        return try SecretKey { (output) throws(CryptoError) in
            guard let shared = output.baseAddress?.assumingMemoryBound(to: UInt8.self),
                secret.bytes.withBytes({ crypto_scalarmult_curve25519(shared, $0.start, publicKey) }) == 0
            else { throw .notAuthentic }
        }
    }
}
