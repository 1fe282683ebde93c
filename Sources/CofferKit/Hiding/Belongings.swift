import CofferStore

/// Tells one space's files in the vault's folder from all others. It needs no index, and opens no pack.
struct Belongings {
    /// Paths from the vault's folder. Local files come first and packs last, which is the order to delete them in.
    private(set) var own: [String] = []
    /// Other spaces' files and filler. A file that might be this space's is in neither list.
    private(set) var foreign: [String] = []

    /// The caller holds the lock.
    ///
    /// - Parameter slots: The space's slots and phrase record.
    init(of keys: SpaceKeys, slots: [ObjectName], isFirst: Bool, in vault: Vault) throws {
        let device = try DeviceRecord.file(for: keys, in: vault).read(DeviceRecord.init).value
        var local = Set(slots + keys.localRecords(in: vault).map(\.name))
        if let device {
            local.insert(OwnFacts.file(for: device.identity, in: vault).name)
            local.formUnion(try AuditLog(of: device, in: vault).fileNames())
        }
        let index = SealedPages.Files(for: keys, in: vault)
        let indexNames = [index.root, index.pages].compactMap { ObjectName(file: $0.lastComponent) }
        let packs = try Packs(of: keys, expecting: device?.held, in: vault)

        try sort("local", in: vault) { $0.map(local.contains) ?? false }
        // A slot is what makes the rest usable.
        own =
            own.filter { path in slots.contains { path.contains($0.description) } }
            + own.filter { path in !slots.contains { path.contains($0.description) } }
        try sort("index", in: vault) { $0.map(indexNames.contains) ?? false }
        for folder in [DropBox(vault: vault).folder.lastComponent.description, FailedTries.folderName] {
            try sort(folder, in: vault) { _ in isFirst }
        }
        try sort(ObjectRole.segment.folder, in: vault) { $0.map { keys.names.owns($0, as: .segment) } }
        try sort(ObjectRole.pack.folder, in: vault) { name in
            guard let name else { return nil }
            // Copies of segments are staged among the packs.
            let isOwn =
                packs.ids.contains(name.id) || keys.names.owns(name, as: .pack) || keys.names.owns(name, as: .segment)
            return isOwn || packs.areAllKnown ? isOwn : nil
        }
        foreign += try vault.disk.list(vault.root).map(\.description).filter {
            $0.hasPrefix(DeviceSecret.fileName + ".damaged")
        }
    }

    private mutating func sort(_ folder: String, in vault: Vault, isOwn: (ObjectName?) -> Bool?) throws {
        for name in try vault.disk.list(vault.root / folder) {
            let path = "\(folder)/\(name)"
            guard try vault.disk.status(of: vault.root / path, followingLinks: false)?.kind != .folder else {
                try sort(path, in: vault, isOwn: isOwn)
                continue
            }
            guard let isOwn = isOwn(ObjectName(file: name)) else { continue }
            if isOwn { own.append(path) } else { foreign.append(path) }
        }
    }

    /// The packs that facts name. Those from before a rotation cannot be told by their names.
    private struct Packs {
        var ids: Set<Identifier<ObjectName>> = []
        var areAllKnown = true

        init(of keys: SpaceKeys, expecting held: Set<Segment.ID>?, in vault: Vault) throws {
            var unseen = held ?? []
            for copy in try vault.store.list(.segment) where keys.names.owns(copy.name, as: .segment) {
                let reader = try SegmentReader(copy, on: vault.disk, keys: keys)
                // Packs come before items, so the rest of a segment need not be read.
                while let entry = try reader.next(), entry.subject.kind.code <= Subject.Kind.pack.code {
                    if entry.subject.kind == .pack { ids.insert(Identifier(entry.subject.id)) }
                }
                areAllKnown = areAllKnown && reader.isIntact
                unseen.subtract((reader.header?.replaces ?? []).union([copy.name.id]))
            }
            areAllKnown = areAllKnown && held != nil && unseen.isEmpty
        }
    }
}
