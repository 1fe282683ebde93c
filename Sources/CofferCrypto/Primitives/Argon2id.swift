import CSodium

/// Argon2id (RFC 9106) with one lane, at a cost that has been checked against a floor and a ceiling.
package struct Argon2id: Sendable, Hashable {
    package static let saltSize = 16
    package static let allowedMebibytes = 64...4096
    package static let allowedPasses = 2...16
    package static let standard = Argon2id(checked: (256, 3))
    /// A phone's browser must manage it.
    package static let forLinks = Argon2id(checked: (64, 3))

    package let mebibytes: Int
    package let passes: Int

    package init?(mebibytes: Int, passes: Int) {
        guard Self.allowedMebibytes.contains(mebibytes), Self.allowedPasses.contains(passes) else { return nil }
        self.init(checked: (mebibytes, passes))
    }

    private init(checked cost: (Int, Int)) {
        (mebibytes, passes) = cost
    }

    package func stretch(_ passphrase: SecretBytes, salt: [UInt8]) throws(CryptoError) -> SecretKey {
        precondition(salt.count == Self.saltSize)
        Sodium.start()
        return try SecretKey { (output) throws(CryptoError) in
            let status = passphrase.withBytes { passphrase in
                crypto_pwhash(
                    UnsafeMutablePointer(mutating: UnsafeRawBufferPointer(output).start), UInt64(output.count),
                    UnsafeRawPointer(passphrase.start).assumingMemoryBound(to: CChar.self), UInt64(passphrase.count),
                    salt, UInt64(passes), mebibytes << 20, crypto_pwhash_ALG_ARGON2ID13)
            }
            guard status == 0 else { throw .outOfMemory }
        }
    }
}
