import CofferCrypto
import CofferStore

/// What a passphrase opens. Its local key opens the record that holds the phrase.
struct Slot {
    let localKey: SecretKey
    var isDuress = false

    /// The slot that a passphrase has, once it has been stretched at one cost.
    static func file(for stretched: SecretKey, under secret: DeviceSecret, in vault: Vault) -> LocalFile {
        LocalFile("slot", under: HMAC.bind(stretched, under: secret.key), in: vault)
    }

    /// The second slot of a space that has no duress passphrase.
    static func filler() -> (name: ObjectName, sealed: [UInt8]) { (.random(), Random.bytes(Padding.smallest)) }

    func encode(to writer: inout ByteWriter) {
        writer.key(localKey)
        writer.byte(isDuress ? 1 : 0)
    }

    func phraseRecord(in vault: Vault) -> LocalFile {
        LocalFile("phrase record", under: localKey, in: vault)
    }

    /// Nil if the record is absent or damaged.
    func phrase(in vault: Vault) throws -> RecoveryPhrase? {
        try phraseRecord(in: vault).read { reader in
            RecoveryPhrase(entropy: SecretBytes(copying: try reader.raw(RecoveryPhrase.entropySize)))
        }.value
    }
}

extension Slot {
    init(from reader: inout ByteReader) throws {
        self.init(localKey: try reader.key(), isDuress: try reader.flag())
    }
}
