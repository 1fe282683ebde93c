import CofferCrypto
import CofferStore

/// What this device knows of a space, outside the index: who it is, and which segments it must have.
struct DeviceRecord: Equatable {
    var identity = DeviceIdentity.random()
    /// A digest of the machine and the folder. If it no longer fits, this is a copy, and so a new device.
    var place: [UInt8]
    /// Every segment that is held and not replaced, the heads among them. If one goes, it is damaged.
    var held: Set<Segment.ID> = []
    /// Lost segments that the user has chosen to go on without.
    var givenUp: Set<Segment.ID> = []
    /// The heads that pairing named, until they arrive.
    var expected: Set<Segment.ID> = []
    /// Names and seals the audit log, which so outlasts a rotation and a move of the folder.
    var auditKey = SecretKey.random()

    static func file(for keys: SpaceKeys, in vault: Vault) -> LocalFile {
        LocalFile("device record", under: keys.root, in: vault)
    }

    /// The device number is left out, since it can change from one boot or mount to the next.
    static func place(of vault: Vault) throws -> [UInt8] {
        let inode = try vault.disk.status(of: vault.root)?.identity.inode ?? 0
        return SHA256.hash(vault.surroundings.machineID() + ByteWriter.encode { $0.int64(Int(bitPattern: inode)) })
    }

    func write(for keys: SpaceKeys, in vault: Vault) throws {
        let file = Self.file(for: keys, in: vault)
        try file.write(
            file.seal { writer in
                writer.key(identity.secret)
                writer.raw(place)
                for ids in [held, givenUp, expected] { writer.ids(ids) }
                writer.key(auditKey)
            })
    }
}

extension DeviceRecord {
    init(from reader: inout ByteReader) throws {
        self.init(
            identity: DeviceIdentity(secret: try reader.key()), place: Array(try reader.raw(SHA256.size)),
            held: try reader.ids(), givenUp: try reader.ids(), expected: try reader.ids(), auditKey: try reader.key())
    }
}
