import CofferCrypto
import CofferStore

struct OpenedSlot {
    let file: LocalFile
    let slot: Slot
    let phrase: RecoveryPhrase
    let keys: SpaceKeys
    /// Nil if it is damaged or missing.
    let record: SlotRecord?
}

/// A passphrase that has been stretched at each of the vault's costs. That is the same work for every passphrase, and
/// tells nothing until a slot is looked for, which happens only at the gate.
struct EnteredPassphrase {
    private(set) var secret: DeviceSecret
    /// The newest cost first.
    private let stretched: [SecretKey]
    private let vault: Vault

    init(_ passphrase: Passphrase, in vault: Vault) throws {
        guard try !vault.surroundings.isTraced() else {
            throw CofferError(.refused, "no passphrase is taken under a debugger or a tracer such as strace.")
        }
        let header = try vault.header()
        (self.vault, secret) = (vault, try vault.deviceSecret())
        stretched = try header.costs.reversed().map { try $0.function.stretch(passphrase.bytes, salt: header.salt) }
    }

    /// Another command may have swapped the secret while this one was stretching. The caller holds the lock.
    mutating func renewSecret() throws { secret = try vault.deviceSecret() }

    var files: [LocalFile] { stretched.map { Slot.file(for: $0, under: secret, in: vault) } }
    var newest: LocalFile { newest(under: secret) }

    func newest(under secret: DeviceSecret) -> LocalFile { Slot.file(for: stretched[0], under: secret, in: vault) }

    /// Nil if it opens nothing.
    func find() throws -> OpenedSlot? {
        for file in files {
            let reading = try file.read(Slot.init)
            if case .absent = reading { continue }
            guard let slot = reading.value, let phrase = try slot.phrase(in: vault) else {
                throw CofferError(
                    .damaged,
                    "the passphrase is right, but its slot or phrase record in \(file.path.parent) is damaged. "
                        + "Your items are not affected: run `coffer recover` with your twelve words.")
            }
            let keys = SpaceKeys(phrase)
            let record = try SlotRecord.read(for: keys, in: vault)
            // A recovery that had lost the slot record could not delete this slot, and has retired it all the same.
            guard record?.names.contains(file.name) != false else { continue }
            return OpenedSlot(file: file, slot: slot, phrase: phrase, keys: keys, record: record)
        }
        return nil
    }

    /// A new passphrase may take the place of no other space's, nor of the slot of this one that is `kept`. The caller
    /// has spent a try, and holds the lock.
    func requireUnused(byOtherThan keys: SpaceKeys, keeping kept: (Slot) -> Bool = { _ in false }) throws {
        let own = try SlotRecord.read(for: keys, in: vault)?.names ?? []
        for file in files {
            let reading = try file.read(Slot.init)
            if case .absent = reading { continue }
            let isOwn =
                try own.contains(file.name) || reading.value?.phrase(in: vault).map(SpaceKeys.init)?.root == keys.root
            guard isOwn, reading.value.map(kept) != true else {
                throw CofferError(.failed, "that passphrase cannot be used in this vault. Choose another.")
            }
        }
    }
}
