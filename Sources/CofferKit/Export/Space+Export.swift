import CofferStore

/// What `Space.export` did.
public struct ExportReport: Sendable {
    /// One item that was written.
    public struct Exported: Sendable {
        /// The item.
        public let id: Item.ID
        /// Its file's path from the export's folder, if it has a file.
        public let file: String?
    }

    /// The items that were written.
    public internal(set) var exported: [Exported] = []
    /// The items that were not, or that went without their text.
    public internal(set) var skipped: [Skipped] = []
    /// The manifest's name in the export's folder.
    public internal(set) var manifest = ""
    /// Whether damage is why something was skipped.
    public internal(set) var foundDamage = false
    /// Whether the monitor stopped the work. The manifest then covers what was written.
    public internal(set) var wasCancelled = false
}

extension Space {
    /// Writes items as ordinary, unencrypted files under their own names and folders, with a manifest of their
    /// details and text. It replaces no file.
    ///
    /// - Parameter ids: The items, or nil for the whole space: its settings too, and its trash below `.trash`.
    public func export(_ ids: [Item.ID]? = nil, to folder: String, monitor: Monitor = Monitor()) throws -> ExportReport
    {
        try export(ids, to: FilePath(folder), monitor: monitor)
    }

    package func export(_ ids: [Item.ID]?, to path: FilePath, monitor: Monitor) throws -> ExportReport {
        let (chosen, size, space) = try withState { state in
            let index = state.index
            let size =
                try ids?.map { try index.existingRecord($0).release(by: .listing).item.size }
                ?? index.totals().map(\.size)
            return (try ids ?? index.ids(), size.reduce(0, +), try index.entry(.space))
        }
        var header = Manifest.Header(format: Manifest.format, version: Manifest.version)
        header.fields = space.fieldTypes.mapValues(\.rawValue)
        if ids == nil { header.settings = space.members(of: Field.settings).mapValues(\.text) }
        return try withPublicErrors {
            try requireOutsideVault(path)
            var run = ExportRun(
                storage: storage, folder: try ExportFolder(path, on: vault.disk), separatesTrash: ids == nil,
                meter: ByteMeter(monitor: monitor, stage: "Exporting", total: size))
            try run.write(chosen, under: header)
            return run.report
        }
    }

    private func requireOutsideVault(_ path: FilePath) throws {
        var existing = path
        while existing.resolved == nil, existing.parent != existing { existing = existing.parent }
        guard let target = existing.resolved, let root = vault.root.resolved else { return }
        if (target / "").bytes.starts(with: (root / "").bytes) {
            throw CofferError(.invalid, "\(path) is inside the vault's folder, where nothing readable may be written.")
        }
    }
}

private struct ExportRun {
    let storage: Storage
    let folder: ExportFolder
    let separatesTrash: Bool
    var meter: ByteMeter
    var report = ExportReport()
    /// What stopped the whole export.
    var failure: CofferError?

    private typealias Fetched = (record: ItemRecord, original: [BlobLocation]?, text: [BlobLocation]?)

    mutating func write(_ ids: [Item.ID], under header: Manifest.Header) throws {
        let manifest = try folder.write(Manifest.fileName, in: []) { append in
            var separator = "\n"
            try (Manifest.encode(header).dropLast() + #","items":["#.utf8).withUnsafeBytes(append)
            for batch in ids.batches(of: 256) {
                for item in try fetch(batch) {
                    guard let line = write(item) else { continue }
                    try (separator.utf8 + Manifest.encode(line)).withUnsafeBytes(append)
                    separator = ",\n"
                }
            }
            try Array("\n]}\n".utf8).withUnsafeBytes(append)
        }
        report.manifest = manifest.path
        try folder.flush()
    }

    private func fetch(_ ids: [Item.ID]) throws -> [Fetched] {
        try storage.read { index in
            try ids.compactMap(index.record).map { record in
                (
                    record, try record.original.map { try index.locations(of: $0.id) },
                    try record.text.map { try index.locations(of: $0.id) }
                )
            }
        }
    }

    /// Nil if the item was skipped.
    private mutating func write(_ item: Fetched) -> Manifest.Line? {
        do {
            if let failure { throw failure }
            try meter.monitor.checkCancellation()
            guard let record = try item.record.release(by: .export).content else { return nil }
            var line = Manifest.Line(record)
            if let original = record.original {
                let written = try record.namingDamage(to: Field.original.name) {
                    try write(original, at: item.original, of: record)
                }
                (line.file, line.sha256) = (written.path, written.sha256.hex)
            }
            report.exported.append(.init(id: record.id, file: line.file))
            do {
                line.text = try record.text.map { blob in
                    try record.namingDamage(to: Field.text.name) {
                        Pages.split(try storage.bytes(of: blob, at: item.text))
                    }
                }
            } catch {
                skip(record, because: error)
            }
            return line
        } catch {
            skip(item.record, because: error)
            return nil
        }
    }

    private mutating func write(_ blob: Blob, at locations: [BlobLocation]?, of record: ItemRecord) throws -> (
        path: String, sha256: [UInt8]
    ) {
        var folders =
            (separatesTrash && record.trashing != nil ? [".trash"] : []) + Label.components(ofFolder: record.folder)
        var name = record.name ?? record.title
        // The manifest's names are kept free for it.
        if folders.isEmpty, Manifest.isManifestName(name) { name = "_" + name }
        if let top = folders.first, Manifest.isManifestName(top) { folders[0] = "_" + top }
        return try folder.write(name, in: folders, modified: record.entry.number(.modified)) { append in
            try storage.stream(blob, at: locations) { part in
                try append(part)
                try meter.advance(by: part.count)
            }
        }
    }

    private mutating func skip(_ record: ItemRecord, because cause: any Error) {
        let error = CofferError(cause)
        if error.code == .cancelled || (cause as? SystemError)?.isFullDisk == true { failure = error }
        if error.code == .cancelled { report.wasCancelled = true }
        if error.code == .damaged { report.foundDamage = true }
        report.skipped.append(Skipped(source: record.label, reason: error.description))
    }
}
