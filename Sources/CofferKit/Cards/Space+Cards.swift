import CofferReader
import CofferStore

/// Keeping cards.
extension Space {
    /// Stores a card.
    @discardableResult
    public func addCard(_ card: CardEdit) throws -> Item {
        for name in card.details.fields.keys { try Card.requireOpen(name, beside: nil) }
        return try apply(card, to: nil)
    }

    /// Changes a card. A new photo takes the place of the old one of that side.
    @discardableResult
    public func edit(card id: Item.ID, _ edit: CardEdit) throws -> Item { try apply(edit, to: id) }

    /// A card with its secrets.
    public func card(_ id: Item.ID, confirmation: Confirmation) throws -> Card {
        let way = try wayOut(with: confirmation)
        let release = try withState { try $0.index.cardRecord(id).release(by: way) }
        return Card(item: release.item, secrets: release.content?.secrets ?? [:], barcode: release.content?.barcode)
    }

    private func apply(_ edit: CardEdit, to existing: Item.ID?) throws -> Item {
        if case .some(let barcode?) = edit.barcode { _ = try vault.draw(barcode) }
        let sides = [("front", edit.front), ("back", edit.back)].compactMap { side, path in
            path.map { (side, FilePath($0)) }
        }
        let photos = try sides.map { side, path in
            let (file, type) = try vault.openPicture(at: path)
            return Part(
                attaching: "\(side).\(type.name.split(separator: "/").last ?? "")".replacing("jpeg", with: "jpg")
            ) { file }
        }
        let id = existing ?? .random()
        return try change(sealing: photos) { transaction, sealed in
            if existing == nil {
                let values = [Assignment(.kind, Item.Kind.card.rawValue), Assignment(.added, transaction.now)]
                try transaction.create(id, values, trashed: nil)
            } else {
                _ = try transaction.index.cardRecord(id)
            }
            _ = try transaction.update([id]) { record in
                let replaced = record.attachments.map(\.name).filter { name in
                    sides.contains { $0.0 == FileName(name).stem }
                        && !sealed.contains { $0.field.name == Field.attachments[name].name }
                }
                return try sealed + replaced.map { Assignment(Field.attachments[$0], "") }
                    + edit.secretAssignments(for: record)
            }
            let types = try transaction.index.entry(.space).fieldTypes
            return try transaction.update([id]) { try edit.details.assignments(for: $0, fieldTypes: types) }[0]
        }
    }
}

extension CardEdit {
    fileprivate func secretAssignments(for record: ItemRecord) throws -> [Assignment] {
        var values: [String: Assignment] = [:]
        for (typed, value) in secrets {
            let given = try Label.name(typed, of: "field's name")
            let name = ([Card.numberField] + record.secrets.keys).first { $0.folded == given.folded } ?? given
            guard name.folded != Field.barcode.name else {
                throw CofferError(.invalid, "no field can be called \"\(name)\", which is the card's barcode.")
            }
            values[name] = Assignment(Field.secrets[name], try Label.text(value, of: "field"))
        }
        return values.values + (barcode.map { [Assignment(.barcode, $0?.stored ?? "")] } ?? [])
    }
}

extension Index {
    fileprivate func cardRecord(_ id: Item.ID) throws -> ItemRecord {
        let record = try existingRecord(id)
        guard record.kind == .card else { throw CofferError(.failed, "\(record.label) is not a card.") }
        return record
    }
}
