import CofferCrypto
import CofferStore

extension Space {
    /// Stores the notes that `source` hands to its first closure, each with how reports are to name it. What it hands
    /// to the second is reported as skipped. A note that an earlier import stored is a duplicate, even if it has been
    /// edited since.
    ///
    /// This throws only if the vault was left unchanged.
    public func importNotes(
        reads: Bool = true, monitor: Monitor = Monitor(),
        from source: (_ add: (NoteDraft, String) throws -> Void, _ skip: (Skipped) -> Void) throws -> Void
    ) throws -> AddReport {
        try withState { try $0.requireWritable() }
        let intake = Intake(storage, totalSize: 0, monitor: monitor)
        var (count, own): (Int, Set<Item.ID>) = (0, [])
        func add(_ draft: NoteDraft, from name: String) throws {
            if let failure = intake.failure { throw failure }
            count += 1
            monitor.onProgress(.init(stage: "Storing", countsBytes: false, done: Double(count), total: count))
            do {
                var new = try draft.newItem(source: name, now: vault.surroundings.now(), on: vault.disk)
                let fingerprint = draft.fingerprint(on: vault.disk)
                // Each stored note answers for one of the export's, which may have several that are alike.
                let twins = try storage.read { try $0.records(withFingerprint: fingerprint) }.map(\.id)
                if let twin = twins.first(where: { own.insert($0).inserted }) {
                    return intake.noteDuplicate(name, of: twin)
                }
                let id = Item.ID.random()
                own.insert(id)
                new.id = id
                new.values.append(Assignment(.fingerprint, bytes: fingerprint).automatic)
                intake.take(new)
            } catch let error as CofferError where error.code == .invalid {
                intake.skip(Skipped(name, because: error))
            }
        }
        do {
            try source(add, intake.skip)
        } catch {
            guard count > 0 else { throw CofferError(error) }
            intake.skip(Skipped("the rest of the export", because: error))
        }
        var options = AddOptions()
        options.reads = reads
        return try withPublicErrors { try conclude(intake, options: options, monitor: monitor) }
    }
}

extension NoteDraft {
    func newItem(source: String, now: Int, on disk: Disk) throws -> NewItem {
        var details = ItemEdit()
        let shown = title.trimmed.isEmpty ? firstLine : title.split(whereSeparator: \.isNewline).joined(separator: " ")
        details.title = shown.isEmpty ? nil : shown
        // Another app may allow what a folder or a tag here cannot be, and that must not cost the note.
        details.folder = Label.components(ofFolder: folder).map { $0.trimmed == ".." ? "…" : $0 }.joined(separator: "/")
        details.addedTags = Label.fitting(tags)
        details.fields = fields.filter { !$0.key.trimmed.isEmpty }
        (details.isFavourite, details.isArchived) = (isPinned ? true : nil, isArchived ? true : nil)
        let added = (created ?? modified)?.milliseconds ?? now
        if created != nil { details.date = CalendarDate(Timestamp.day(added)) }
        let values = [
            Assignment(.kind, Item.Kind.note.rawValue), Assignment(.added, added),
            Assignment(.modified, modified?.milliseconds ?? added),
        ]
        var names: Set<String> = []
        let files = try attachments.map { attachment in
            let name = try Item.Attachment.checkedName(attachment.name)
            guard names.insert(name).inserted else {
                throw CofferError(.invalid, "two attachments are called \"\(name)\".")
            }
            return Part(attaching: name) { try attachment.content.open(on: disk) }
        }
        return NewItem(
            source: source,
            values: values + (try details.newAssignments()),
            parts: [try Note.part(text)] + files, trashed: isTrashed ? now : nil)
    }

    /// Stands in for a title, without the marks of a heading or a list.
    private var firstLine: String {
        let line = text.prefix(4096).split(whereSeparator: \.isNewline).first { !$0.allSatisfy(\.isWhitespace) } ?? ""
        let bare = Checklist.entry(in: line)?.text ?? String(line.drop { "#>*- \t".contains($0) })
        return String(bare.prefix(80)).trimmed
    }

    /// Leaves out dates, which for a folder of Markdown change whenever it is copied.
    fileprivate func fingerprint(on disk: Disk) -> [UInt8] {
        let message = ByteWriter.encode { writer in
            for part in ["note", title, folder, text] { writer.text(part) }
            writer.list(attachments) { writer, attachment in
                writer.text(attachment.name)
                // One that cannot be read is named when it is to be sealed.
                writer.counted((try? attachment.content.open(on: disk).sha256()) ?? [])
            }
        }
        return Array(SHA256.hash(message).prefix(16))
    }
}

extension NoteDraft.Attachment.Content {
    func open(on disk: Disk) throws -> any ReadableFile {
        switch self {
        case .bytes(let bytes): HeldFile(content: bytes)
        case .file(let path, nil): try disk.open(FilePath(path))
        case .file(let path, let range?):
            FileSlice(whole: try disk.open(FilePath(path)), range: range, path: FilePath(path))
        }
    }
}
