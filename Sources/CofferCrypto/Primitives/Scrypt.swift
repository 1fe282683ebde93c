import CSodium

/// scrypt (RFC 7914). It is here only because age and Aegis files use it.
enum Scrypt {
    /// Takes 2^`workFactor` × `r` × 128 bytes of memory, which the caller bounds.
    static func stretch(_ password: SecretBytes, salt: [UInt8], workFactor: Int, r: UInt32 = 8, p: UInt32 = 1)
        throws(CryptoError) -> SecretKey
    {
        Sodium.start()
        return try SecretKey { (output) throws(CryptoError) in
            let status = password.withBytes { password in
                crypto_pwhash_scryptsalsa208sha256_ll(
                    password.start, password.count, salt, salt.count, 1 << UInt64(workFactor), r, p,
                    UnsafeMutablePointer(mutating: UnsafeRawBufferPointer(output).start), output.count)
            }
            guard status == 0 else { throw .outOfMemory }
        }
    }
}
