import CofferStore

/// Writes items and their manifest, for an export or a share.
struct ExportRun {
    let storage: Storage
    let target: any ExportTarget
    let departure: Departure
    let rules: Rules
    let stripper: Stripper
    let watermarker: Watermarker
    /// Whether it is of the whole space, and so has the trash in a folder of its own, and the notes' earlier texts.
    let isWhole: Bool
    var meter: ByteMeter
    /// Whether only the files go, with their titles and marks: no folders, tags, fields or text.
    var isBare = false
    var report = ExportReport()
    /// What stopped the whole export.
    var failure: CofferError?

    /// The folders that notes and cards have been given for their attachments.
    var ownFolders = ExportNames()

    /// Whether the first photo of each name in each folder had companions.
    var shots: [String: Bool] = [:]

    /// How many of the report's skipped files were refused.
    var refusedCount = 0

    private typealias Fetched = (record: ItemRecord, original: [BlobLocation]?, text: [BlobLocation]?)

    mutating func write(_ ids: [Item.ID], under header: Manifest.Header) throws {
        let manifest = try target.complete { append in
            var separator = "\n"
            try (Manifest.encode(header).dropLast() + #","items":["#.utf8).withUnsafeBytes(append)
            for batch in ids.batches(of: 256) {
                for item in try fetch(batch) {
                    guard let line = try write(item).map({ isBare ? $0.bare : $0 }) else { continue }
                    try (separator.utf8 + Manifest.encode(line)).withUnsafeBytes(append)
                    separator = ",\n"
                }
            }
            try requireSomethingCleaned()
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
            if !departure.isShare, departure.secrets == nil, item.record.hasSecrets {
                report.leftOut.append(rules.listing(item.record))
                return nil
            }
            let release = try rules.release(item.record, by: .leaving(departure))
            guard let record = release.content else { return nil }
            var line = Manifest.Line(record)
            line.marks = release.item.marks.isEmpty ? nil : Set(release.item.marks).portable.map(\.stored)
            if record.kind == .code { line.code = try storage.read { try record.codeEntry(in: $0)?.uri } }
            // Before its attachments, which must not leave without it.
            let original = try record.original.map { blob in
                try record.namingDamage(to: Field.original.name) {
                    try outgoing(
                        blob, at: item.original, named: record.exportedName,
                        of: release)
                }
            }
            line.strip(stripper.level, isCleaned: original?.file.copy != nil)
            let attachments = record.attachments.map(\.name).filter { !stripper.leavesOut(attachment: $0, of: record) }
            let folders = folders(for: record, hasAttachments: !attachments.isEmpty)
            var files: [(file: OutgoingFile, path: String)] = []
            if !attachments.isEmpty {
                line.attachments = try write(attachments, of: record, as: release, in: folders, noting: &files)
            }
            // The manifest has no watermark, so it gets none of a privileged item's text.
            if record.kind == .note, !release.isPrivileged { try addVersions(of: record, to: &line) }
            if let (original, name) = original {
                if line.name != nil { line.name = name }
                let written = try record.namingDamage(to: Field.original.name) {
                    try write(original, as: name, in: folders, of: record)
                }
                (line.file, line.sha256, line.size) = (written.path, written.sha256.hex, original.size)
                files.append((original, written.path))
            }
            report.exported.append(
                .init(
                    id: record.id, file: line.file, stripped: files.filter { $0.file.copy != nil }.map(\.path),
                    notCleaned: files.compactMap { file, path in
                        file.whyNotCleaned.map { Skipped(source: path, reason: $0) }
                    }))
            guard !release.isPrivileged, !isBare else { return line }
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

    private func outgoing(_ blob: Blob, at locations: [BlobLocation]?, named name: String, of release: Release) throws
        -> (file: OutgoingFile, name: String)
    {
        let file = try stripper.outgoing(blob, at: locations)
        return try release.isPrivileged ? watermarker.marked(file, named: name) : (file, name)
    }

    /// An item with attachments gets a folder of its own, in which a note's links work as they are. A photo's
    /// companions lie beside it, where other programs look for them.
    private mutating func folders(for record: ItemRecord, hasAttachments: Bool) -> [String] {
        var folders = (isWhole && record.trashing != nil ? [".trash"] : []) + Label.components(ofFolder: record.folder)
        if isBare { folders = [] }
        var isApart = hasAttachments && !record.isMedia
        if record.isMedia, let name = record.name {
            // Beside another photo of the same name, companions would seem to be that one's.
            let shot = (folders + [name.lowercased()]).joined(separator: "/")
            isApart = shots[shot].map { $0 || hasAttachments } ?? false
            shots[shot] = shots[shot] ?? hasAttachments
        }
        if isApart {
            folders.append(ownFolders.next(for: record.title, below: folders.joined(separator: "/") + "/"))
        }
        if let top = folders.first, Manifest.isManifestName(top) { folders[0] = "_" + top }
        return folders
    }

    /// Each side of a conflict is written.
    private mutating func write(
        _ attachments: [String], of record: ItemRecord, as release: Release, in folders: [String],
        noting files: inout [(file: OutgoingFile, path: String)]
    ) throws -> [Manifest.Line.Attached] {
        var written: [Manifest.Line.Attached] = []
        for name in attachments {
            let (field, reading) = (Field.attachments[name], record.entry[Field.attachmentTexts[name]])
            // Text that is damaged or incomplete is read again after an import.
            let text = reading.flatMap {
                $0.value.isEmpty && !release.isPrivileged
                    ? try? $0.blobs.flatMap { try Pages.split(storage.bytes(of: $0)) } : nil
            }
            for blob in record.entry.standing(field.name).flatMap(\.blobs) {
                do {
                    let path = try record.namingDamage(to: field.name) {
                        let (file, name) = try outgoing(blob, at: nil, named: name, of: release)
                        let path = try write(file, as: name, in: folders, of: record).path
                        files.append((file, path))
                        return path
                    }
                    written.append(.init(name: name, file: path, text: written.last?.name == name ? nil : text))
                } catch let refusal as Stripper.Refusal {
                    try refuse("\(name) of \(record.label)", because: refusal)
                }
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
        _ file: OutgoingFile, as wanted: String, in folders: [String], of record: ItemRecord
    ) throws -> (path: String, sha256: [UInt8]) {
        // The manifest's names are kept free for it.
        let name = folders.isEmpty && Manifest.isManifestName(wanted) ? "_" + wanted : wanted
        // A picture's file time is usually when it was taken.
        let modified = isBare || stripper.level == .all && file.copy != nil ? nil : record.entry.number(.modified)
        return try target.write(name, in: folders, size: file.size, modified: modified) { append in
            try file.write(to: append) { try meter.advance(by: $0) }
        }
    }

    private mutating func refuse(_ source: String, because refusal: Stripper.Refusal) throws {
        let refused = Skipped(source: source, reason: "it cannot be \(refusal.action): \(refusal.clause)")
        guard target.survivesFailure else { throw Self.nothingWritten([refused]) }
        report.skipped.append(refused)
        refusedCount += 1
    }

    /// An export of which every file was refused leaves no manifest either.
    private func requireSomethingCleaned() throws {
        if report.exported.isEmpty, refusedCount > 0, refusedCount == report.skipped.count {
            throw Self.nothingWritten(report.skipped)
        }
    }

    private static func nothingWritten(_ refused: [Skipped]) -> CofferError {
        let lines = refused.map { "\($0.source): \($0.reason).\n" }.joined()
        let remedy = lines.contains("be stripped") ? " `--strip none` writes files as they are." : ""
        return CofferError(.refused, lines + "Nothing was written." + remedy)
    }

    private mutating func skip(_ record: ItemRecord, because cause: any Error) throws {
        if let refusal = cause as? Stripper.Refusal {
            return try refuse(record.name.map { "\($0) (\(record.id.short))" } ?? record.label, because: refusal)
        }
        guard target.survivesFailure else { throw cause }
        let error = CofferError(cause)
        if error.code == .cancelled || (cause as? SystemError)?.isFullDisk == true { failure = error }
        if error.code == .cancelled { report.wasCancelled = true }
        if error.code == .refused { refusedCount += 1 }
        if error.code == .damaged { report.foundDamage = true }
        // A rule names the item itself.
        let reason =
            error.description.hasPrefix(record.label + " ")
            ? "it" + error.description.dropFirst(record.label.count).dropLast() : error.description
        report.skipped.append(Skipped(source: record.label, reason: reason))
    }
}
