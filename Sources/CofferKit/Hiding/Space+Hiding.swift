import CofferStore

/// Making and erasing spaces.
extension Space {
    /// Makes a hidden space in the same vault, and spends a try. Nothing in this space records that.
    public func createSpace(phrase: RecoveryPhrase, passphrase: Passphrase) throws -> Space {
        try createSpace(phrase: phrase, passphrase: passphrase) {}
    }

    /// - Parameter handOver: Called once the passphrase is known to be free, and before anything depends on the phrase.
    package func createSpace(phrase: RecoveryPhrase, passphrase: Passphrase, handOver: () throws -> Void) throws
        -> Space
    {
        try withState { _ in }
        return try vault.addSpace(phrase: phrase, passphrase: passphrase, isRecovery: false, handOver: handOver) {
            try Storage.begin($0, in: vault)
        }
    }

    /// How many items have something that no remote is known to hold, and so would be lost with this device.
    public func unsyncedItems() throws -> Int {
        try withState { state in
            let remotes = try state.syncRecord().remotes
            guard !remotes.isEmpty, !state.health.isDamaged else { return try state.index.ids().count }
            var items: Set<Item.ID> = []
            for id in state.known.keys where !remotes.contains(where: { $0.seen[id] != nil && $0.lastSync > 0 }) {
                let reader = try SegmentReader(state.intactCopy(of: id), on: vault.disk, keys: keys)
                while let entry = try reader.next(where: { $0.kind == .item }) {
                    if let record = try state.index.record(Item.ID(value: entry.subject.id)) { items.insert(record.id) }
                }
            }
            // A remote can have a fact and lack its content.
            let there = try remotes.map { try state.packs(on: $0) }.reduce(into: Set()) { $0.formUnion($1) }
            let lacking = try state.index.packsInPlay().filter {
                !$0.isDead && $0.role == .originals && !there.contains($0.name)
            }
            return try items.union(
                state.index.itemRows(in: lacking.map(\.name)).compactMap { try state.index.record(row: $0)?.id }
            ).count
        }
    }

    /// The dropped files that erasing this space would delete.
    package func waitingDrops() throws -> Int {
        try withPublicErrors { try storage.isFirst() ? DropBox(vault: vault).waiting().count : 0 }
    }

    /// Deletes this space from this device, for good. Its remotes and other devices keep it, and other spaces stay.
    /// It needs the passphrase again: see `confirm`. The value cannot be used afterwards.
    public func erase() throws {
        try withState { try $0.requirePassphrase(to: "erase the space") }
        try withPublicErrors {
            let agent = Agent(for: vault)
            if try agent.holds(keys) { try agent.lock() }
            try storage.whileSyncing(monitor: Monitor()) {
                try vault.whileLocked {
                    let record = try SlotRecord.read(for: keys, in: vault)
                    guard let record else {
                        throw CofferError(
                            .damaged, "the record of this space's slots is damaged. Run `coffer recover` first.")
                    }
                    var paths = try Belongings(of: keys, slots: record.names, isFirst: record.isFirst, in: vault).own
                        .map { vault.root / $0 }
                    if record.isFirst {
                        paths += [
                            DropBox(vault: vault).keyPath,
                            try Camera(vault: vault).file(under: vault.deviceSecret()).path,
                        ]
                    }
                    for path in paths { try vault.disk.remove(path) }
                    for folder in Set(paths.map(\.parent)) { try vault.disk.flushFolder(folder) }
                }
            }
        }
    }
}

extension Vault {
    /// Adds a space to a vault that exists. Its slot is written last, so a crash leaves only what looks like filler.
    ///
    /// - Parameter isRecovery: Whether the phrase has shown that it opens a remote. That gets past an empty bucket, and
    ///   makes the space the first if the vault has none.
    /// - Parameter begin: Writes the space's device record, and any segments that it starts with.
    func addSpace(
        phrase: RecoveryPhrase, passphrase: Passphrase, isRecovery: Bool, handOver: () throws -> Void = {},
        begin: (SpaceKeys) throws -> Void
    ) throws -> Space {
        try withPublicErrors {
            try passphrase.requireUsable()
            guard try !holdsSpace(of: phrase) else {
                throw CofferError(.failed, "the space of that phrase is in this vault already. See `coffer recover`.")
            }
            let (keys, target) = (SpaceKeys(phrase), try EnteredPassphrase(passphrase, in: self))
            let round = try Gate(vault: self).spend(withPhraseOf: isRecovery ? .init(keys, in: self) : nil)
            try target.requireUnused(byOtherThan: keys)
            try handOver()
            try whileLocked {
                try target.requireUnused(byOtherThan: keys)
                guard try deviceSecret().key == target.secret.key else {
                    throw CofferError(.failed, "the vault's keys have just changed. Try again.")
                }
                let record = SlotRecord(
                    isFirst: try isRecovery && isFirstOrHasNone(keys), recoveredIn: isRecovery ? round : nil)
                try begin(keys)
                try AuditLog.begin(for: keys, in: self)
                try writeSlots(target.newest, leadingTo: phrase, replacing: record)
                try DropBox(vault: self).publishKeyOrNone(of: keys)
            }
            return Space(vault: self, keys: keys)
        }
    }
}
