import CofferCrypto
import CofferStore

extension Vault {
    static let wrongPassphrase = CofferError(
        .locked, "wrong passphrase. If it is forgotten, run `coffer recover` with your twelve words.")

    /// Opens the space that the passphrase belongs to.
    public func unlock(_ passphrase: Passphrase) throws -> Space {
        try withPublicErrors {
            let entered = try enter(passphrase)
            let opened = try entered.open(in: self)
            let space = Space(vault: self, keys: opened.keys)
            if opened.file.name != entered.newest.name {
                do {
                    try move(opened, to: entered.newest)
                } catch {
                    space.notify("The slot could not be moved to the vault's newest cost: \(CofferError(error))")
                }
            }
            return space
        }
    }

    /// Opens a space and gives its phrase too, which the agent cannot.
    public func unlockWithPhrase(_ passphrase: Passphrase) throws -> (space: Space, phrase: RecoveryPhrase) {
        try withPublicErrors {
            let opened = try enter(passphrase).open(in: self)
            guard let phrase = try opened.slot.phrase(in: self) else { throw MalformedData() }
            return (Space(vault: self, keys: SpaceKeys(phrase)), phrase)
        }
    }

    /// Gives a space another passphrase, or raises the cost of the same one. No content is sealed again.
    public func changePassphrase(from old: Passphrase, to new: Passphrase, cost: PassphraseCost? = nil) throws {
        try withPublicErrors {
            try new.requireUsable()
            let opened = try enter(old).open(in: self)
            if let cost { try raiseCost(to: cost) }
            let target = try enter(new)
            try target.requireUnused(byOtherThan: opened.keys, in: self)
            try move(opened, to: target.newest)
        }
    }

    /// Sets a new passphrase for the phrase's space, and retires its old slots.
    ///
    /// - Parameter newDeviceKey: Whether a lost device secret or vault header may be replaced. That ends every
    ///   other space's passphrase, so each must then be recovered from its own phrase. Intact ones are kept anyway.
    public func recover(phrase: RecoveryPhrase, newPassphrase: Passphrase, newDeviceKey: Bool = false) throws -> Space {
        try withPublicErrors {
            try newPassphrase.requireUsable()
            try requireSpace(of: phrase)
            let keys = SpaceKeys(phrase)
            if newDeviceKey { try whileLocked(replaceLostKeyFiles) }
            let target = try enter(newPassphrase)
            try target.requireUnused(byOtherThan: keys, in: self)
            var isOldSlotUnknown = false
            try whileLocked {
                // Whichever side of an unfinished rotation this key is on, it is the one that the user has chosen.
                try? KeyChange.settle(for: keys, in: self)
                try disk.remove(KeyChange.file(for: keys, in: self).path)
                let file = SlotRecord.file(for: keys, in: self)
                let reading = try file.read(SlotRecord.init)
                let record = reading.value
                isOldSlotUnknown = try record == nil && !disk.list(file.path.parent).isEmpty
                if record == nil { try setAside(file.path) }
                try writeSlots(target.newest, leadingTo: phrase, replacing: record ?? SlotRecord())
                try DropBox(vault: self).publishKey(of: keys)
                // With no local files at all, these objects were brought here, and this device starts from them.
                let device = DeviceRecord.file(for: keys, in: self)
                if case .absent = reading, try disk.status(of: device.path) == nil {
                    try DeviceRecord(place: DeviceRecord.place(of: self)).write(for: keys, in: self)
                }
            }
            let space = Space(vault: self, keys: keys)
            if isOldSlotUnknown {
                space.notify(
                    "Warning: the old passphrase's slot could not be found and deleted. Coffer refuses that passphrase, "
                        + "but it may still decrypt this folder. If that matters, run `coffer rotate`.")
            }
            return space
        }
    }

    /// Throws unless the vault holds a space of that phrase, in a format that this build reads.
    package func requireSpace(of phrase: RecoveryPhrase) throws {
        _ = try headerIfIntact()
        let keys = SpaceKeys(phrase)
        let segments = try store.list(.segment).filter { keys.names.owns($0.name, as: .segment) }
        for segment in segments { _ = try SegmentReader(segment, on: disk, keys: keys) }
        guard try !segments.isEmpty || disk.status(of: DeviceRecord.file(for: keys, in: self).path) != nil else {
            throw CofferError(.locked, "that phrase opens nothing in the vault at \(root). Nothing was changed.")
        }
    }

    /// The one way in for a passphrase, whether it is being used or chosen. It does the same work for every one.
    func enter(_ passphrase: Passphrase) throws -> EnteredPassphrase {
        let (header, secret) = (try header(), try deviceSecret())
        let files = try header.costs.map {
            try Slot.file(for: passphrase, cost: $0, header: header, secret: secret, in: self)
        }
        return EnteredPassphrase(newest: files[files.count - 1], older: files.dropLast().reversed())
    }

    /// Writes a space's slot, its second slot and its phrase record afresh. The caller holds the lock.
    func writeSlots(_ file: LocalFile, leadingTo phrase: RecoveryPhrase, replacing old: SlotRecord) throws {
        let slot = Slot(localKey: .random())
        let phraseRecord = slot.phraseRecord(in: self)
        let sealedPhrase = phraseRecord.seal { $0.secret(phrase.entropy) }
        let files = [
            (file.name, file.seal(slot.encode)), (ObjectName.random(), Random.bytes(Padding.smallest)),
            (phraseRecord.name, sealedPhrase),
        ]
        var record = old
        try record.replace(with: files, for: SpaceKeys(phrase), in: self)
    }

    private func move(_ opened: OpenedSlot, to target: LocalFile) throws {
        try whileLocked {
            guard var record = try SlotRecord.file(for: opened.keys, in: self).read(SlotRecord.init).value else {
                throw CofferError(.damaged, "the record of this space's slots is damaged. Run `coffer recover`.")
            }
            let phraseRecord = opened.slot.phraseRecord(in: self).name
            // Otherwise another command has changed the slots since, or a recovery was cut short.
            guard record.files.last?.name == phraseRecord, try disk.status(of: opened.file.path) != nil else {
                throw CofferError(.failed, "this space's passphrase was being changed. Run `coffer recover` to set it.")
            }
            try record.replace(with: [(target.name, target.seal(opened.slot.encode))], for: opened.keys, in: self)
        }
    }

    /// The cost that new slots get.
    package func currentCost() throws -> PassphraseCost { try header().costs.last ?? .standard }

    private func raiseCost(to cost: PassphraseCost) throws {
        try whileLocked {
            var header = try header()
            guard let current = header.costs.last, cost != current else { return }
            guard cost.mebibytes >= current.mebibytes, cost.passes >= current.passes else {
                throw CofferError(
                    .invalid,
                    "the cost can only be raised. It is \(current.mebibytes) MiB and \(current.passes) passes.")
            }
            guard header.costs.count < VaultHeader.mostCosts else {
                throw CofferError(.invalid, "the cost has been raised as often as a vault allows.")
            }
            header.costs.append(cost)
            try StagedFile.write(header.encoded, to: headerPath, replacing: true, on: disk)
        }
    }

    private func replaceLostKeyFiles() throws {
        if try headerIfIntact() == nil {
            try setAside(headerPath)
            // Not staged under the usual name, which beside no header would pass for an unfinished vault.
            let fresh = headerPath.adding(suffix: ".new")
            try StagedFile.write(VaultHeader(cost: .standard).encoded, to: fresh, replacing: true, on: disk)
            try disk.rename(fresh, to: headerPath, replacing: false)
            try disk.flushFolder(root)
        }
        if try DeviceSecret.read(from: self) == nil {
            try setAside(root / DeviceSecret.fileName)
            try DeviceSecret.random().write(to: self)
        }
    }

    /// Frees the name of a file that cannot be read, without writing over it.
    func setAside(_ path: FilePath) throws {
        guard try disk.status(of: path, followingLinks: false) != nil else { return }
        try disk.rename(path, to: path.adding(suffix: ".damaged-\(Random.bytes(4).hex)"), replacing: false)
    }
}

struct OpenedSlot {
    let file: LocalFile
    let slot: Slot
    let keys: SpaceKeys
}

/// The slots that a passphrase would have, one for each of the vault's costs.
struct EnteredPassphrase {
    let newest: LocalFile
    let older: [LocalFile]

    func open(in vault: Vault) throws -> OpenedSlot {
        for file in [newest] + older {
            let reading = try file.read(Slot.init)
            if case .absent = reading { continue }
            guard let slot = reading.value, let phrase = try slot.phrase(in: vault) else {
                throw CofferError(
                    .damaged,
                    "the passphrase is right, but its slot or phrase record in \(file.path.parent) is damaged. "
                        + "Your items are not affected: run `coffer recover` with your twelve words.")
            }
            // A recovery that had lost the slot record could not delete this slot, and has retired it all the same.
            let record = try SlotRecord.file(for: SpaceKeys(phrase), in: vault).read(SlotRecord.init).value
            guard record?.names.contains(file.name) != false else { continue }
            return OpenedSlot(file: file, slot: slot, keys: SpaceKeys(phrase))
        }
        throw Vault.wrongPassphrase
    }

    /// A new passphrase may not take the place of another space's.
    func requireUnused(byOtherThan keys: SpaceKeys, in vault: Vault) throws {
        let own = try SlotRecord.file(for: keys, in: vault).read(SlotRecord.init).value?.names ?? []
        for file in [newest] + older where !own.contains(file.name) {
            let reading = try file.read(Slot.init)
            if case .absent = reading { continue }
            guard let phrase = try reading.value?.phrase(in: vault), SpaceKeys(phrase).root == keys.root else {
                throw CofferError(.failed, "that passphrase cannot be used in this vault. Choose another.")
            }
        }
    }
}
