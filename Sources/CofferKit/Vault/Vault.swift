import CofferCrypto
import CofferPlatform
import CofferStore

/// One folder on one device, which holds spaces. A vault by itself reads and writes nothing: unlock a `Space`.
public struct Vault: Sendable {
    package let root: FilePath
    package let surroundings: Surroundings

    /// Refers to a folder, which need not exist yet.
    public init(at path: String) {
        self.init(at: FilePath(path))
    }

    package init(at root: FilePath, surroundings: Surroundings = Surroundings()) {
        (self.root, self.surroundings) = (root, surroundings)
    }

    /// The folder.
    public var path: String { root.description }

    var disk: Disk { surroundings.disk }
    var store: FolderStore { FolderStore(root: root, disk: disk) }
    var headerPath: FilePath { root / VaultHeader.fileName }

    func localPath(_ name: ObjectName) -> FilePath { root / "local" / name.description }

    /// Makes the vault and its first space, in a folder that is absent or empty.
    public func create(phrase: RecoveryPhrase, passphrase: Passphrase, cost: PassphraseCost = .standard) throws -> Space
    {
        try create(phrase: phrase, passphrase: passphrase, cost: cost) { try Storage.begin($0, in: self) }
    }

    /// `begin` writes the space's device record, and any segments that it starts with.
    func create(phrase: RecoveryPhrase, passphrase: Passphrase, cost: PassphraseCost, begin: (SpaceKeys) throws -> Void)
        throws -> Space
    {
        try withPublicErrors {
            try passphrase.requireUsable()
            try requireRoomForNewVault()
            try disk.makeFolder(root)
            let keys = SpaceKeys(phrase)
            try whileLocked {
                try requireRoomForNewVault()
                try disk.open(root).makePrivate()
                // Staged first and placed last, the header marks a vault as unfinished in between.
                let header = VaultHeader(cost: cost)
                let unfinished = headerPath.adding(suffix: StagedFile.suffix)
                try StagedFile.write(header.encoded, to: unfinished, replacing: true, on: disk)
                let secret = DeviceSecret.random()
                try secret.write(to: self)
                try begin(keys)
                try AuditLog.begin(for: keys, in: self)
                let stretched = try cost.function.stretch(passphrase.bytes, salt: header.salt)
                let slot = Slot.file(for: stretched, under: secret, in: self)
                try writeSlots(slot, leadingTo: phrase, replacing: SlotRecord(isFirst: true))
                try DropBox(vault: self).publishKey(of: keys)
                try Gate(vault: self).begin()
                try writeStockOfFiller()
                try disk.rename(unfinished, to: headerPath, replacing: false)
                try disk.flushFolder(root)
            }
            return Space(vault: self, keys: keys)
        }
    }

    /// Throws if `create` would have to write among files that are already there.
    package func requireRoomForNewVault() throws {
        let names = try disk.list(root).map(\.description)
        if names.contains(VaultHeader.fileName) {
            throw CofferError(.failed, "there is already a vault at \(root). Use `coffer unlock`, or another --vault.")
        }
        let unfinished = VaultHeader.fileName + StagedFile.suffix
        let others = names.filter { !["lost+found", unfinished + StagedFile.suffix].contains($0) }
        guard others.isEmpty || names.contains(unfinished) else {
            throw CofferError(
                .failed, "\(root) is not empty. A new vault needs an empty folder: choose one with --vault.")
        }
    }

    /// Nil if the header is absent or damaged in a folder that is otherwise a vault.
    func headerIfIntact() throws -> VaultHeader? {
        guard try disk.status(of: headerPath) != nil else {
            let isUnfinished = try disk.status(of: headerPath.adding(suffix: StagedFile.suffix)) != nil
            if try !isUnfinished && disk.status(of: store.folder(for: .segment)) != nil { return nil }
            throw CofferError(.notFound, "there is no vault at \(root). Run `coffer init` to make one.")
        }
        let bytes = try ignoringDamage { try disk.contents(of: headerPath, limit: 65_536) }
        return try VaultHeader(decoding: bytes ?? [], at: root)
    }

    func header() throws -> VaultHeader {
        guard let header = try headerIfIntact() else { throw Self.keyFileDamaged(headerPath) }
        return header
    }

    func deviceSecret() throws -> DeviceSecret {
        do {
            if let secret = try DeviceSecret.read(from: self) { return secret }
        } catch let error as PlatformError {
            var home = "keyring"
            if case .tpm(let address, _, _) = try DeviceSecret.home(in: self) { home = "TPM at \(address)" }
            throw CofferError(
                error.cause == .absent ? .damaged : .locked,
                "the \(home) does not give the device secret, so no passphrase can open the vault: \(error). If that "
                    + "is for good, run `coffer recover --new-device-key` with your twelve words.")
        }
        throw Self.keyFileDamaged(root / DeviceSecret.fileName)
    }

    package func exists() throws -> Bool { try disk.status(of: headerPath) != nil }

    /// Throws unless there is a vault here that this build can open.
    package func requireReadable() throws {
        try withPublicErrors { _ = try header() }
    }

    /// Runs `body` while no other command or thread works on the vault's state.
    func whileLocked<Value>(onLongWait: () -> Void = {}, _ body: () throws -> Value) throws -> Value {
        let folder = try disk.open(root)
        defer { folder.unlock() }
        try folder.lock(onLongWait: onLongWait)
        return try body()
    }

    private static func keyFileDamaged(_ path: FilePath) -> CofferError {
        CofferError(
            .damaged,
            "\(path) is damaged or missing, so no passphrase can open the vault. Put back a copy of that file, or run "
                + "`coffer recover --new-device-key` with your twelve words.")
    }
}
