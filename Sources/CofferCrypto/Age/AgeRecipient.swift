/// The public half of an age X25519 key.
package struct AgeRecipient: Sendable, Hashable {
    static let stanzaType = "X25519"
    static let size = 32

    private let publicKey: [UInt8]

    /// Nil unless the text is an `age1…` key that something can be sealed to.
    package init?(_ text: String) {
        guard let key = Bech32.decode(Array(text.utf8)[...], prefix: "age"), key.count == Self.size else { return nil }
        publicKey = key.withBytes { Array($0) }
        // A point of low order would give a shared secret that anyone knows.
        guard (try? X25519.agree(.random(), with: publicKey)) != nil else { return nil }
    }

    init(of secret: SecretKey) { publicKey = X25519.publicKey(of: secret) }

    /// As `age1…`.
    package var text: String { Bech32.encode(publicKey, prefix: "age") }

    func wrap(_ fileKey: AgeFileKey) throws -> AgeHeader.Stanza {
        let ephemeral = SecretKey.random()
        let share = X25519.publicKey(of: ephemeral)
        let key = wrappingKey(from: try X25519.agree(ephemeral, with: publicKey), share: share)
        return AgeHeader.Stanza(type: Self.stanzaType, value: share, body: fileKey.wrapped(under: key))
    }

    func wrappingKey(from shared: SecretKey, share: [UInt8]) -> SecretKey {
        let label = Array("age-encryption.org/v1/X25519".utf8)
        return SecretKey { HKDF.derive(from: shared.bytes, salt: share + publicKey, info: label, into: $0) }
    }
}
