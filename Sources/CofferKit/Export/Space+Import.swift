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
                [storage] arrival, twin in
                (arrival.item.id == nil || !ownIDs.contains(twin))
                    && (!arrival.item.parts.contains(where: \.isFile)
                        || (try? storage.read { try $0.record(twin) })?.hasAttachments(of: arrival.item) == true)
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
                guard let setting = try? Setting.named(name), !setting.isLocal, let value = try? setting.checked(value),
                    try transaction.entry(.space)[setting.field] == nil
                else { continue }
                guard !setting.loosens(setting.standard, value) else {
                    notify("The setting \(name) = \(value) was left out, since it takes protection away.")
                    continue
                }
                try transaction.set([Assignment(setting.field, value)], on: .space)
                restored.append("\(name) = \(value)")
            }
            for (name, type) in headers.flatMap({ $0.fields ?? [:] }) {
                guard let name = try? Label.name(name, of: "field"), FieldType.all.contains(FieldType(rawValue: type)),
                    try transaction.entry(.space).fieldTypes[name] == nil
                else { continue }
                try transaction.set([Assignment(Field.fieldTypes[name], type)], on: .space)
            }
            for (folder, words) in headers.flatMap({ $0.marks ?? [:] }) where withSettings {
                guard let folder = try? Label.markable(folder) else { continue }
                let marks = Set(words.map(Mark.init(imported:)))
                try transaction.set(marks.map { Assignment(.mark($0, onFolder: folder), true) }, on: .space)
            }
            let albums = Set(headers.flatMap { $0.albums ?? [] }.compactMap { try? Label.album($0) })
            try transaction.set(albums.map { Assignment(Field.albums[$0], true) }, on: .space)
            return restored.sorted()
        }
        if !restored.isEmpty { notify("Restored settings: \(restored.joined(separator: ", ")).") }
    }
}
