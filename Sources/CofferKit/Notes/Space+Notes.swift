import CofferStore

/// Writing notes.
extension Space {
    /// Stores a note, and reads its attachments.
    ///
    /// - Parameter details: Applied on top of the draft's own.
    @discardableResult
    public func addNote(_ draft: NoteDraft, details: ItemEdit = ItemEdit(), monitor: Monitor = Monitor()) throws -> Item
    {
        var draft = draft
        for name in draft.attachments.map(\.name) where !draft.text.contains(name) { draft.text.addLink(to: name) }
        let new = try draft.newItem(source: draft.title, now: vault.surroundings.now(), on: vault.disk)
        let id = Item.ID.random()
        try change(sealing: new.parts) { transaction, sealed in
            try transaction.create(id, new.values + sealed, trashed: new.trashed)
            let types = try transaction.index.entry(.space).fieldTypes
            _ = try transaction.update([id]) { try details.assignments(for: $0, fieldTypes: types) }
        }
        return try readAttachments(of: id, monitor: monitor)
    }

    /// As `addNote`, with the version that an editor goes on from. The text is the caller's own, so no mark withholds it.
    package func newNote(_ draft: NoteDraft, details: ItemEdit) throws -> Note {
        let item = try addNote(draft, details: details)
        let current = try withState { try $0.index.existingRecord(item.id).versions.first(where: \.version.isCurrent) }
        return Note(item: item, text: draft.text, version: current?.version.id ?? "")
    }

    /// A note and its text. In a conflict, that is the first side.
    public func note(_ id: Item.ID) throws -> Note {
        let (item, record) = try releasedNote(id)
        guard let current = record.versions.first(where: \.version.isCurrent) else {
            return Note(item: item, text: "", version: "")
        }
        return Note(item: item, text: try record.text(in: current.blob, from: storage), version: current.version.id)
    }

    /// Gives a note a new text. The old one stays in its history.
    ///
    /// - Parameter base: The version that the user started from. Any other text that the note has by now is kept
    ///   beside the new one, as a conflict. With nil, all is replaced.
    @discardableResult
    public func setText(_ text: String, of id: Item.ID, editing base: Note.Version.ID? = nil) throws -> Note {
        _ = try releasedNote(id, toWrite: true)
        // Damage to the old text must not keep a new one out.
        if let now = try? note(id), now.text.utf8.elementsEqual(text.utf8),
            now.item.conflicts[Field.original.name] == nil
        {
            return now
        }
        return try replaceText(of: id, by: text, editing: base, attaching: [])
    }

    /// Adds files to a note, with a link to each at the end of its text, and reads them. A name that is taken gets a
    /// number.
    @discardableResult
    public func attach(_ paths: [String], to id: Item.ID, monitor: Monitor = Monitor()) throws -> Item {
        let note = try note(id)
        var (text, parts, names) = (note.text, [Part](), ExportNames())
        for taken in note.item.attachments { _ = names.next(for: taken.name, below: "") }
        for path in paths.map({ FilePath($0) }) {
            let name = try Item.Attachment.checkedName(
                names.next(for: path.lastComponent.description.composed, below: ""))
            let disk = vault.disk
            parts.append(Part(attaching: name) { try disk.open(path) })
            text.addLink(to: name)
        }
        _ = try replaceText(of: id, by: text, editing: note.version, attaching: parts)
        return try readAttachments(of: id, monitor: monitor)
    }

    /// The note, if its content may be seen.
    ///
    /// - Parameter toWrite: Whether nothing of it will be shown, so that a text can still be saved after a lock.
    func releasedNote(_ id: Item.ID, toWrite: Bool = false) throws -> (item: Item, record: ItemRecord) {
        let release = try withState { state in
            let record = try state.index.existingRecord(id)
            return try toWrite ? state.rules.release(record, by: .viewing) : state.open(record, by: .viewing)
        }
        guard let record = release.content, record.kind == .note else {
            throw CofferError(.failed, "\(release.item.mention) is not a note.")
        }
        guard record.mediaType?.family ?? .text == .text || record.original?.length == 0 else {
            throw CofferError(.failed, "\(record.label) is a file that is not text, so it has no versions to edit.")
        }
        return (release.item, record)
    }

    private func replaceText(of id: Item.ID, by text: String, editing base: Note.Version.ID?, attaching files: [Part])
        throws -> Note
    {
        _ = try releasedNote(id, toWrite: true)
        return try change(sealing: [Note.part(text)] + files) { transaction, sealed in
            let item = try transaction.update([id]) { record in
                try transaction.set(record.keepingVersions, on: .item(id))
                // A file that was added as a note becomes Markdown. Its bytes stay, as an attachment.
                if !record.isMarkdown, let file = record.entry[.original] {
                    var names = ExportNames()
                    for taken in record.attachments { _ = names.next(for: taken.name, below: "") }
                    let name = names.next(for: record.name ?? "original", below: "")
                    let kept = [
                        Assignment(Field.attachments[name], bytes: file.value, blobs: file.blobs),
                        Assignment(Field.attachmentTexts[name], "").automatic,
                    ]
                    try transaction.set(kept, on: .item(id))
                }
                try transaction.unset([.text, .reading, .pages], on: .item(id))
                try transaction.set(sealed, on: .item(id)) {
                    base == nil || $0.text != Note.mediaType || $0.blobs.first?.id.description == base
                }
                return [Assignment(.modified, transaction.now)]
            }
            return Note(item: item[0], text: text, version: sealed[0].blobs[0].id.description)
        }
    }

    /// The attachments are stored already, so a failure here is only a notice.
    private func readAttachments(of id: Item.ID, monitor: Monitor) throws -> Item {
        do {
            _ = try read([id], password: nil, monitor: monitor, where: \.wasNeverRead)
        } catch {
            notify("The files are stored, but reading them stopped: \(CofferError(error)) `coffer read` tries again.")
        }
        return try item(id)
    }
}

extension String {
    /// Adds a paragraph of Markdown that links to a file beside it, or shows it if it is a picture.
    fileprivate mutating func addLink(to name: String) {
        let target = name.percentEncoded { $0 > 0x7f || $0.isLetterOrDigit || ".-_".utf8.contains($0) }
        let label = name.map { "[]\\".contains($0) ? "\\\($0)" : String($0) }.joined()
        self +=
            (isEmpty ? "" : utf8.last == 0x0a ? "\n" : "\n\n")
            + "\(Item.Attachment.isPicture(name) ? "!" : "")[\(label)](\(target))\n"
    }
}
