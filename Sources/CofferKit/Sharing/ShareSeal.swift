import CofferCrypto

/// Who can open a share: whoever knows a password, or the holders of some age keys.
public struct ShareSeal: Sendable {
    /// The fewest characters that a password can have.
    public static let shortestPassword = 10

    let audience: AgeWriter.Audience

    /// Takes one line of UTF-8. It is not normalised, so that `age` takes the same bytes.
    public init(password: [UInt8]) throws {
        guard String(decoding: password, as: UTF8.self).count >= Self.shortestPassword else {
            throw CofferError(
                .invalid,
                "the password needs \(Self.shortestPassword) characters or more, since whoever gets the file can guess "
                    + "without limit. Four or five random words are good.")
        }
        guard !password.contains(where: { $0 < 0x20 && $0 != 0x09 }) else {
            throw CofferError(
                .invalid, "the password must be one line with no control character, so that it can be typed.")
        }
        audience = .password(AgePassword(password))
    }

    /// Takes age X25519 recipients, each spelled `age1…`.
    public init(recipients: [String]) throws {
        let keys = try recipients.enumerated().map { position, text in
            if let recipient = AgeRecipient(text) { return recipient }
            // What is not a public key may be a secret one, and is not repeated.
            let name = text.hasPrefix("age1") ? "\"\(text.prefix(70))\"" : "recipient \(position + 1)"
            throw CofferError(
                .invalid, "\(name) is not an age X25519 recipient. `age-keygen -y KEYFILE` prints one, as age1….")
        }.withoutRepeats()
        guard (1...AgeHeader.mostStanzas).contains(keys.count) else {
            throw CofferError(.invalid, "a share takes 1 to \(AgeHeader.mostStanzas) recipients, not \(keys.count).")
        }
        audience = .recipients(keys)
    }
}
