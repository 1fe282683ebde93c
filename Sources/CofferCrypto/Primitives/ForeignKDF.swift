import CArgon2
import COpenSSL
import CSodium

/// A way from a password to a key that another program's file asks for. No value of this type passes the ceilings, each
/// of which is the most that one of the apps lets its user choose, or more.
package struct ForeignKDF: Sendable {
    package enum Failure: Error {
        /// No program could have used these parameters.
        case malformed
        /// They ask for more memory or time than the ceilings allow.
        case tooCostly
    }

    private enum Function {
        case pbkdf2(HashFunction, iterations: Int)
        case scrypt(workFactor: Int, r: Int, p: Int)
        case argon2id(kibibytes: Int, passes: Int, lanes: Int)
    }

    private static let mostIterations = 10_000_000
    private static let mostKibibytes = 1 << 20
    /// Memory times passes.
    private static let mostWork = 10 << 20
    private static let mostLanes = 16
    private static let longestSalt = 1024

    private let function: Function
    private let salt: [UInt8]

    private init(_ function: Function, salt: [UInt8]) throws(Failure) {
        guard (1...Self.longestSalt).contains(salt.count) else { throw .malformed }
        (self.function, self.salt) = (function, salt)
    }

    /// PBKDF2 with HMAC (RFC 8018).
    package static func pbkdf2(_ hash: HashFunction, iterations: Int, salt: [UInt8]) throws(Failure) -> Self {
        guard iterations >= 1 else { throw .malformed }
        guard iterations <= mostIterations else { throw .tooCostly }
        return try Self(.pbkdf2(hash, iterations: iterations), salt: salt)
    }

    /// scrypt (RFC 7914).
    package static func scrypt(n: Int, r: Int, p: Int, salt: [UInt8]) throws(Failure) -> Self {
        guard n > 1, n.nonzeroBitCount == 1, r >= 1, p >= 1 else { throw .malformed }
        guard r <= 64, p <= mostLanes, n <= mostKibibytes * 8 / r / p else { throw .tooCostly }
        return try Self(.scrypt(workFactor: n.trailingZeroBitCount, r: r, p: p), salt: salt)
    }

    /// Argon2id, version 1.3 (RFC 9106).
    package static func argon2id(kibibytes: Int, passes: Int, lanes: Int, salt: [UInt8]) throws(Failure) -> Self {
        guard passes >= 1, lanes >= 1, kibibytes >= 8 * min(lanes, mostLanes), salt.count >= 8 else { throw .malformed }
        guard kibibytes <= mostKibibytes, passes <= mostWork / kibibytes, lanes <= mostLanes else { throw .tooCostly }
        return try Self(.argon2id(kibibytes: kibibytes, passes: passes, lanes: lanes), salt: salt)
    }

    package func key(from password: SecretBytes) throws(CryptoError) -> SecretKey {
        switch function {
        case .scrypt(let workFactor, let r, let p):
            try Scrypt.stretch(password, salt: salt, workFactor: workFactor, r: UInt32(r), p: UInt32(p))
        case .pbkdf2(let hash, let iterations):
            try derive(from: password) { text, count, key in
                PKCS5_PBKDF2_HMAC(
                    text, Int32(clamping: count), salt, Int32(salt.count), Int32(iterations),
                    EVP_get_digestbyname(hash.rawValue), Int32(SecretKey.size), key) == 1
            }
        case .argon2id(let kibibytes, let passes, lanes: 1) where salt.count == Argon2id.saltSize:
            // libsodium is the faster, but has only one lane and one size of salt.
            try derive(from: password) { text, count, key in
                crypto_pwhash(
                    key, UInt64(SecretKey.size), text, UInt64(count), salt, UInt64(passes), kibibytes << 10,
                    crypto_pwhash_ALG_ARGON2ID13) == 0
            }
        case .argon2id(let kibibytes, let passes, let lanes):
            try derive(from: password) { text, count, key in
                argon2id_hash_raw(
                    UInt32(passes), UInt32(kibibytes), UInt32(lanes), text, count, salt, salt.count, key, SecretKey.size
                ) == ARGON2_OK.rawValue
            }
        }
    }

    /// With checked parameters, a call can fail only for want of memory.
    private func derive(
        from password: SecretBytes, by call: (UnsafePointer<CChar>, Int, UnsafeMutablePointer<UInt8>) -> Bool
    ) throws(CryptoError) -> SecretKey {
        Sodium.start()
        return try SecretKey { (output) throws(CryptoError) in
            let isDone = password.withBytes { password in
                call(
                    UnsafeRawPointer(password.start).assumingMemoryBound(to: CChar.self), password.count,
                    UnsafeMutablePointer(mutating: UnsafeRawBufferPointer(output).start))
            }
            guard isDone else { throw .outOfMemory }
        }
    }
}
