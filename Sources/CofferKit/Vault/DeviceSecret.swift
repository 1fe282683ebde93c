import CofferCrypto
import CofferStore

/// The random secret that every slot depends on, kept as a file in the vault folder.
struct DeviceSecret: Sendable {
    static let fileName = "device.key"
    private static let checkSize = 16

    let key: SecretKey

    static func random() -> DeviceSecret { DeviceSecret(key: .random()) }

    /// Nil if the file is absent or damaged.
    static func read(from vault: Vault) throws -> DeviceSecret? {
        let path = vault.root / fileName
        guard var bytes = try ignoringDamage({ try vault.disk.contents(of: path, limit: 64) }) else { return nil }
        defer { bytes.wipe() }
        let secret = SecretKey(copying: bytes.prefix(SecretKey.size)).map(DeviceSecret.init)
        return secret?.check[...] == bytes.dropFirst(SecretKey.size) ? secret : nil
    }

    func write(to vault: Vault) throws {
        var bytes = key.bytes.withBytes { Array($0) + check }
        defer { bytes.wipe() }
        try StagedFile.write(bytes, to: vault.root / Self.fileName, replacing: true, on: vault.disk)
    }

    /// Tells a damaged file from a wrong passphrase.
    private var check: [UInt8] {
        Array(HMAC.tag(for: Context("device check").bytes, under: key).prefix(Self.checkSize))
    }
}
