import CofferCrypto

/// What a user types to open a space. It cannot be printed or read back.
public struct Passphrase: Sendable, Equatable {
    let bytes: SecretBytes

    /// Text is taken in Unicode's composed form, so that it does not matter how a keyboard encodes accents.
    public init(_ text: String) {
        self.init(bytes: Array(text.utf8))
    }

    /// Takes UTF-8 as `init(_:)` does, and other bytes as they are.
    public init(bytes: [UInt8]) {
        var composed = bytes.composed
        defer { composed?.wipe() }
        self.bytes = SecretBytes(copying: composed ?? bytes)
    }

    package var byteCount: Int { bytes.count }

    func requireUsable() throws {
        guard bytes.count > 0 else { throw CofferError(.invalid, "the passphrase is empty. Choose a few words.") }
    }
}
