import CofferCrypto
import CofferPlatform
import CofferStore

/// Setting passphrases. Each setting spends one of the vault's tries.
extension Vault {
    /// What to tell a user who has just set or tested a passphrase, if that has left one try or none.
    package func warningOfFewTries() throws -> String? { try withPublicErrors(Gate(vault: self).shortage) }

    /// Gives a space another passphrase, or raises the cost of the same one. No content is sealed again.
    public func changePassphrase(from old: Passphrase, to new: Passphrase, cost: PassphraseCost? = nil) throws {
        try withPublicErrors {
            try new.requireUsable()
            let (space, opened) = try admit(old)
            if let cost { try raiseCost(to: cost) }
            let target = try EnteredPassphrase(new, in: self)
            try Gate(vault: self).spend()
            _ = try move(opened, to: target.newest) {
                try target.requireUnused(byOtherThan: opened.keys, keeping: \.isDuress)
            }
            try? space.withState { $0.audit(AuditEvent(.passphrase)) }
        }
    }

    /// Sets a new passphrase for the phrase's space, and retires its old slots, that of any duress passphrase too.
    /// It works with no tries left, and so does the new passphrase, until a wrong one is given.
    ///
    /// - Parameter newDeviceKey: Whether a lost device secret or vault header may be replaced. That ends every
    ///   other space's passphrase, so each must then be recovered from its own phrase. Intact ones are kept anyway.
    public func recover(phrase: RecoveryPhrase, newPassphrase: Passphrase, newDeviceKey: Bool = false) throws -> Space {
        try withPublicErrors {
            try newPassphrase.requireUsable()
            try requireSpace(of: phrase)
            let keys = SpaceKeys(phrase)
            let earlierHome = try DeviceSecret.home(in: self) ?? .file
            if newDeviceKey { try whileLocked(replaceLostKeyFiles) }
            let target = try EnteredPassphrase(newPassphrase, in: self)
            let round = try Gate(vault: self).spend(withPhraseOf: .init(keys, in: self))
            var isOldSlotUnknown = false
            try whileLocked {
                try target.requireUnused(byOtherThan: keys)
                // Whichever side of an unfinished rotation this key is on, it is the one that the user has chosen.
                try? KeyChange.settle(for: keys, in: self)
                try disk.remove(KeyChange.file(for: keys, in: self).path)
                let file = SlotRecord.file(for: keys, in: self)
                let reading = try file.read(SlotRecord.init)
                let hasDeviceRecord = try disk.status(of: DeviceRecord.file(for: keys, in: self).path) != nil
                var isNewHere = false
                if case .absent = reading { isNewHere = !hasDeviceRecord }
                isOldSlotUnknown = reading.value == nil && !isNewHere
                if reading.value == nil { try setAside(file.path) }
                var record = try reading.value ?? SlotRecord(isFirst: isFirstOrHasNone(keys))
                (record.recoveredIn, record.takeover) = (round, nil)
                try writeSlots(target.newest, leadingTo: phrase, replacing: record)
                try DropBox(vault: self).publishKeyOrNone(of: keys)
                // With no local files at all, these objects were brought here, and this device starts from them.
                if isNewHere {
                    try DeviceRecord(place: DeviceRecord.place(of: self)).write(for: keys, in: self)
                    try AuditLog.begin(for: keys, in: self)
                }
            }
            let space = Space(vault: self, keys: keys)
            if earlierHome != .file, target.secret.home == .file {
                space.notify(
                    "Warning: the new device secret is a file in the vault's folder, so a copy of the disk can test "
                        + "passphrases. `coffer device-key \(earlierHome.place.name)` moves it out again.")
            }
            if isOldSlotUnknown {
                space.notify(
                    "Warning: the old passphrase's slot could not be found and deleted. Coffer refuses that passphrase, "
                        + "but it may still decrypt this folder. If that matters, run `coffer rotate`.")
            }
            // Whatever keeps the state from being read is reported by the first use of the space.
            try? space.withState { state in
                state.audit(AuditEvent(.recover))
                try state.dropUnlockConditions()
            }
            return space
        }
    }

    /// Throws unless the vault holds a space of that phrase, in a format that this build reads.
    package func requireSpace(of phrase: RecoveryPhrase) throws {
        guard try holdsSpace(of: phrase) else {
            throw CofferError(.locked, "that phrase opens nothing in the vault at \(root). Nothing was changed.")
        }
    }

    func holdsSpace(of phrase: RecoveryPhrase) throws -> Bool {
        _ = try headerIfIntact()
        // What a sweep has yet to delete must not be brought back to life, only to be deleted then.
        if let secret = try? deviceSecret() { try Sweep(under: secret, in: self).finish() }
        let keys = SpaceKeys(phrase)
        let segments = try store.list(.segment).filter { keys.names.owns($0.name, as: .segment) }
        for segment in segments { _ = try SegmentReader(segment, on: disk, keys: keys) }
        return try !segments.isEmpty || disk.status(of: DeviceRecord.file(for: keys, in: self).path) != nil
    }

    /// A space of which that cannot be told counts as hidden.
    func isFirst(_ keys: SpaceKeys) throws -> Bool { try SlotRecord.read(for: keys, in: self)?.isFirst == true }

    /// For a space with no slot record: whether the drop key or the index is its own, or there is no sign of a first.
    func isFirstOrHasNone(_ keys: SpaceKeys) throws -> Bool {
        let box = DropBox(vault: self)
        return try box.recipient() == DropBox.identity(of: keys).recipient
            || disk.status(of: SealedPages.Files(for: keys, in: self).root) != nil
            || disk.status(of: box.keyPath) == nil && disk.list(root / "index").isEmpty
    }

    /// Writes a space's slot, its second slot and its phrase record afresh. The caller holds the lock.
    func writeSlots(_ file: LocalFile, leadingTo phrase: RecoveryPhrase, replacing old: SlotRecord) throws {
        let slot = Slot(localKey: .random())
        let phraseRecord = slot.phraseRecord(in: self)
        let sealedPhrase = phraseRecord.seal { $0.secret(phrase.entropy) }
        var record = old
        try record.replace(
            with: [(file.name, file.seal(slot.encode)), Slot.filler(), (phraseRecord.name, sealedPhrase)],
            for: SpaceKeys(phrase), in: self)
    }

    /// - Parameter check: Runs first, under the same lock.
    func move(_ opened: OpenedSlot, to target: LocalFile, after check: () throws -> Void = {}) throws -> OpenedSlot {
        try whileLocked {
            try check()
            var record = try currentRecord(of: opened)
            try record.replace(with: [(target.name, target.seal(opened.slot.encode))], for: opened.keys, in: self)
            return OpenedSlot(file: target, slot: opened.slot, phrase: opened.phrase, keys: opened.keys, record: record)
        }
    }

    /// The caller holds the lock.
    func currentRecord(of opened: OpenedSlot) throws -> SlotRecord {
        guard let record = try SlotRecord.read(for: opened.keys, in: self) else {
            throw CofferError(.damaged, "the record of this space's slots is damaged. Run `coffer recover`.")
        }
        let phraseRecord = opened.slot.phraseRecord(in: self).name
        // Otherwise another command has changed the slots since, or a recovery was cut short.
        guard record.files.last?.name == phraseRecord, try disk.status(of: opened.file.path) != nil else {
            throw CofferError(.failed, "this space's passphrase was being changed. Run `coffer recover` to set it.")
        }
        return record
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
        var secret: DeviceSecret?
        do { secret = try DeviceSecret.read(from: self) } catch is PlatformError {}
        if secret == nil {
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
