import CofferCrypto
import CofferStore

extension Space {
    /// Takes in the files that were dropped, and deletes each once its item is on the disk. One that cannot be opened
    /// stays where it is. It also puts right a public drop key that is not this space's, with a notice. What is dropped
    /// belongs to the first space, so in a hidden one this does nothing.
    ///
    /// Dropped files are not compared with stored ones: whoever dropped one could tell from the vault's growth.
    @discardableResult
    public func fileDrops(reads: Bool = true, monitor: Monitor = Monitor()) throws -> AddReport {
        try withPublicErrors {
            let box = DropBox(vault: vault)
            guard try storage.isFirst() else { return AddReport() }
            try renewDropKey()
            guard try !box.waiting().isEmpty else { return AddReport() }
            let turn = try vault.disk.open(box.folder)
            defer { turn.unlock() }
            try turn.lock(
                onLongWait: { notify("Waiting for another command to file what was dropped…") },
                whileWaiting: monitor.checkCancellation)
            let key = ShareKey(key: .identities(try dropIdentities()))
            let intake = Intake(storage, totalSize: 0, monitor: monitor) { _, _ in false }
            var taken: [(path: FilePath, id: Item.ID)] = []
            var seen: Set<Item.ID> = []
            for path in try box.waiting() {
                do {
                    let arrival = try arrival(droppedAt: path, key: key, monitor: monitor)
                    guard let id = arrival.item.id else { continue }
                    if try seen.insert(id).inserted && !hasEverHeld(id) { intake.take([arrival]) }
                    taken.append((path, id))
                } catch {
                    intake.skip(Skipped(path.description, because: error))
                }
            }
            intake.finish()
            for (path, id) in taken where try hasEverHeld(id) { try vault.disk.remove(path) }
            var options = AddOptions()
            options.reads = reads
            return try conclude(intake, options: options, monitor: monitor)
        }
    }

    /// An id that is the same whenever one file is taken, so that a second try adds nothing. It comes from the name
    /// key, since a rotation keeps the earlier ones: what was taken under one of those keeps the id that it got.
    func id(forOrigin origin: [UInt8]) throws -> Item.ID {
        func id(under key: SecretKey) -> Item.ID {
            let digest = key.derived(for: Context("origin", id: SHA256.hash(origin))).bytes.withBytes { Array($0) }
            return Item.ID(value: Identifier(derivedFrom: Context("taken", id: digest)))
        }
        let earlier = try storage.read { try $0.entry(.space).earlierNameKeys }.map { id(under: $0) }
        return try earlier.first(where: hasEverHeld) ?? id(under: keys.nameSecret)
    }

    /// Whether the item is there or was purged.
    func hasEverHeld(_ id: Item.ID) throws -> Bool { try storage.read { try !$0.entry(.item(id)).facts.isEmpty } }

    /// Today's, and those from before each rotation.
    func dropSecrets() throws -> [SecretKey] {
        let earlier = try withState { state in
            try state.requireWritable()
            return try state.index.entry(.space).members(of: Field.earlierDropKeys).values
        }
        return [keys.dropSecret] + earlier.compactMap { SecretKey(copying: $0.value) }
    }

    func dropIdentities() throws -> [AgeIdentity] { try dropSecrets().map(AgeIdentity.init) }

    /// Returns whether it had to.
    @discardableResult
    func renewDropKey() throws -> Bool {
        let box = DropBox(vault: vault)
        let found = try box.recipient()
        guard try storage.isFirst(), found != DropBox.identity(of: keys).recipient else { return false }
        if try !dropIdentities().contains(where: { $0.recipient == found }) {
            notify(
                found == nil
                    ? "The public drop key, drop.pub, was damaged or missing, and is written again."
                    : "Warning: drop.pub in the vault held someone else's key. They can read what was dropped since it was put there."
            )
        }
        try withState { state in
            try state.requireWritable()
            try box.publishKey(of: keys)
        }
        return true
    }

    private func arrival(droppedAt path: FilePath, key: ShareKey, monitor: Monitor) throws -> Arrival {
        guard let sealed = try ShareFile(at: path, on: vault.disk) else {
            throw CofferError(.failed, "it is not an age file")
        }
        var file: any ReadableFile
        do {
            file = try sealed.open(with: key, monitor: monitor)
        } catch let error as CofferError where error.code == .locked {
            throw CofferError(.failed, "it is not sealed to this space's drop key")
        }
        var slip = DropBox.Slip(name: path.lastComponent.description)
        var modified = try vault.disk.status(of: path)?.modified ?? 0
        var isBare = true
        if try file.bytes(DropBox.Slip.name.utf8.count + 1, at: 0) == Array(DropBox.Slip.name.utf8) + [0] {
            let tar = try TarListing(file, monitor: monitor)
            slip = try ManifestReader.decode(tar.open(DropBox.Slip.name).bytes(1 << 20, at: 0))
            file = try tar.open("file")
            modified = try file.stamp().modified
            // What `age -r` sealed elsewhere may have been dropped in its turn.
            let inner = try? ShareFile(file)?.open(with: key, monitor: monitor)
            (file, isBare) = (inner ?? file, inner != nil)
        }
        var details = ItemEdit()
        (details.folder, details.addedTags) = (
            slip.folder.flatMap { try? Label.folder($0) }, Label.fitting(Array(slip.tags?.prefix(100) ?? []))
        )
        let name =
            Label.fitting([isBare && slip.name.hasSuffix(".age") ? String(slip.name.dropLast(4)) : slip.name]).first
            ?? "dropped"
        let values =
            try details.newAssignments()
            + [Assignment(.name, name), Assignment(.modified, modified / 1_000_000)]
        // An age file's header has a random share, and so tells it from every other.
        let origin = try slip.origin.map { Array($0.utf8) } ?? vault.disk.open(path).read(4096, at: 0)
        let item = NewItem(source: path.description, values: values, id: try id(forOrigin: origin))
        return Arrival(item: item, size: try file.stamp().size) { [file] in file }
    }
}
