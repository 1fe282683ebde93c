import CofferStore

/// Writes items and their manifest, for an export or a share.
struct ExportRun {
    let storage: Storage
    let target: any ExportTarget
    let way: WayOut
    /// Whether it is of the whole space, and so has the trash in a folder of its own, and the notes' earlier texts.
    let isWhole: Bool
    var meter: ByteMeter
    var report = ExportReport()
    /// What stopped the whole export.
    var failure: CofferError?

    /// The folders that notes and cards have been given for their attachments.
    var ownFolders = ExportNames()

    private typealias Fetched = (record: ItemRecord, original: [BlobLocation]?, text: [BlobLocation]?)

    mutating func write(_ ids: [Item.ID], under header: Manifest.Header) throws {
        let manifest = try target.complete { append in
            var separator = "\n"
            try (Manifest.encode(header).dropLast() + #","items":["#.utf8).withUnsafeBytes(append)
            for batch in ids.batches(of: 256) {
                for item in try fetch(batch) {
                    guard let line = try write(item) else { continue }
                    try (separator.utf8 + Manifest.encode(line)).withUnsafeBytes(append)
                    separator = ",\n"
                }
            }
            try Array("\n]}\n".utf8).withUnsafeBytes(append)
        }
        report.manifest = manifest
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
    private mutating func write(_ item: Fetched) throws -> Manifest.Line? {
        do {
            if let failure { throw failure }
            try meter.monitor.checkCancellation()
            if way == .export, item.record.hasSecrets {
                report.leftOut.append(try item.record.release(by: .listing).item)
                return nil
            }
            guard let record = try item.record.release(by: way).content else { return nil }
            var line = Manifest.Line(record)
            if record.kind == .code { line.code = try storage.read { try record.codeEntry(in: $0)?.uri } }
            let folders = folders(for: record)
            if !record.attachments.isEmpty { line.attachments = try writeAttachments(of: record, in: folders) }
            if record.kind == .note { try addVersions(of: record, to: &line) }
            if let original = record.original {
                let name = record.name ?? record.title + (record.isMarkdown ? ".md" : "")
                let written = try record.namingDamage(to: Field.original.name) {
                    try write(original, at: item.original, as: name, in: folders, of: record)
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
                try skip(record, because: error)
            }
            return line
        } catch {
            try skip(item.record, because: error)
            return nil
        }
    }

    /// An item with attachments gets a folder of its own, in which a note's links work as they are. A photo's
    /// companions lie beside it, where other programs look for them.
    private mutating func folders(for record: ItemRecord) -> [String] {
        var folders = (isWhole && record.trashing != nil ? [".trash"] : []) + Label.components(ofFolder: record.folder)
        if !record.attachments.isEmpty, !record.isMedia {
            folders.append(ownFolders.next(for: record.title, below: folders.joined(separator: "/") + "/"))
        }
        if let top = folders.first, Manifest.isManifestName(top) { folders[0] = "_" + top }
        return folders
    }

    /// Each side of a conflict is written.
    private mutating func writeAttachments(of record: ItemRecord, in folders: [String]) throws -> [Manifest.Line
        .Attached]
    {
        var written: [Manifest.Line.Attached] = []
        for name in record.attachments.map(\.name) {
            let (field, reading) = (Field.attachments[name], record.entry[Field.attachmentTexts[name]])
            // Text that is damaged or incomplete is read again after an import.
            let text = reading.flatMap {
                $0.value.isEmpty ? try? $0.blobs.flatMap { try Pages.split(storage.bytes(of: $0)) } : nil
            }
            for blob in record.entry.standing(field.name).flatMap(\.blobs) {
                let file = try record.namingDamage(to: field.name) {
                    try write(blob, at: nil, as: name, in: folders, of: record)
                }
                written.append(.init(name: name, file: file.path, text: written.last?.name == name ? nil : text))
            }
        }
        return written
    }

    private func addVersions(of record: ItemRecord, to line: inout Manifest.Line) throws {
        let rivals = record.entry.standing(Field.original.name).dropFirst().flatMap(\.blobs)
        if !rivals.isEmpty {
            line.conflicts = (line.conflicts ?? [:]).merging([
                Field.original.name: try rivals.map { try record.text(in: $0, from: storage) }
            ]) { $1 }
        }
        let kept = isWhole ? record.versions.filter { !$0.version.isCurrent || $0.version.name != nil } : []
        guard !kept.isEmpty else { return }
        line.history = try kept.map {
            .init(
                time: Timestamp.text($0.time.milliseconds), name: $0.name, text: try record.text(in: $1, from: storage))
        }
    }

    private mutating func write(
        _ blob: Blob, at locations: [BlobLocation]?, as wanted: String, in folders: [String], of record: ItemRecord
    ) throws -> (path: String, sha256: [UInt8]) {
        // The manifest's names are kept free for it.
        let name = folders.isEmpty && Manifest.isManifestName(wanted) ? "_" + wanted : wanted
        return try target.write(name, in: folders, size: blob.length, modified: record.entry.number(.modified)) {
            append in
            try storage.stream(blob, at: locations) { part in
                try append(part)
                try meter.advance(by: part.count)
            }
        }
    }

    private mutating func skip(_ record: ItemRecord, because cause: any Error) throws {
        guard target.survivesFailure else { throw cause }
        let error = CofferError(cause)
        if error.code == .cancelled || (cause as? SystemError)?.isFullDisk == true { failure = error }
        if error.code == .cancelled { report.wasCancelled = true }
        if error.code == .damaged { report.foundDamage = true }
        report.skipped.append(Skipped(source: record.label, reason: error.description))
    }
}
