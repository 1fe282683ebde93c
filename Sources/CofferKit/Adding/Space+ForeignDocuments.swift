import CofferStore
import FoundationEssentials

/// A document from another app, with the filing and the text that it had there.
package struct ForeignDocument {
    package let source: String
    package let name: String
    package let content: NoteDraft.Attachment.Content
    package var details = ItemEdit()
    package var fields: [(name: String, value: FieldValue)] = []
    package var text = ""
    package var added: Date?
    package var modified: Date?
    package var isTrashed = false

    package init(source: String, name: String, content: NoteDraft.Attachment.Content) {
        (self.source, self.name, self.content) = (source, name, content)
    }
}

extension Space {
    /// Stores documents as `add` does, but keeps their text and their filing: reading only makes thumbnails.
    package func importDocuments(
        reads: Bool, monitor: Monitor,
        from source: (_ add: (ForeignDocument) throws -> Void, _ skip: (Skipped) -> Void) throws -> Void
    ) throws -> AddReport {
        try withState { try $0.requireWritable() }
        let intake = Intake(storage, totalSize: 0, monitor: monitor)
        var types: [String: FieldType] = [:]
        var details: [String: [Assignment]] = [:]
        func add(_ document: ForeignDocument) throws {
            if let failure = intake.failure { throw failure }
            do {
                let file = try document.content.open(on: vault.disk)
                let item = try document.newItem(now: vault.surroundings.now())
                details[item.source] = item.values
                intake.take([Arrival(item: item, size: try file.stamp().size) { file }])
                for (name, value) in document.fields where value.type != .text { types[name] = value.type }
            } catch {
                intake.skip(Skipped(document.source, because: error))
            }
        }
        do {
            try source(add, intake.skip)
        } catch {
            intake.skip(Skipped("the rest of the export", because: error))
        }
        intake.finish()
        if intake.failure == nil { try complete(intake.duplicates, with: details) }
        var options = AddOptions()
        options.reads = reads
        let report = try withPublicErrors { try conclude(intake, options: options, monitor: monitor) }
        let known = try fieldTypes().keys.map { $0.lowercased() }
        for (name, type) in types where intake.failure == nil && !known.contains(name.lowercased()) {
            try defineField(name, as: type)
        }
        return report
    }

    /// Gives items that were here already the other app's filing, wherever the user has not filed them here.
    private func complete(_ duplicates: [(source: String, id: Item.ID)], with details: [String: [Assignment]]) throws {
        let ownFields = [Field.name, .added, .modified, .kind].map(\.name)
        var messages: [String] = []
        try withState { state in
            messages = []
            try state.write { transaction in
                for (source, id) in duplicates {
                    _ = try transaction.update([id]) { record in
                        let offered = (details[source] ?? []).filter { !ownFields.contains($0.field.name) }
                        let free = offered.filter { record.entry[$0.field]?.isAutomatic != false }
                        let kept = offered.filter { value in
                            record.entry[value.field].map { !$0.isAutomatic && $0.value != value.value } == true
                        }
                        if !free.isEmpty {
                            messages.append("\(record.label) was here already, and gets the details of \(source).")
                        }
                        if !kept.isEmpty {
                            messages.append(
                                "\(record.label) keeps its own \(kept.map(\.field.name).sorted().joined(separator: ", ")), which the export has otherwise."
                            )
                        }
                        return free
                    }
                }
            }
        }
        messages.forEach(notify)
    }
}

extension ForeignDocument {
    fileprivate func newItem(now: Int) throws -> NewItem {
        var values = try details.newAssignments()
        values += [Assignment(.name, name.composed), Assignment(.kind, Item.Kind.document.rawValue)]
        for (field, time) in [(Field.added, added), (.modified, modified)] {
            values.append(Assignment(field, time?.milliseconds ?? now))
        }
        var names: Set<String> = []
        for (given, value) in fields {
            // A value that is too long for one field goes on in the next, and a name that is taken gets a number.
            for piece in Array(value.text.unicodeScalars).batches(of: Label.longestText) {
                let name =
                    (1...).lazy.map { $0 == 1 ? given : "\(given) \($0)" }.first { !names.contains($0.lowercased()) }
                    ?? given
                names.insert(name.lowercased())
                let stored = try FieldValue(String(String.UnicodeScalarView(piece)), as: value.type).stored
                values.append(Assignment(Field.custom[try Label.name(name, of: "field's name")], stored))
            }
        }
        // Even no text at all is the other app's finding, and is not read again unasked.
        let pages =
            Pages.join(text.split(separator: "\u{c}", omittingEmptySubsequences: false).map(String.init)) ?? [0x0a]
        return NewItem(
            source: source, values: values, parts: [Part(Assignment(.text, "").automatic, text: pages)],
            trashed: isTrashed ? now : nil)
    }
}
