import CofferCrypto
import CofferStore

extension Space {
    /// Restores what `export` wrote, given its folder or its manifest. Items that the space has already are
    /// reported as duplicates, and its own settings and field types stay as they are.
    ///
    /// - Parameter reads: Whether to make thumbnails, and read items that come without text.
    public func importExport(at path: String, reads: Bool = true, monitor: Monitor = Monitor()) throws -> AddReport {
        var options = AddOptions()
        options.reads = reads
        return try importExport(at: FilePath(path), options: options, monitor: monitor)
    }

    package func importExport(at path: FilePath, options: AddOptions, monitor: Monitor) throws -> AddReport {
        try importExport(named: path, options: options, monitor: monitor) { try FolderSource(at: path, on: vault.disk) }
    }

    func importExport(
        named path: FilePath, options: AddOptions, monitor: Monitor, from source: () throws -> any ExportSource
    ) throws -> AddReport {
        try withState { try $0.requireWritable() }
        return try withPublicErrors {
            var export = try ExportedSpace(source(), named: path)
            try export.chooseIDs(in: storage)
            try requireRoom(for: export.files.map { [export] file in (file.size, { try export.open(file.path) }) })
            let ownIDs = Set(export.ids.values)
            // Two items of one export may have the same bytes, and both come back.
            let intake = Intake(storage, totalSize: export.files.reduce(0) { $0 + $1.size }, monitor: monitor) {
                $0.id == nil || !ownIDs.contains($1)
            }
            var run = ImportRun(export: export, storage: storage, intake: intake)
            do {
                try export.forEachItem { try run.take($0, number: $1) }
                run.drain()
                if intake.failure == nil { try restore(export.headers, withSettings: export.source.restoresSettings) }
            } catch {
                intake.skip(Skipped("the rest of \(path)", because: error))
            }
            return try conclude(intake, options: options, monitor: monitor)
        }
    }

    private func restore(_ headers: [Manifest.Header], withSettings: Bool) throws {
        let settings = headers.flatMap { $0.settings ?? [:] }
        if !withSettings, !settings.isEmpty {
            notify("The file's settings were left out. Only a folder restores them.")
        }
        let restored = try storage.write { transaction in
            var restored: [String] = []
            for (name, value) in settings where withSettings {
                guard let setting = try? Setting.named(name), let value = try? setting.checked(value),
                    try transaction.entry(.space)[setting.field] == nil
                else { continue }
                try transaction.set([Assignment(setting.field, value)], on: .space)
                restored.append("\(name) = \(value)")
            }
            for (name, type) in headers.flatMap({ $0.fields ?? [:] }) {
                guard let name = try? Label.name(name, of: "field"), FieldType.all.contains(FieldType(rawValue: type)),
                    try transaction.entry(.space).fieldTypes[name] == nil
                else { continue }
                try transaction.set([Assignment(Field.fieldTypes[name], type)], on: .space)
            }
            return restored.sorted()
        }
        if !restored.isEmpty { notify("Restored settings: \(restored.joined(separator: ", ")).") }
    }
}

/// Turns a manifest's lines into arrivals.
private struct ImportRun {
    let export: ExportedSpace
    let storage: Storage
    let intake: Intake
    var waiting: [Arrival] = []
    var waitingText = 0
    /// Several manifests in one folder may list an item.
    var seen: Set<Item.ID> = []

    mutating func take(_ json: [UInt8], number: Int) throws {
        var source = "item \(number) of the manifest"
        do {
            let line: Manifest.Line = try ManifestReader.decode(json)
            source = line.file.map { (export.source.path / $0).description } ?? line.title ?? source
            let id = line.id.flatMap(Item.ID.init).flatMap { export.ids[$0] }
            if let id, !seen.insert(id).inserted { return }
            if let arrival = try arrival(for: line, id: id, source: source) { waiting.append(arrival) }
        } catch {
            intake.skip(Skipped(source, because: (error as? SourceFile.Failure)?.cause ?? error))
        }
        waitingText += json.count
        if waiting.count >= 256 || waitingText > 8 << 20 { drain() }
    }

    mutating func drain() {
        intake.take(waiting)
        (waiting, waitingText) = ([], 0)
    }

    /// Nil if the line has been dealt with.
    private func arrival(for line: Manifest.Line, id: Item.ID?, source: String) throws -> Arrival? {
        if let failure = intake.failure { throw failure }
        var (values, rivals) = try line.assignments()
        let trashed = try line.trashed.map(Timestamp.milliseconds)
        let existing = try id.flatMap { id in export.present.contains(id) ? try storage.read { try $0.record(id) } : nil
        }
        guard let path = line.file else {
            guard let id, line.kind != nil else { throw CofferError(.invalid, "it names no file") }
            if existing != nil { intake.noteDuplicate(source, of: id) }
            if existing == nil { try intake.takeWithoutFile(values + rivals, as: id, trashed: trashed) }
            return nil
        }
        let file = try export.open(path)
        let digest = try file.sha256()
        if let existing, try digest == existing.original.flatMap(sha256) {
            intake.noteDuplicate(source, of: existing.id)
            return nil
        }
        var text = line.text.flatMap(Pages.join)
        if let expected = line.sha256, expected.lowercased() != digest.hex {
            storage.notices.post("Warning: \(source) has changed since it was exported. It is stored as it is now.")
            let stale = [Field.pages, .width, .height, .reading, .modified].map(\.name)
            (text, values) = (nil, values.filter { !stale.contains($0.field.name) })
        }
        return Arrival(
            source: source, size: try file.stamp().size, open: { [export] in try export.open(path) }, values: values,
            id: existing == nil ? id : nil, text: text, rivals: rivals, trashed: trashed)
    }

    /// Nil if the blob is damaged, so that the export's copy is stored beside it.
    private func sha256(_ blob: Blob) throws -> [UInt8]? {
        var hash = SHA256()
        do {
            try storage.stream(blob) { hash.update($0) }
        } catch is DamagedBlob {
            return nil
        }
        return hash.finish()
    }
}
