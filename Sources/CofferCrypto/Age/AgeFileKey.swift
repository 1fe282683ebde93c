/// The random key of one age file, which each stanza wraps, and from which the other keys come.
struct AgeFileKey {
    static let wrappedSize = 32
    /// A wrapping key is used once, so its nonce can be fixed.
    private static let nonce = [UInt8](repeating: 0, count: 12)

    private let bytes: SecretBytes

    init() { bytes = SecretBytes(count: 16, filling: Random.fill) }

    /// Nil if it was wrapped under another key.
    init?(unwrapping body: [UInt8], under key: SecretKey) {
        guard var plain = try? ChaChaPoly.open(body, key: key, nonce: Self.nonce) else { return nil }
        defer { plain.wipe() }
        bytes = SecretBytes(copying: plain)
    }

    func wrapped(under key: SecretKey) -> [UInt8] {
        var plain = bytes.withBytes { Array($0) }
        defer { plain.wipe() }
        return ChaChaPoly.seal(plain, key: key, nonce: Self.nonce)
    }

    func derived(salt: [UInt8], for label: String) -> SecretKey {
        SecretKey { HKDF.derive(from: bytes, salt: salt, info: Array(label.utf8), into: $0) }
    }
}
