import CofferReader
import CofferStore

/// Keeping cards.
extension Space {
    /// Stores a card.
    @discardableResult
    public func addCard(_ card: CardEdit) throws -> Item {
        try apply(card, to: nil)
    }

    /// Changes a card. A new photo takes the place of the old one of that side.
    @discardableResult
    public func edit(card id: Item.ID, _ edit: CardEdit) throws -> Item { try apply(edit, to: id) }

    /// A card with its secrets.
    public func card(_ id: Item.ID, confirmation: Space.Confirmation) throws -> Card {
        let way = WayOut.confirmed(try proof(from: confirmation))
        let release = try withState { try $0.open($0.index.cardRecord(id), by: way) }
        return Card(item: release.item, secrets: release.content?.secrets ?? [:], barcode: release.content?.barcode)
    }

    /// The barcode that the card's number calls for, if any.
    private func numberBarcode(after edit: CardEdit, to existing: Item.ID?) throws -> Card.Barcode? {
        // Numbers are printed in groups, which are no part of what is encoded.
        func encoded(_ number: String) -> String {
            number.allSatisfy { $0.isNumber || $0 == " " } ? number.filter(\.isNumber) : number.trimmed
        }
        let old = try existing.map { id in try withState { try $0.index.cardRecord(id) } }
        let (before, typed) = (
            old?.secrets[Card.numberField].map(encoded), edit.secrets.first { $0.key.folded == Card.numberField }?.value
        )
        let number = typed.map(encoded) ?? before ?? ""
        if let format = edit.numberFormat {
            guard !number.isEmpty else { throw CofferError(.invalid, "the card has no number to draw as a barcode.") }
            return Card.Barcode(format: format, text: number)
        }
        guard let barcode = old?.barcode, let before, number != before else { return nil }
        if barcode.text == before, !number.isEmpty { return Card.Barcode(format: barcode.format, text: number) }
        notify("Warning: the card keeps its barcode, which may be that of the old number.")
        return nil
    }

    private func apply(_ given: CardEdit, to existing: Item.ID?) throws -> Item {
        var edit = given
        // What is replaced has no history, and whether a number suits a barcode tells of it.
        if let existing, edit.touchesSecrets {
            _ = try withState { try $0.rules.release($0.index.cardRecord(existing), by: .viewing) }
        }
        if edit.barcode == nil, let barcode = try numberBarcode(after: edit, to: existing) { edit.barcode = barcode }
        if case .some(let barcode?) = edit.barcode { _ = try vault.draw(barcode) }
        let sides = try zip(Card.sides, [edit.front, edit.back]).compactMap { side, path in
            try
                (path.map { try vault.openPicture(at: FilePath($0)) }
                ?? edit.photos[side].map { try vault.picture(in: HeldFile(content: $0), named: "the \(side)") }).map {
                    (side, $0)
                }
        }
        let photos = sides.map { side, picture in
            let (file, type) = picture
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
    fileprivate var touchesSecrets: Bool {
        !secrets.isEmpty || barcode != nil || numberFormat != nil || front != nil || back != nil || !photos.isEmpty
    }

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
