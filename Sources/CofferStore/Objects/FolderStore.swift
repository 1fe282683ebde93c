/// The objects in a folder: segments side by side, and packs in shards.
package struct FolderStore: Sendable {
    /// One file that bears an object's name, with or without a suffix.
    package struct Copy: Sendable {
        package let name: ObjectName
        package let path: FilePath

        package init(name: ObjectName, path: FilePath) { (self.name, self.path) = (name, path) }
    }

    package let root: FilePath
    package let disk: Disk

    package init(root: FilePath, disk: Disk) { (self.root, self.disk) = (root, disk) }

    /// Where objects of a role are kept, and where they are staged.
    package func folder(for role: ObjectRole) -> FilePath { root / role.folder }

    package func path(of name: ObjectName, as role: ObjectRole) -> FilePath { root / name.key(as: role) }

    /// Every space's objects of a role. For packs this reads all the shards, so everyday commands do without it.
    package func list(_ role: ObjectRole) throws -> [Copy] {
        let top = folder(for: role)
        guard role == .pack else { return try copies(in: top) }
        let shards = try disk.list(top).filter { [UInt8](hex: $0.bytes)?.count == 1 }
        return try shards.flatMap { try copies(in: top / $0) }
    }

    package func copies(of name: ObjectName, as role: ObjectRole) throws -> [FilePath] {
        try copies(in: path(of: name, as: role).parent).filter { $0.name == name }.map(\.path)
    }

    package func hasCopy(of name: ObjectName, as role: ObjectRole) throws -> Bool {
        try disk.status(of: path(of: name, as: role)) != nil || !copies(of: name, as: role).isEmpty
    }

    /// Stages a copy of an object that exists elsewhere. If its name is taken, it is placed under a suffix. The
    /// caller holds a claim on staging.
    package func stageCopy(of name: ObjectName, as role: ObjectRole) throws -> StagedFile {
        let temporary = folder(for: .pack) / "\(name)\(ObjectName.healingSuffix())\(StagedFile.suffix)"
        let file = try StagedFile(path(of: name, as: role), temporary: temporary, on: disk)
        file.takesSuffixIfNeeded = true
        return file
    }

    package func stage(_ name: ObjectName, as role: ObjectRole) throws -> StagedFile {
        try disk.makeFolder(folder(for: role))
        return try StagedFile(
            path(of: name, as: role), temporary: folder(for: role) / "\(name)\(StagedFile.suffix)", on: disk)
    }

    /// Gives staged objects their names, durably. All are flushed first, so that few crashes fall between renames.
    package func place(_ files: [StagedFile]) throws {
        for file in files { try file.flush() }
        for file in files { try file.place() }
        for folder in Set(files.map(\.destination.parent)) { try disk.flushFolder(folder) }
    }

    /// Deletes every copy of some objects, durably.
    package func delete(_ names: some Sequence<ObjectName>, as role: ObjectRole) throws {
        let paths = try names.flatMap { try copies(of: $0, as: role) }
        for path in paths { try disk.remove(path) }
        for folder in Set(paths.map(\.parent)) { try disk.flushFolder(folder) }
    }

    /// Says that packs are being staged, for as long as the result lives.
    package func claimStaging() throws -> File {
        try disk.makeFolder(folder(for: .pack))
        let claim = try disk.open(folder(for: .pack))
        try claim.lock(shared: true)
        return claim
    }

    /// Removes what killed commands of one space left staged. The caller holds the vault's lock, under which
    /// segments are staged; packs are left alone while any command claims to be staging them.
    package func removeLeftovers(of names: [NameKey]) throws {
        try removeStaged(.segment, of: names)
        guard try disk.status(of: folder(for: .pack)) != nil else { return }
        let packs = try disk.open(folder(for: .pack))
        defer { packs.unlock() }
        if try packs.tryLock() { try removeStaged(.pack, of: names) }
    }

    private func removeStaged(_ place: ObjectRole, of names: [NameKey]) throws {
        for file in try disk.list(folder(for: place)) where isStaged(file) {
            guard let name = ObjectName(file: file),
                names.contains(where: { $0.owns(name, as: .pack) || $0.owns(name, as: .segment) })
            else { continue }
            try disk.remove(folder(for: place) / file)
        }
    }

    private func copies(in folder: FilePath) throws -> [Copy] {
        try disk.list(folder).compactMap { file in
            isStaged(file) ? nil : ObjectName(file: file).map { Copy(name: $0, path: folder / file) }
        }
    }

    private func isStaged(_ file: FilePath) -> Bool {
        file.bytes.suffix(StagedFile.suffix.utf8.count).elementsEqual(StagedFile.suffix.utf8)
    }
}
