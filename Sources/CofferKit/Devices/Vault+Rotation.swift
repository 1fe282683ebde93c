import CofferCrypto
import CofferStore

extension Vault {
    /// Gives a space a new phrase and key. No content is sealed again, and the passphrase stays as it is.
    ///
    /// The next sync sends the new state, and tells the other devices to join again. Whoever has only the old phrase
    /// can read nothing that is written from now on, and nothing that they write comes in.
    ///
    /// - Parameter removed: The id of a device that is not to join again.
    public func rotate(_ passphrase: Passphrase, to phrase: RecoveryPhrase, removing removed: String? = nil) throws
        -> Space
    {
        try withPublicErrors {
            let (space, opened) = try admit(passphrase)
            return try rotate(space.storage, slot: opened.slot, to: phrase, removing: removed)
        }
    }

    func rotate(_ old: Storage, slot: Slot, to phrase: RecoveryPhrase, removing removed: String?) throws -> Space {
        let keys = SpaceKeys(phrase)
        try old.whileSyncing(monitor: Monitor()) {
            try old.withState { state in
                try state.requireWritable()
                try state.requireUnused(keys)
                try state.introduce()
                try state.catchUp()
                guard var record = state.record else { throw CofferError(MalformedData()) }
                let (author, now) = (Author(record.identity), state.now)
                guard removed != author.id.description else {
                    throw CofferError(.invalid, "a device cannot remove itself. Do it from another one.")
                }
                let merged = try state.index.retiredSegments().union(state.known.filter(\.value.isWhole).keys)
                let sync = try state.syncRecordForNewKey(merged: merged)
                let lineage = [(Field.earlierNames, old.keys.nameSecret), (Field.earlierDropKeys, old.keys.dropSecret)]
                    .map { family, key in
                        author.fact(
                            Assignment(family[Random.bytes(8).hex], bytes: key.bytes.withBytes { Array($0) }),
                            about: .space, at: now)
                    }

                try KeyChange.perform(from: old.keys, slot: slot, to: phrase, in: self) {
                    let header = Segment.Header(writer: author.id, time: now, parents: [], replaces: [])
                    let segment = try Segment.stage(header, in: store, keys: keys) { append in
                        try append(
                            state.index.entry(.space).merged(
                                with: Entry(.space, facts: lineage)))
                        try state.index.forEachEntry { entry in
                            guard entry.subject != .space else { return }
                            guard entry.subject.kind == .device, entry.subject != .device(author.id) else {
                                return try append(entry)
                            }
                            // No other device's key is trusted until the user has paired it again.
                            let keyVersions = Set(
                                entry.facts.filter { $0.field == Field.deviceKey.name }.map(\.version))
                            if entry.subject.id.description != removed {
                                try append(entry.merged(with: Entry(entry.subject, replacing: keyVersions)))
                            }
                        }
                    }
                    try segment.file.requireIntactSegment(segment.name, on: disk, keys: keys)
                    try store.place([segment.file])
                    (record.held, record.givenUp, record.expected) = ([segment.name.id], [], [])
                    try record.write(for: keys, in: self)
                    try sync.write(for: keys, in: self)
                    try state.packRecord().write(for: keys, in: self)
                }
            }
        }
        return settled(keys)
    }

    /// The space under its new key. Opening it clears the old key's files away.
    func settled(_ keys: SpaceKeys) -> Space {
        let space = Space(vault: self, keys: keys)
        try? space.withState { $0.audit(AuditEvent(.rotate)) }  // Tidying says what keeps the state from being read.
        space.storage.tidy()
        return space
    }
}

extension Space {
    /// Lets syncs delete the segments of this space's earlier keys, from every remote but backups.
    ///
    /// - Parameter includingUnmerged: Whether those go too that this device had not taken in when it rotated. They
    ///   may hold a lost device's last writes, or a thief's.
    public func retireOldKeys(includingUnmerged: Bool = false) throws {
        try withState { state in
            try state.updateSyncRecord { record in
                for position in record.oldKeys.indices where record.oldKeys[position].deletion != .all {
                    record.oldKeys[position].deletion = includingUnmerged ? .all : .merged
                    if includingUnmerged { record.oldKeys[position].merged = [] }
                }
            }
        }
    }
}

extension State {
    /// The same remotes and settings, with nothing yet known to be on them, and with this key as an old one.
    func syncRecordForNewKey(merged: Set<Segment.ID>) throws -> SyncRecord {
        var moved = try syncRecord()
        (moved.rotatedAway, moved.lastBackupFile) = (0, 0)
        for (position, remote) in moved.remotes.enumerated() {
            (moved.remotes[position].seen, moved.remotes[position].lastSync) = ([:], 0)
            moved.remotes[position].oldSegments += remote.isBackup || remote.isPeer ? 0 : remote.seen.count
        }
        let notice = RotationNotice.seal(time: now, keys: keys)
        moved.oldKeys.append(
            .init(
                names: keys.nameSecret, account: keys.accountSecret, noticeName: RotationNotice.name(for: keys),
                notice: notice, merged: merged))
        return moved
    }
}

extension State {
    /// A rotation clears the old key's files away and writes over the new one's, so the new key must be nobody's.
    fileprivate func requireUnused(_ new: SpaceKeys) throws {
        let (vault, names) = (storage.vault, new.nameSecret.bytes.withBytes { Array($0) })
        let isEarlier = try index.entry(.space).members(of: Field.earlierNames).values.contains { $0.value == names }
        let hasRecord = try [DeviceRecord.file, SlotRecord.file].contains {
            try vault.disk.status(of: $0(new, vault).path) != nil
        }
        guard !isEarlier, !hasRecord,
            try !store.list(.segment).contains(where: { new.names.owns($0.name, as: .segment) })
        else {
            throw CofferError(
                .invalid, "that phrase is in use, or has been. A rotation needs a new one. Nothing was changed.")
        }
    }
}
