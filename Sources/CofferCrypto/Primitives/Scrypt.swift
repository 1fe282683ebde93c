import CSodium

/// scrypt (RFC 7914) with r = 8 and p = 1. It is here only because age files use it.
enum Scrypt {
    /// Takes 2^`workFactor` KiB of memory, which the caller bounds.
    static func stretch(_ password: SecretBytes, salt: [UInt8], workFactor: Int) throws(CryptoError) -> SecretKey {
        Sodium.start()
        return try SecretKey { (output) throws(CryptoError) in
            let status = password.withBytes { password in
                crypto_pwhash_scryptsalsa208sha256_ll(
                    password.start, password.count, salt, salt.count, 1 << UInt64(workFactor), 8, 1,
                    UnsafeMutablePointer(mutating: UnsafeRawBufferPointer(output).start), output.count)
            }
            guard status == 0 else { throw .outOfMemory }
        }
    }
}
