import CofferCrypto
import CofferStore

/// Moves a device from one key of a space to another, in one step that a crash cannot split: replacing the phrase
/// record. Before that step, each key gets a record of what the other one owns here. Whichever key the passphrase
/// then leads to clears the other's files away, and the one that it does not lead to refuses all use.
struct KeyChange {
    /// The phrase record as it is when this key is the current one.
    let phraseRecord: SlotRecord.File
    /// The other key's name key, and its local files from the vault's folder.
    let otherNames: SecretKey
    let otherFiles: [String]

    static func file(for keys: SpaceKeys, in vault: Vault) -> LocalFile {
        LocalFile("key change", under: keys.root, in: vault)
    }

    /// Finishes or undoes a change that was cut short. The caller holds the lock.
    static func settle(for keys: SpaceKeys, in vault: Vault) throws {
        let file = file(for: keys, in: vault)
        let reading = try file.read { reader in
            KeyChange(
                phraseRecord: .init(name: try ObjectName(from: &reader), digest: Array(try reader.raw(SHA256.size))),
                otherNames: try reader.key(), otherFiles: try reader.list { try $0.text() })
        }
        if case .absent = reading { return }
        let current = try reading.value.flatMap {
            try vault.disk.contents(of: vault.localPath($0.phraseRecord.name), limit: SmallObject.largest)
        }
        guard let change = reading.value, current.map(SHA256.hash) == change.phraseRecord.digest else {
            throw replacedKey
        }
        let names = NameKey(change.otherNames)
        try vault.store.delete(
            Set(vault.store.list(.segment).map(\.name)).filter { names.owns($0, as: .segment) }, as: .segment)
        for path in change.otherFiles { try vault.disk.remove(vault.root / path) }
        try DropBox(vault: vault).publishKeyOrNone(of: keys)
        try vault.disk.flushFolder(file.path.parent)
        try vault.disk.remove(file.path)
    }

    /// Stops a command that was started under a key of which a finished change has left nothing.
    static func requireNotClearedAway(_ keys: SpaceKeys, in vault: Vault) throws {
        for file in [DeviceRecord.file, SlotRecord.file] where try vault.disk.status(of: file(keys, vault).path) != nil
        {
            return
        }
        guard try vault.store.list(.segment).contains(where: { keys.names.owns($0.name, as: .segment) }) else {
            throw replacedKey
        }
    }

    private static let replacedKey = CofferError(
        .locked,
        "this space's key has been changed, or the space erased. Run `coffer unlock` again, or `coffer recover` with the current phrase."
    )

    /// `prepare` writes the new key's segments and its device, sync and pack records. The caller holds the lock.
    static func perform(
        from old: SpaceKeys, slot: Slot, to phrase: RecoveryPhrase, in vault: Vault, prepare: () throws -> Void
    ) throws {
        let (new, record) = (SpaceKeys(phrase), slot.phraseRecord(in: vault))
        guard var slots = try SlotRecord.read(for: old, in: vault),
            let before = slots.files.last,
            before.name == record.name, try slot.phrase(in: vault).map(SpaceKeys.init)?.root == old.root
        else {
            throw CofferError(
                .damaged, "the record of this space's slots is damaged or has just changed. Run `coffer recover`.")
        }
        let sealed = record.seal { $0.secret(phrase.entropy) }
        let after = SlotRecord.File(name: record.name, digest: SHA256.hash(sealed))
        slots.files[slots.files.count - 1] = after

        try KeyChange(before, clearing: new, in: vault).write(for: old, in: vault)
        try prepare()
        try slots.write(for: new, in: vault)
        try KeyChange(after, clearing: old, in: vault).write(for: new, in: vault)
        try record.write(sealed)
    }

    private func write(for keys: SpaceKeys, in vault: Vault) throws {
        let file = Self.file(for: keys, in: vault)
        try file.write(
            file.seal { writer in
                writer.raw(phraseRecord.name.bytes + phraseRecord.digest)
                writer.key(otherNames)
                writer.list(otherFiles) { $0.text($1) }
            })
    }
}

extension KeyChange {
    fileprivate init(_ phraseRecord: SlotRecord.File, clearing other: SpaceKeys, in vault: Vault) {
        let index = SealedPages.Files(for: other, in: vault)
        let local = other.localRecords(in: vault).map { "local/\($0.name)" }
        self.init(
            phraseRecord: phraseRecord, otherNames: other.nameSecret,
            otherFiles: [index.root, index.pages].map { "index/\($0.lastComponent)" } + local)
    }
}
