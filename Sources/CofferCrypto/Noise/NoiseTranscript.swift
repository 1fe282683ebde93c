/// What Noise calls the symmetric state: the hash of everything said, and the keys mixed from every secret so far.
struct NoiseTranscript {
    private(set) var hash: [UInt8]
    /// Nil until a secret is mixed in. Before that, the chaining key is `seed`.
    private var chainingKey: SecretKey?
    private let seed: [UInt8]
    private var cipher: NoiseCipher?

    init(protocolName: String) {
        let name = Array(protocolName.utf8)
        seed = name.count > SHA256.size ? SHA256.hash(name) : name + repeatElement(0, count: SHA256.size - name.count)
        hash = seed
    }

    mutating func mixHash(_ bytes: [UInt8]) { hash = SHA256.hash(hash + bytes) }

    mutating func mixKey(_ material: SecretBytes) {
        let keys = derive(2, from: material)
        (chainingKey, cipher) = (keys[0], NoiseCipher(key: keys[1]))
    }

    mutating func mixKeyAndHash(_ material: SecretBytes) {
        let keys = derive(3, from: material)
        (chainingKey, cipher) = (keys[0], NoiseCipher(key: keys[2]))
        var mixed = SHA256()
        mixed.update(hash)
        keys[1].bytes.withBytes { mixed.update($0) }
        hash = mixed.finish()
    }

    /// Both patterns have a key before their first payload, so nothing but an ephemeral key ever goes in the clear.
    mutating func seal(_ plain: [UInt8]) throws(NoiseMisuse) -> [UInt8] {
        guard let sealed = try cipher?.seal(plain, associated: hash) else { throw .missingKey }
        mixHash(sealed)
        return sealed
    }

    mutating func open(_ sealed: [UInt8]) throws(CryptoError) -> [UInt8] {
        guard let plain = try cipher?.open(sealed, associated: hash) else { throw .notAuthentic }
        mixHash(sealed)
        return plain
    }

    func split() -> (initiator: NoiseCipher, responder: NoiseCipher) {
        let keys = derive(2, from: SecretBytes(copying: []))
        return (NoiseCipher(key: keys[0]), NoiseCipher(key: keys[1]))
    }

    private func derive(_ count: Int, from material: SecretBytes) -> [SecretKey] {
        var salt = chainingKey?.bytes.withBytes { Array($0) } ?? seed
        var output = [UInt8](repeating: 0, count: count * SecretKey.size)
        defer {
            salt.wipe()
            output.wipe()
        }
        output.withUnsafeMutableBytes { HKDF.derive(from: material, salt: salt, info: [], into: $0) }
        return (0..<count).map { index in
            SecretKey { $0.copyBytes(from: output[(index * SecretKey.size)...].prefix(SecretKey.size)) }
        }
    }
}
