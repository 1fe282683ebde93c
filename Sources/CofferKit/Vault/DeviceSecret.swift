import CofferCrypto
import CofferPlatform
import CofferStore

/// The random secret that every slot depends on. `device.key` holds it, or says where it is.
struct DeviceSecret: Sendable {
    enum Home: Sendable, Equatable {
        case file
        case keyring(id: [UInt8])
        case tpm(address: String, index: UInt32, auth: SecretKey)
    }

    static let fileName = "device.key"
    private static let checkSize = 16

    let key: SecretKey
    var home = Home.file

    static func random() -> DeviceSecret { DeviceSecret(key: .random()) }

    /// Nil if the file is absent or damaged. A keyring or a TPM that does not give the secret throws `PlatformError`.
    static func read(from vault: Vault) throws -> DeviceSecret? {
        guard var bytes = try contents(in: vault) else { return nil }
        defer { bytes.wipe() }
        guard let home = home(in: bytes) else { return nil }
        guard home == .file else { return try fetch(from: home) }
        let secret = SecretKey(copying: bytes.prefix(SecretKey.size)).map { DeviceSecret(key: $0) }
        return secret?.check[...] == bytes.dropFirst(SecretKey.size) ? secret : nil
    }

    /// Asks no keyring or TPM.
    static func home(in vault: Vault) throws -> Home? {
        var bytes = try contents(in: vault) ?? []
        defer { bytes.wipe() }
        return home(in: bytes)
    }

    /// Nil for a file.
    static func fetch(from home: Home) throws -> DeviceSecret? {
        switch home {
        case .file: nil
        case .keyring(let id): DeviceSecret(key: try Keyring(id: id).secret(), home: home)
        case .tpm(let address, let index, let auth):
            DeviceSecret(key: try TPM(address: address).secret(at: index, auth: auth), home: home)
        }
    }

    /// Takes the place of the secret that its home has, in one step. The caller holds the lock.
    func swapIn(to vault: Vault) throws {
        switch home {
        case .file: try write(to: vault)
        case .keyring(let id): try Keyring(id: id).store(key)
        case .tpm(let address, let index, let auth): try TPM(address: address).replace(at: index, auth: auth, with: key)
        }
    }

    /// Replaces `device.key`, and then writes over the blocks of the old one, for what that is worth on this disk.
    func write(to vault: Vault) throws {
        var bytes = encoded
        defer { bytes.wipe() }
        let path = vault.root / Self.fileName
        let old = try? Disk.real.openToUpdate(path)
        try StagedFile.write(bytes, to: path, replacing: true, on: vault.disk)
        // Another name for the old file belongs to a copy of the vault.
        guard let old, let status = try? old.status(), status.links == 0 else { return }
        try? old.write(Random.bytes(min(status.size, 4096)), at: 0)
        try? old.flush()
    }

    private static func contents(in vault: Vault) throws -> [UInt8]? {
        try ignoringDamage { try vault.disk.contents(of: vault.root / fileName, limit: 4096) }
    }

    /// Only a secret with its check has 48 bytes.
    private static func home(in bytes: [UInt8]) -> Home? {
        guard bytes.count != SecretKey.size + checkSize else { return .file }
        let pointer = Array(bytes.dropLast(checkSize))
        guard bytes == pointer + SHA256.hash(pointer).prefix(checkSize) else { return nil }
        return try? ByteReader.decode(pointer) { reader in
            switch try reader.byte() {
            case 1: return .keyring(id: Array(try reader.raw(16)))
            case 2:
                guard let index = UInt32(exactly: try reader.number()) else { throw MalformedData() }
                return .tpm(address: try reader.text(), index: index, auth: try reader.key())
            default: throw MalformedData()
            }
        }
    }

    private var encoded: [UInt8] {
        let pointer: [UInt8]
        switch home {
        case .file: return key.bytes.withBytes { Array($0) + check }
        case .keyring(let id): pointer = [1] + id
        case .tpm(let address, let index, let auth):
            pointer = ByteWriter.encode { writer in
                writer.byte(2)
                writer.number(Int(index))
                writer.text(address)
                writer.key(auth)
            }
        }
        return pointer + SHA256.hash(pointer).prefix(Self.checkSize)
    }

    /// Tells a damaged file from a wrong passphrase.
    private var check: [UInt8] {
        Array(HMAC.tag(for: Context("device check").bytes, under: key).prefix(Self.checkSize))
    }
}
