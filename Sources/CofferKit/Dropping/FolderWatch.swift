import CSystem
import CofferStore
import Glibc

/// Takes in the files that a scanner puts into a folder, each once it is complete.
package struct FolderWatch {
    /// What became of one file.
    package enum Event: Sendable {
        /// It is stored as this item, or was already.
        case stored(file: String, item: Item, isNew: Bool, wasRemoved: Bool)
        /// It is in the drop box, since the vault was locked.
        case dropped(file: String)
        /// It stays where it is, and is tried again in a minute.
        case failed(Skipped)
    }

    private struct Seen {
        let stamp: FileStamp
        /// When to look at it again, on the boot clock.
        var due: Int
        let since: Int
        var wasDropped = false
    }

    /// The folder for new items. Folders below the watched one go below it.
    package var folder: String?
    /// The tags of new items.
    package var tags: [String] = []
    /// Whether to delete each file once its stored copy has been read back and found the same.
    package var removesFiles = false
    /// For how long a file must not have changed. A PDF, JPEG or PNG that lacks its end gets twelve times as long.
    package var quietSeconds = 5
    /// Whether the last look left files that may yet be complete.
    package private(set) var isWaiting = false

    private static let unfinished = [".tmp", ".part", ".partial", ".crdownload", ".filepart", "~"]
    private let vault: Vault
    private let root: FilePath
    private var seen: [FilePath: Seen] = [:]
    private var complaints: Set<String> = []

    /// Throws unless the path is a folder outside the vault.
    package init(_ path: String, for vault: Vault) throws {
        guard let root = FilePath(path).resolved,
            try withPublicErrors({ try vault.disk.status(of: root)?.kind }) == .folder
        else {
            throw CofferError(.notFound, "there is no folder at \(path).")
        }
        guard !vault.contains(root) else { throw CofferError(.invalid, "\(path) is inside the vault.") }
        (self.vault, self.root) = (vault, root)
    }

    /// Looks at the folder once. Call it about every second.
    ///
    /// - Parameter open: Gives the space, or nil while it is locked. It is called only when there is work.
    package mutating func look(monitor: Monitor = Monitor(), open: () throws -> Space?) throws -> [Event] {
        let walk = try withPublicErrors { try FileWalk([root], outside: vault, monitor: monitor) }
        let base = try folder.map(Label.folder) ?? ""
        for tag in tags { _ = try Label.name(tag, of: "tag") }
        var events = walk.skipped.filter { complaints.insert($0.source).inserted }.map(Event.failed)
        let files = walk.files.filter { file in
            let name = file.path.lastComponent.description.lowercased()
            return file.size > 0 && !(file.folders + [name]).contains { $0.hasPrefix(".") }
                && !Self.unfinished.contains(where: name.hasSuffix)
        }
        let present = Set(files.map(\.path))
        // A share that is away for a moment has not lost its files.
        if walk.skipped.isEmpty { seen = seen.filter { present.contains($0.key) } }
        isWaiting = false
        var space: Space??
        for file in files where !monitor.isCancelled() {
            let now = vault.surroundings.uptime()
            do {
                guard let stamp = try stampIfComplete(file.path, now: now) else { continue }
                if space == nil { space = .some(try open()) }
                let sample = try? SourceFile { try vault.disk.open(file.path) }.fingerprint()
                let origin = "\(file.path) \(stamp.modified) \(sample?.hex ?? "")"
                let slip = DropBox.Slip(
                    name: file.path.lastComponent.description, folder: file.folder(below: base), tags: tags,
                    origin: origin)
                if case let space?? = space {
                    events += try store(file.path, stamp, slip, in: space, monitor: monitor)
                    seen[file.path]?.due = .max
                } else {
                    if seen[file.path]?.wasDropped == false {
                        try DropBox(vault: vault).drop(
                            file.path, with: slip, to: vault.dropRecipient(), monitor: monitor)
                        events.append(.dropped(file: file.path.description))
                    }
                    // A dropped copy cannot be read back, so the file stays until the vault is open.
                    seen[file.path]?.wasDropped = true
                    seen[file.path]?.due = removesFiles ? now + quietSeconds * 1000 : .max
                }
            } catch {
                seen[file.path]?.due = now + 60_000
                let failure = Skipped(file.path.description, because: error)
                if complaints.insert(failure.source + failure.reason).inserted { events.append(.failed(failure)) }
            }
        }
        return events
    }

    private mutating func stampIfComplete(_ path: FilePath, now: Int) throws -> FileStamp? {
        guard let status = try vault.disk.status(of: path) else { return nil }
        let stamp = FileStamp(size: status.size, modified: status.modified)
        if seen[path]?.stamp != stamp { seen[path] = Seen(stamp: stamp, due: now + quietSeconds * 1000, since: now) }
        guard let state = seen[path], now >= state.due else {
            if now < (seen[path]?.since ?? 0) + quietSeconds * 1000 { isWaiting = true }
            return nil
        }
        let file = try vault.disk.open(path)
        guard coffer_is_being_written(file.descriptor) != 1,
            try now - state.since >= quietSeconds * 12_000 || Self.hasItsEnd(file, size: stamp.size)
        else {
            isWaiting = true
            return nil
        }
        return stamp
    }

    private static func hasItsEnd(_ file: File, size: Int) throws -> Bool {
        let (head, tail) = (try file.read(4, at: 0), try file.read(min(size, 1024), at: max(0, size - 1024)))
        let ends: [[UInt8]: [UInt8]] = [
            Array("%PDF".utf8): Array("%%EOF".utf8), [0x89, 0x50, 0x4e, 0x47]: Array("IEND".utf8),
            [0xff, 0xd8, 0xff]: [0xff, 0xd9],
        ]
        return ends.allSatisfy { start, end in !head.starts(with: start) || tail.contains(end) }
    }

    private func store(_ path: FilePath, _ stamp: FileStamp, _ slip: DropBox.Slip, in space: Space, monitor: Monitor)
        throws -> [Event]
    {
        // What was dropped comes first, or it would be there twice.
        if try !DropBox(vault: vault).waiting().isEmpty { try space.fileDrops(monitor: monitor) }
        let id = try space.id(forOrigin: Array((slip.origin ?? "").utf8))
        var isNew = false
        var item = try space.withState { state in
            try state.listing(of: [state.index.entry(.item(id)).text(.takenAs).flatMap(Item.ID.init) ?? id]).first
        }
        if try !space.hasEverHeld(id) {
            var details = ItemEdit()
            (details.folder, details.addedTags) = (slip.folder, tags)
            let values =
                try details.newAssignments() + [
                    Assignment(.name, slip.name.composed)
                ]
            let intake = Intake(space.storage, totalSize: stamp.size, monitor: monitor)
            let disk = vault.disk
            intake.take([
                Arrival(item: NewItem(source: path.description, values: values, id: id), size: stamp.size) {
                    try disk.open(path)
                }
            ])
            let report = try space.conclude(intake, options: AddOptions(), monitor: monitor)
            if let skipped = report.skipped.first { throw CofferError(.failed, skipped.reason) }
            (item, isNew) = (report.added.first ?? report.duplicates.first?.item, !report.added.isEmpty)
            if let twin = item, !isNew {
                try space.change { try $0.set([Assignment(.takenAs, twin.id.description).automatic], on: .item(id)) }
            }
        }
        // One that was purged stays so, and its file is left alone.
        guard let item else { return [] }
        let removes = removesFiles && item.trashed == nil && path.resolved?.isInside(root) == true
        if removes { try remove(path, stamp, storedAs: item, in: space) }
        return isNew || removes ? [.stored(file: path.description, item: item, isNew: isNew, wasRemoved: removes)] : []
    }

    private func remove(_ path: FilePath, _ stamp: FileStamp, storedAs item: Item, in space: Space) throws {
        let differs = CofferError(.failed, "it differs from its stored copy, and was not removed")
        let file = try vault.disk.open(path)
        var offset = 0
        try space.readOriginal(of: item.id) { part in
            guard try file.read(part.count, at: offset).elementsEqual(part) else { throw differs }
            offset += part.count
        }
        let now = try vault.disk.status(of: path).map { FileStamp(size: $0.size, modified: $0.modified) }
        guard offset == stamp.size, now == stamp, coffer_is_being_written(file.descriptor) != 1 else { throw differs }
        try vault.disk.remove(path)
    }
}
