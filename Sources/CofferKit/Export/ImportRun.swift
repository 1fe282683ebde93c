import CofferCrypto
import CofferStore

/// Turns a manifest's lines into arrivals.
struct ImportRun {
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
        var item = NewItem(source: source, values: try line.assignments(), parts: try attachments(of: line))
        item.trashed = try line.trashed.map(Timestamp.milliseconds)
        let existing = try id.flatMap { id in export.present.contains(id) ? try storage.read { try $0.record(id) } : nil
        }
        item.id = existing == nil ? id : nil
        guard let path = line.file else {
            guard line.code != nil || id != nil && line.kind != nil else {
                throw CofferError(.invalid, "it names no file")
            }
            if let twin = try line.code.map({ try twin(of: CodeEntry(uri: $0), isTrashed: item.trashed != nil) })
                ?? existing?.id
            {
                intake.noteDuplicate(source, of: twin)
            } else {
                intake.take(item)
            }
            return nil
        }
        let file = try export.open(path)
        let digest = try file.sha256()
        if let existing, existing.hasAttachments(of: item), try digest == existing.original.flatMap(sha256) {
            intake.noteDuplicate(source, of: existing.id)
            return nil
        }
        var text = line.text.flatMap(Pages.join)
        if let expected = line.sha256, expected.lowercased() != digest.hex {
            storage.notices.post("Warning: \(source) has changed since it was exported. It is stored as it is now.")
            let stale = [Field.pages, .width, .height, .reading, .modified].map(\.name)
            (text, item.values) = (nil, item.values.filter { !stale.contains($0.field.name) })
        }
        let size = try file.stamp().size
        if line.markdown == true, size <= Note.longestText {
            let current = String(decoding: try file.bytes(size, at: 0), as: UTF8.self)
            item.parts += try noteParts(of: line, current: current)
            if line.kind == nil { item.values.append(Assignment(.kind, Item.Kind.note.rawValue)) }
            intake.take(item)
            return nil
        }
        if let text { item.parts.append(Part(Assignment(.text, "").automatic, text: text)) }
        return Arrival(item: item, size: size) { [export] in try export.open(path) }
    }

    private func attachments(of line: Manifest.Line) throws -> [Part] {
        try (line.attachments ?? []).flatMap { attached in
            let name = try Item.Attachment.checkedName(attached.name)
            let text = attached.text.flatMap(Pages.join).map {
                Part(Assignment(Field.attachmentTexts[name], "").automatic, text: $0)
            }
            return [Part(attaching: name) { [export] in try export.open(attached.file) }] + (text.map { [$0] } ?? [])
        }
    }

    private func noteParts(of line: Manifest.Line, current: String) throws -> [Part] {
        var texts = try ([current] + (line.conflicts?[Field.original.name] ?? [])).map {
            (text: $0, part: try Note.part($0))
        }
        var earlier: [Part] = []
        for (number, version) in (line.history ?? []).enumerated() {
            if version.name != nil, number + texts.count >= line.history?.count ?? 0,
                let same = texts.firstIndex(where: { $0.text == version.text })
            {
                texts[same].part.snapshot = version.name
                continue
            }
            let details = EarlierVersion(number: number, time: try Timestamp.milliseconds(version.time))
            earlier.append(Part(earlier: details, named: version.name, text: Array(version.text.utf8)))
        }
        return texts.map(\.part) + earlier
    }

    /// The stored code that has the same secret and settings, after its counter has been raised to this one's.
    private func twin(of code: CodeEntry, isTrashed: Bool) throws -> Item.ID? {
        var code = code
        code.isTrashed = isTrashed
        return try storage.write { transaction in
            try transaction.index.duplicate(of: code).map {
                try transaction.raiseCounter(of: $0.id, to: code.counter).id
            }
        }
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

extension ItemRecord {
    /// An item that comes with an attachment which this one lacks is no duplicate of it, or that file would be lost.
    func hasAttachments(of item: NewItem) -> Bool {
        item.parts.allSatisfy { !$0.isFile || entry.blob($0.field) != nil }
    }
}
