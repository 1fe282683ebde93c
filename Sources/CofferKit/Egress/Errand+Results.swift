/// Storing what a model gave. It takes no value of the user's away unless asked to, and never a mark.
extension Errand {
    /// The types that a model may choose among.
    package static let documentTypes = DocumentType.allCases.map(\.rawValue)

    /// Returns the item, and the fields in which the user's own value stayed.
    package func file(_ id: Item.ID, title: String, type: String, folder: String, replacing: Bool) throws -> (
        item: Item, kept: [String]
    ) {
        try store(from: [id]) { transaction, _ in
            let record = try transaction.record(id)
            let known = try transaction.index.counts(of: .folder, under: transaction.rules).keys.sorted()
            let values: [(Field, String)] = [
                (.title, title), (.type, type), (.folder, known.spellings(of: folder).first ?? folder),
            ]
            var (changes, kept): ([Assignment], [String]) = ([], [])
            for (field, text) in values where !text.isEmpty {
                let isUsers = record.entry[field]?.isAutomatic == false
                if isUsers, !replacing {
                    if record.entry.text(field) != text { kept.append(field.name) }
                } else {
                    changes.append(
                        isUsers ? Assignment(field, text.composed) : Assignment(field, text.composed).automatic)
                }
            }
            let marks = try transaction.rules.policy.marks(of: record.entry)
            try transaction.set(changes, on: .item(id))
            try transaction.keep(marks, on: id)
            return (try transaction.listing(id), kept)
        }
    }

    /// Gives an item the fields that it lacks. A value that does not fit its field's type is left out, with a notice.
    package func add(fields: [(name: String, value: String)], to id: Item.ID) throws -> Item {
        try store(from: [id]) { transaction, _ in
            let types = try transaction.entry(.space).fieldTypes
            for (name, value) in fields {
                var edit = ItemEdit()
                edit.fields = [name: value]
                do {
                    try transaction.set(
                        edit.assignments(for: transaction.record(id), fieldTypes: types).map(\.automatic), on: .item(id)
                    )
                } catch let error as CofferError where error.code == .invalid {
                    space.notify("Left out \(name): \(error)")
                }
            }
            return try transaction.listing(id)
        }
    }

    /// Puts a model's reading of a page below the text that the page has, in the place of any earlier one.
    package func add(reading: String, toPage number: Int, of id: Item.ID) throws -> Item {
        let old = try space.withState { try $0.index.existingRecord(id).text }
        var pages =
            try old.map { blob in Pages.split(try withPublicErrors { try space.storage.bytes(of: blob) }) } ?? []
        pages = Pages.setting(reading: reading, onPage: number, of: pages)
        let part = Part(Assignment(.text, "").automatic, text: Pages.join(pages) ?? [])
        return try store(from: [id], sealing: [part]) { transaction, sealed in
            guard try transaction.record(id).text == old else {
                throw CofferError(.failed, "the item's text has just changed. Nothing was stored.")
            }
            try transaction.set(sealed, on: .item(id))
            try transaction.protect(id, ifCalledForBy: [pages])
            return try transaction.listing(id)
        }
    }

    /// A note with every mark that the errand's items have, or had when they were sent.
    package func addNote(_ draft: NoteDraft) throws -> Item {
        let new = try draft.newItem(source: draft.title, now: space.vault.surroundings.now(), on: space.vault.disk)
        let id = Item.ID.random()
        return try store(from: sources, sealing: new.parts) { transaction, sealed in
            let marks = try marks(in: transaction.state).map(\.assignment)
            try transaction.create(
                id, new.values + sealed + marks + [Assignment(.aiUsed, true).automatic], trashed: nil)
            return try transaction.listing(id)
        }
    }

    /// What an answer carries.
    package func marks() throws -> [Mark] { try space.withState(marks) }

    private var sources: [Item.ID] { Set(parcels.flatMap(\.parcel.sources)).sorted() }

    private func marks(in state: State) throws -> [Mark] {
        try Set(state.listing(of: sources).flatMap(\.marks)).union(state.rules.policy.standing(marksAtStart)).sorted()
    }
}

extension Space {
    /// Those of some items that automatic naming covers: documents with text that this device has added since it was
    /// turned on, which the user has not titled and AI has not seen. A copy of an older one is not new.
    package func awaitingNames(among ids: [Item.ID]) throws -> [Item.ID] {
        try withState { state in
            let settings = try state.assistantSettings()
            guard settings.isOn, settings.namesAutomatically, let identity = state.record?.identity else { return [] }
            return try ids.compactMap(state.index.record).filter { record in
                let added = record.entry[.added]
                return added?.writer == Author(identity).id && added?.time ?? 0 >= settings.namingSince
                    && record.kind == .document && record.text != nil && !record.entry.flag(.aiUsed)
                    && !record.entry.flag(.derived)
                    && record.entry[.title]?.isAutomatic != false
            }.map(\.id)
        }
    }
}
