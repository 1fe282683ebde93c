import COpenSSL

/// The Feistel network that SLIP-39 puts a secret through before sharing it. It has no tag: a wrong passphrase gives
/// another secret.
struct ShareCipher {
    let set: ShareSet
    let passphrase: SecretBytes

    func encrypt(_ secret: SecretBytes) -> SecretBytes { run(secret, rounds: [0, 1, 2, 3]) }
    func decrypt(_ secret: SecretBytes) -> SecretBytes { run(secret, rounds: [3, 2, 1, 0]) }

    private func run(_ input: SecretBytes, rounds: [UInt8]) -> SecretBytes {
        let half = input.count / 2
        var (left, right) = input.withBytes { (SecretBytes(copying: $0[..<half]), SecretBytes(copying: $0[half...])) }
        for round in rounds { (left, right) = (right, masking(left, by: right, round: round)) }
        return right.withBytes { Self.joining($0, left) }
    }

    private func masking(_ half: SecretBytes, by other: SecretBytes, round: UInt8) -> SecretBytes {
        let identifier = [set.identifier >> 8, set.identifier].map(UInt8.init(truncatingIfNeeded:))
        let salt = Self.joining(set.isExtendable ? [] : Array("shamir".utf8) + identifier, other)
        return SecretBytes(count: half.count) { output in
            let status = Self.joining([round], passphrase).withBytes { password in
                salt.withBytes { salt in
                    PKCS5_PBKDF2_HMAC(
                        UnsafeRawPointer(password.start).assumingMemoryBound(to: CChar.self),
                        Int32(clamping: password.count), salt.start, Int32(clamping: salt.count),
                        2500 << set.exponent, EVP_sha256(), Int32(clamping: output.count),
                        output.baseAddress?.assumingMemoryBound(to: UInt8.self))
                }
            }
            require(status == 1, "PBKDF2")
            half.withBytes { half in for index in output.indices { output[index] ^= half[index] } }
        }
    }

    private static func joining(_ start: some Collection<UInt8>, _ end: SecretBytes) -> SecretBytes {
        SecretBytes(count: start.count + end.count) { joined in
            joined.copyBytes(from: start)
            end.withBytes { UnsafeMutableRawBufferPointer(rebasing: joined[start.count...]).copyMemory(from: $0) }
        }
    }
}
