import CofferStore

/// Writes items and their manifest, for an export or a share.
struct ExportRun {
    let storage: Storage
    let target: any ExportTarget
    let way: WayOut
    let separatesTrash: Bool
    var meter: ByteMeter
    var report = ExportReport()
    /// What stopped the whole export.
    var failure: CofferError?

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
            guard let record = try item.record.release(by: way).content else { return nil }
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
                try skip(record, because: error)
            }
            return line
        } catch {
            try skip(item.record, because: error)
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
