import CofferCrypto
import CofferStore

/// A small sealed file that stays on this device. One secret yields both its name and its key.
struct LocalFile: Sendable {
    enum Reading<Value> {
        case found(Value)
        case absent
        case damaged

        var value: Value? { if case .found(let value) = self { value } else { nil } }
    }

    let name: ObjectName
    let path: FilePath
    private let key: SecretKey
    private let context: Context
    private let disk: Disk

    init(_ purpose: String, under secret: SecretKey, in vault: Vault) {
        self.init(purpose, under: secret, on: vault.disk, place: vault.localPath)
    }

    init(_ purpose: String, under secret: SecretKey, on disk: Disk, place: (ObjectName) -> FilePath) {
        name = ObjectName(derivedFrom: secret, for: Context("\(purpose) name"))
        key = secret.derived(for: Context("\(purpose) key"))
        context = Context(purpose, id: name.bytes)
        (path, self.disk) = (place(name), disk)
    }

    /// Its sealed bytes.
    func stored() throws -> [UInt8] { try disk.open(path).readToEnd(limit: SmallObject.largest) }

    func read<Value>(_ decode: (inout ByteReader) throws -> Value) throws -> Reading<Value> {
        guard try disk.status(of: path, followingLinks: false) != nil else { return .absent }
        let sealed = try ignoringDamage { try disk.contents(of: path, limit: SmallObject.largest) } ?? []
        return SmallObject.open(sealed, key: key, context: context, decode: decode).map(Reading.found) ?? .damaged
    }

    func isDamaged() throws -> Bool {
        guard let sealed = try disk.contents(of: path, limit: SmallObject.largest) else { return false }
        return (try? SealedStream.open(sealed, key: key, context: context)) == nil
    }

    func seal(_ encode: (inout ByteWriter) -> Void) -> [UInt8] {
        var plain = ByteWriter.encode(encode)
        defer { plain.wipe() }
        return SmallObject.seal(plain, key: key, context: context)
    }

    /// Replaces the file in one step. The caller holds the vault's lock.
    func write(_ sealed: [UInt8]) throws {
        try StagedFile.write(sealed, to: path, replacing: true, on: disk)
    }
}
