/// The secret half of an age X25519 key.
package struct AgeIdentity: Sendable {
    package let recipient: AgeRecipient
    private let secret: SecretKey

    package init(_ secret: SecretKey) { (self.secret, recipient) = (secret, AgeRecipient(of: secret)) }

    /// Nil unless the text is an `AGE-SECRET-KEY-1…` key.
    package init?(parsing text: ArraySlice<UInt8>) {
        guard let bytes = Bech32.decode(text, prefix: "AGE-SECRET-KEY-"), let secret = SecretKey(bytes) else {
            return nil
        }
        self.init(secret)
    }

    /// Nil if the stanza is for someone else.
    func unwrap(_ stanza: AgeHeader.Stanza) throws(AgeError) -> AgeFileKey? {
        guard stanza.type == AgeRecipient.stanzaType else { return nil }
        let share = try stanza.value(size: AgeRecipient.size, argumentCount: 2)
        guard let shared = try? X25519.agree(secret, with: share) else { throw .damagedHeader }
        return AgeFileKey(unwrapping: stanza.body, under: recipient.wrappingKey(from: shared, share: share))
    }
}
