import CofferStore
import FoundationEssentials

/// One field of one item that was changed on several devices at once. Every value is kept until the user chooses.
public struct Conflict: Sendable {
    /// One of the values.
    public struct Side: Sendable {
        /// The value, as text: for a note, all of its text. A secret is masked, and a file is described.
        public let value: String
        /// The name of the device that wrote it, if that is known.
        public let device: String?
        /// When, by that device's clock.
        public let time: Date
    }

    /// Which values to keep.
    @nonexhaustive public enum Choice: Sendable, Equatable {
        /// The value at this position of `sides`.
        case side(Int)
        /// The first stays, and each other goes to a copy of the item.
        case all
    }

    /// The item.
    public let item: Item
    /// The field, such as `title` or `field/amount`.
    public let field: String
    /// The values, in the same order on every device.
    public let sides: [Side]
}

extension Space {
    /// The conflicts of the items outside the trash.
    public func conflicts() throws -> [Conflict] {
        let (names, releases) = try withState { state in
            let conflicted = try state.index.ids(where: "conflict AND trash IS NULL").map(state.index.existingRecord)
            if try conflicted.contains(where: { try state.rules.listing($0).isWithheld }) {
                storage.notices.hint("This leaves out the conflicts of protected items")
            }
            return (
                Dictionary(try state.devices().map { ($0.id, $0.name) }) { $1 },
                try conflicted.map { try state.rules.release($0, by: .snippet) }
            )
        }
        return try releases.flatMap { release in
            let entry = try withState { try $0.index.entry(.item(release.item.id)) }
            return try release.item.conflicts.sorted { $0.key < $1.key }.map { field, values in
                let sides = try zip(values, entry.standing(field)).map { value, fact in
                    Conflict.Side(
                        value: try release.content?.noteText(of: fact, in: storage) ?? value,
                        device: names[fact.writer.description], time: Date(milliseconds: fact.time))
                }
                return Conflict(item: release.item, field: field, sides: sides)
            }
        }
    }

    /// Ends an item's conflicts, or that of one field. Returns the item, and then any copies.
    @discardableResult
    public func resolve(_ id: Item.ID, field: String? = nil, keeping choice: Conflict.Choice) throws -> [Item] {
        _ = try open(id)
        let record = try withState { try $0.index.existingRecord(id) }
        let fields = record.entry.conflictingFields.filter {
            field == nil || $0 == field || Field.custom.member(in: $0) == field
        }
        let sides = fields.map(record.entry.standing)
        guard let most = sides.map(\.count).max() else {
            throw CofferError(.notFound, "\(record.label) has no such conflict.")
        }
        var kept = 0
        if case .side(let position) = choice {
            guard sides.allSatisfy({ $0.indices.contains(position) }) else {
                throw CofferError(.invalid, "that conflict has no side \(position + 1).")
            }
            kept = position
        }
        func assignment(_ fact: Fact) -> Assignment {
            Assignment(Field(name: fact.field, rule: fact.rule), bytes: fact.value, blobs: fact.blobs)
        }
        // The copies come first, so that a crash leaves a value twice and never not at all.
        let copies = try (choice == .all ? 1..<most : 1..<1).map { position in
            try duplicate(record, preferring: sides.compactMap { $0.dropFirst(position).first })
        }
        return try change { transaction in
            // A value that has arrived since was not among those that the user chose from.
            guard try fields.map(transaction.record(id).entry.standing) == sides else {
                throw CofferError(.failed, "\(record.label) has just changed. Look at `coffer conflicts` again.")
            }
            return try transaction.update([id]) { record in
                sides.map { assignment($0[kept]) }
                    + (fields.contains(Field.original.name) ? record.keepingVersions : [])
            } + copies
        }
    }
}
