import CofferCrypto
import CofferStore

/// How this device syncs a space. It is sealed, and stays on the device.
struct SyncRecord: Equatable {
    /// A key that this device has left.
    struct OldKey: Equatable {
        let names: SecretKey
        /// A relay's account has it until a sync has moved that to the new key.
        let account: SecretKey
        /// Sealed under that key, it tells the devices that still have it to join again.
        let noticeName: ObjectName
        let notice: [UInt8]
        /// Its segments whose facts this device brought into the new key.
        var merged: Set<Segment.ID>
        var deletion = Deletion.none
    }

    /// Which of an old key's segments the user has agreed to delete from remotes.
    enum Deletion: UInt8 { case none, merged, all }

    var remotes: [Remote] = []
    /// The settings whose names begin with `device.`.
    var settings: [String: String] = [:]
    var pinnedFolders: [String] = []
    var oldKeys: [OldKey] = []
    /// When another device rotated this space's key, or 0.
    var rotatedAway = 0
    /// When `backup` last wrote a file, or 0.
    var lastBackupFile = 0

    var deviceName: String? { settings[Setting.deviceName.name] }
    var sizeCap: Int? { settings[Setting.sizeCap.name].flatMap(Setting.bytes) }

    static func file(for keys: SpaceKeys, in vault: Vault) -> LocalFile {
        LocalFile("sync record", under: keys.root, in: vault)
    }

    func write(for keys: SpaceKeys, in vault: Vault) throws {
        let file = Self.file(for: keys, in: vault)
        try file.write(
            file.seal { writer in
                writer.list(remotes) { $1.encode(to: &$0) }
                writer.list(settings.sorted { $0.key < $1.key }) { writer, pair in
                    writer.text(pair.key)
                    writer.text(pair.value)
                }
                writer.list(pinnedFolders) { $0.text($1) }
                writer.list(oldKeys) { writer, old in
                    writer.key(old.names)
                    writer.key(old.account)
                    writer.raw(old.noticeName.bytes)
                    writer.counted(old.notice)
                    writer.ids(old.merged)
                    writer.byte(old.deletion.rawValue)
                }
                writer.int64(rotatedAway)
                writer.int64(lastBackupFile)
            })
    }
}

extension SyncRecord {
    init(from reader: inout ByteReader) throws {
        remotes = try reader.list(Remote.init)
        settings = Dictionary(try reader.list { (try $0.text(), try $0.text()) }) { $1 }
        pinnedFolders = try reader.list { try $0.text() }
        oldKeys = try reader.list {
            OldKey(
                names: try $0.key(), account: try $0.key(), noticeName: try ObjectName(from: &$0),
                notice: try $0.counted(),
                merged: try $0.ids(), deletion: Deletion(rawValue: try $0.byte()) ?? .none)
        }
        (rotatedAway, lastBackupFile) = (try reader.int64(), try reader.int64())
    }
}

extension State {
    func syncRecord() throws -> SyncRecord {
        let reading = try SyncRecord.file(for: keys, in: storage.vault).read(SyncRecord.init)
        if case .damaged = reading {
            throw CofferError(
                .damaged, "this device's list of remotes is damaged. Run `coffer verify --repair`, and add them again.")
        }
        return reading.value ?? SyncRecord()
    }

    @discardableResult
    func updateSyncRecord<Result>(_ change: (inout SyncRecord) throws -> Result) throws -> Result {
        let old = try syncRecord()
        var new = old
        let result = try change(&new)
        if new != old { try new.write(for: keys, in: storage.vault) }
        return result
    }

    /// Does nothing if the remote has been removed since.
    func updateRecord(of remote: Remote, _ change: (inout Remote) -> Void) throws {
        try updateSyncRecord { record in
            if let position = record.remotes.firstIndex(where: { $0.id == remote.id }) {
                change(&record.remotes[position])
            }
        }
    }
}
