import CofferStore

extension Space {
    /// Stores files, and all the files below directories, and then reads them.
    ///
    /// A file that cannot be stored never stops the batch. This throws only if the vault was left unchanged.
    public func add(_ paths: [String], options: AddOptions = AddOptions(), monitor: Monitor = Monitor()) throws
        -> AddReport
    {
        try add(paths.map { FilePath($0) }, options: options, monitor: monitor)
    }

    package func add(_ paths: [FilePath], options: AddOptions, monitor: Monitor) throws -> AddReport {
        if let kind = options.kind, !Item.Kind.ofFiles.contains(kind) {
            let kinds = Item.Kind.ofFiles.map(\.rawValue).joined(separator: ", ")
            throw CofferError(.invalid, "a file cannot be added as \"\(kind.rawValue)\". The kinds are: \(kinds).")
        }
        var details = options.details
        let base = try details.folder.map(Label.folder)
        details.folder = nil
        let shared = try withState { state in
            try state.requireWritable()
            return try details.assignments(for: nil, fieldTypes: state.index.entry(.space).fieldTypes)
                + (options.kind.map { [Assignment(.kind, $0.rawValue)] } ?? [])
        }
        return try withPublicErrors {
            let disk = vault.disk
            let walk = try FileWalk(paths, outside: vault, monitor: monitor)
            try requireRoom(for: walk.files.map { file in (file.size, { try disk.open(file.path) }) })
            let groups = try PhotoGroups(walk.files, as: options.kind, in: storage, monitor: monitor)
            let intake = Intake(storage, totalSize: groups.items.reduce(0) { $0 + $1.size }, monitor: monitor)
            walk.skipped.forEach(intake.skip)
            func folder(of file: FileWalk.Found) -> String {
                file.folder(below: base).composed
            }
            func album(of file: FileWalk.Found) -> String? {
                options.makesAlbums && MediaName(file.name).isMedia ? try? Label.album(folder(of: file)) : nil
            }
            func arrival(_ file: FileWalk.Found) -> Arrival {
                var values = shared + [Assignment(.name, file.name)]
                if case let folder = folder(of: file), !folder.isEmpty { values.append(Assignment(.folder, folder)) }
                if let album = album(of: file) { values.append(Assignment(Field.albums[album], true)) }
                let item = NewItem(source: file.path.description, values: values, parts: groups.parts(of: file))
                return Arrival(item: item, size: file.size) { try disk.open(file.path) }
            }
            for files in groups.items.batches(of: 1024) { intake.take(splittingMailboxes: files.map(arrival)) }
            intake.finish()
            // What came with a file that could not be stored is stored by itself, or else named.
            let failed = Set(intake.skipped.map(\.source))
            intake.take(groups.companions.filter { failed.contains($0.key.description) }.flatMap(\.value).map(arrival))
            complete(intake, from: groups, album: album, monitor: monitor)
            return try conclude(intake, options: options, monitor: monitor)
        }
    }

    /// Commits the rest, reads what is new or was left unread by an earlier run, and reports.
    func conclude(_ intake: Intake, options: AddOptions, monitor: Monitor) throws -> AddReport {
        intake.finish()
        var report = AddReport(skipped: intake.skipped, wasCancelled: intake.failure?.code == .cancelled)
        if let failure = intake.failure, intake.added.isEmpty, !report.wasCancelled { throw failure }
        if options.reads, intake.failure == nil {
            do {
                let reading = try read(
                    intake.added + intake.duplicates.map(\.id), password: options.password, listsItems: false,
                    monitor: monitor
                ) {
                    $0.wasNeverRead || $0.isUnread && options.password != nil
                }
                report.wasCancelled = reading.wasCancelled
            } catch {
                notify(
                    "The files are stored, but reading them stopped: \(CofferError(error)) `coffer read` tries again.")
            }
        }
        if !report.wasCancelled { storage.tidy() }
        try storage.withState { state in
            report.added = try intake.added.compactMap { id in
                try state.index.record(id).map { try state.rules.listing($0, isJustAdded: true) }
            }
            report.duplicates = try intake.duplicates.flatMap { source, id in
                try state.listing(of: [id]).map { AddReport.Duplicate(source: source, item: $0) }
            }
        }
        return report
    }

    /// Refuses a batch that cannot fit, before any of it is written.
    func requireRoom(for files: [(size: Int, open: () throws -> any ReadableFile)]) throws {
        // Tags and padding, then facts and index rows for each file, then room for a compaction.
        func needed(_ sizes: [Int]) -> Int { sizes.reduce(1 << 20) { min($0 + $1 + $1 / 32 + 2048, .max / 4) } }
        let free = try vault.disk.freeSpace(at: vault.root)
        guard needed(files.map { min($0.size, .max / 4) }) > free else { return }
        // Files that are stored already need no room, which lets an interrupted run carry on.
        let new = try files.filter { file in
            guard let fingerprint = try? SourceFile(opening: file.open).fingerprint() else { return false }
            return try storage.read { try $0.ids(withFingerprint: fingerprint).isEmpty }
        }
        let size = needed(new.map { min($0.size, .max / 4) })
        guard size > free, !new.isEmpty else { return }
        throw CofferError(
            .failed,
            "there is not enough free space: these files need \(byteCount(size)), and the vault's disk has "
                + "\(byteCount(free)). Nothing was added.")
    }
}
