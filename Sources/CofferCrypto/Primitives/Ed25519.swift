import CSodium

/// Signatures by RFC 8032. Any 32 bytes are a secret key.
package struct Ed25519: Sendable {
    package static let publicKeySize = 32
    package static let signatureSize = 64

    package let publicKey: [UInt8]
    private let secret: SecretBytes

    package init(seed: SecretKey) {
        Sodium.start()
        var key = [UInt8](repeating: 0, count: Self.publicKeySize)
        secret = SecretBytes(count: 64) { output in
            let status = seed.bytes.withBytes {
                crypto_sign_ed25519_seed_keypair(
                    &key, UnsafeMutablePointer(mutating: UnsafeRawBufferPointer(output).start), $0.start)
            }
            require(status == 0, "Ed25519")
        }
        publicKey = key
    }

    package func sign(_ message: [UInt8]) -> [UInt8] {
        var signature = [UInt8](repeating: 0, count: Self.signatureSize)
        let status = secret.withBytes {
            crypto_sign_ed25519_detached(&signature, nil, message, UInt64(message.count), $0.start)
        }
        require(status == 0, "Ed25519")
        return signature
    }

    /// A key of low order signs nothing, and a signature has one spelling.
    package static func isValid(_ signature: [UInt8], of message: [UInt8], by publicKey: [UInt8]) -> Bool {
        Sodium.start()
        return signature.count == signatureSize && publicKey.count == publicKeySize
            && crypto_sign_ed25519_verify_detached(signature, message, UInt64(message.count), publicKey) == 0
    }
}
