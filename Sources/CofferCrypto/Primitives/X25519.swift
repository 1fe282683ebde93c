import CSodium

/// X25519 (RFC 7748).
package enum X25519 {
    package static func publicKey(of secret: SecretKey) -> [UInt8] {
        Sodium.start()
        var point = [UInt8](repeating: 0, count: 32)
        require(secret.bytes.withBytes { crypto_scalarmult_base(&point, $0.start) } == 0, "X25519")
        return point
    }

    /// Throws for a public key of the wrong size or of low order.
    package static func agree(_ secret: SecretKey, with publicKey: [UInt8]) throws(CryptoError) -> SecretKey {
        guard publicKey.count == 32 else { throw .notAuthentic }
        Sodium.start()
        return try SecretKey { (output) throws(CryptoError) in
            let shared = UnsafeMutablePointer(mutating: UnsafeRawBufferPointer(output).start)
            guard secret.bytes.withBytes({ crypto_scalarmult(shared, $0.start, publicKey) }) == 0 else {
                throw .notAuthentic
            }
        }
    }
}
