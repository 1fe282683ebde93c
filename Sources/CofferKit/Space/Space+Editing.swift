import CofferStore

/// Changing items.
extension Space {
    /// Applies one edit to all the items, or to none. An item in the trash stays there.
    @discardableResult
    public func edit(_ ids: [Item.ID], _ edit: ItemEdit) throws -> [Item] {
        try change { transaction in
            let types = try transaction.index.entry(.space).fieldTypes
            return try transaction.update(ids) { try edit.assignments(for: $0, fieldTypes: types) }
        }
    }

    /// Renames a tag on every item, merging it into one that has the new name already. Returns those items,
    /// without any that are withheld.
    @discardableResult
    public func renameTag(_ old: String, to new: String) throws -> [Item] {
        var edit = ItemEdit()
        edit.addedTags = [try Label.name(new, of: "tag")]
        return try change { transaction in
            let records = try transaction.index.ids(tagged: old.trimmed).map(transaction.index.existingRecord)
            let spellings = Set(try records.map(transaction.rules.listing).flatMap(\.tags)).spellings(of: old)
            guard !spellings.isEmpty else { throw CofferError(.notFound, "no item has the tag \"\(old)\".") }
            return try transaction.update(records.filter { $0.tags.contains(where: spellings.contains) }.map(\.id)) {
                edit.removedTags = spellings.filter($0.tags.contains)
                return try edit.assignments(for: $0, fieldTypes: [:])
            }.filter { !$0.isWithheld }
        }
    }

    /// Renames or moves a folder, with all that is below it. Its marks come along. Returns the items that moved,
    /// without any that are withheld.
    @discardableResult
    public func renameFolder(_ old: String, to new: String) throws -> [Item] {
        let (old, new) = (try Label.folder(old), try Label.folder(new))
        let depth = Label.components(ofFolder: old).count
        func top(_ record: ItemRecord) -> String {
            Label.components(ofFolder: record.folder).prefix(depth).joined(separator: "/")
        }
        return try change { transaction in
            let records = try transaction.index.ids(inOrBelow: old).map(transaction.index.existingRecord)
            try transaction.state.requireMayLook(forFolder: old)
            let spellings = Set(records.map(top)).spellings(of: old)
            guard depth > 0, !spellings.isEmpty else { throw CofferError(.notFound, "there is no folder \"\(old)\".") }
            try transaction.copyMarks(ofFolder: old, to: new)
            return try transaction.update(records.filter { spellings.contains(top($0)) }.map(\.id)) { record in
                let below = Label.components(ofFolder: record.folder).dropFirst(depth)
                return [Assignment(.folder, try Label.folder(([new] + below).joined(separator: "/")))]
            }.filter { !$0.isWithheld }
        }
    }

    /// Makes a copy with all the same details. Its content is sealed again under new keys, so that purging either
    /// item leaves nothing of it in the other.
    public func duplicate(_ id: Item.ID) throws -> Item {
        let record = try withState { state in
            try state.requireWritable()
            return try state.index.existingRecord(id)
        }
        guard record.kind != .code else {
            throw CofferError(.refused, "\(record.label) is a code, and a copy of one would only be a duplicate.")
        }
        return try duplicate(record, preferring: [])
    }

    /// With facts to prefer, the copy keeps the title and takes those in place of its own. It starts with no history.
    func duplicate(_ record: ItemRecord, preferring sides: [Fact], titled title: String? = nil) throws -> Item {
        let (originals, derived) = (storage.packWriter(.originals), storage.packWriter(.derived))
        let title = title ?? (sides.isEmpty ? "\(record.title) (copy)" : nil)
        var values =
            [Assignment(.added, vault.surroundings.now()), Assignment(.derived, true).automatic]
            + (title.map { [Assignment(.title, $0)] } ?? [])
        let fields = Set(record.entry.facts.map(\.field)).subtracting(values.map(\.field.name) + [Field.trash.name])
        for field in fields
        where Field.history.member(in: field) == nil && Field.snapshots.member(in: field) == nil
            && !Field.isOfCrossings(field)
        {
            guard let fact = sides.first(where: { $0.field == field }) ?? record.entry.standing(field).first else {
                continue
            }
            let blobs = try withPublicErrors {
                try record.namingDamage(to: field) {
                    try fact.blobs.map { try reseal($0, into: fact.packRole == .originals ? originals : derived) }
                }
            }
            let value = Assignment(Field(name: field, rule: fact.rule), bytes: fact.value, blobs: blobs)
            values.append(fact.isAutomatic ? value.automatic : value)
        }
        let copy = Item.ID.random()
        return try change { transaction in
            try transaction.include(originals)
            try transaction.include(derived)
            try transaction.set(values, on: .item(copy))
            try transaction.keep(transaction.rules.policy.marks(of: transaction.entry(record.entry.subject)), on: copy)
            transaction.audit(AuditEvent(.duplicate, items: [record.id, copy]))
            return try transaction.listing(copy)
        }
    }

    func reseal(_ blob: Blob, into writer: PackWriter) throws -> Blob {
        let locations = try storage.read { try $0.locations(of: blob.id) }
        return try writer.seal(length: blob.length) { buffer, offset in
            var filled = 0
            try storage.stream(blob, at: locations, range: offset..<offset + buffer.count) { part in
                UnsafeMutableRawBufferPointer(rebasing: buffer[filled...]).copyMemory(from: part)
                filled += part.count
            }
        } didSeal: { _ in
        }
    }
}
