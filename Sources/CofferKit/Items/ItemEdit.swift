/// Changes to items. What is nil or empty here is left as it is, and empty text clears a value.
public struct ItemEdit: Sendable, Equatable {
    /// The new title.
    public var title: String?
    /// The new folder, with `/` between nested ones.
    public var folder: String?
    /// The new type.
    public var type: String?
    /// The document's date; `.some(nil)` clears it.
    public var date: CalendarDate??
    /// The day on which it ends; `.some(nil)` clears it.
    public var expires: CalendarDate??
    /// The new correspondent.
    public var correspondent: String?
    /// The new caption.
    public var caption: String?
    /// Whether it is a favourite.
    public var isFavourite: Bool?
    /// Whether it is put away.
    public var isArchived: Bool?
    /// Whether the user has looked over how it was filed.
    public var isReviewed: Bool?
    /// Tags to add.
    public var addedTags: [String] = []
    /// Tags to remove, in any case.
    public var removedTags: [String] = []
    /// The user's own fields, as typed. Each is checked against its field's type; a field with none is text.
    public var fields: [String: String] = [:]

    /// An edit that changes nothing.
    public init() {}

    /// The values for a new item, which has nothing to clear.
    func newAssignments(fieldTypes: [String: FieldType] = [:]) throws -> [Assignment] {
        try assignments(for: nil, fieldTypes: fieldTypes).filter { !$0.value.isEmpty }
    }

    /// The values for one item, or for a new one.
    func assignments(for record: ItemRecord?, fieldTypes: [String: FieldType]) throws -> [Assignment] {
        var values: [String: Assignment] = [:]
        func set(_ assignment: Assignment) { values[assignment.field.name] = assignment }
        if let title { set(Assignment(.title, try Label.text(title, of: "title"))) }
        if let folder { set(Assignment(.folder, try Label.folder(folder))) }
        if let type { set(Assignment(.type, try Label.text(type, of: "type", limit: Label.longestName))) }
        if let date { set(Assignment(.date, date?.description ?? "")) }
        if let expires { set(Assignment(.expires, expires?.description ?? "")) }
        if let correspondent { set(Assignment(.correspondent, try Label.text(correspondent, of: "correspondent"))) }
        if let caption { set(Assignment(.caption, try Label.text(caption, of: "caption"))) }
        if let isFavourite { set(Assignment(.favourite, isFavourite)) }
        if let isArchived { set(Assignment(.archived, isArchived)) }
        if let isReviewed { set(Assignment(.reviewed, isReviewed)) }

        var tags = record?.tags ?? []
        for tag in removedTags.flatMap({ tags.spellings(of: $0) }) {
            set(Assignment(Field.tags[tag], false))
            tags.removeAll { $0 == tag }
        }
        for typed in addedTags {
            let name = try Label.name(typed, of: "tag")
            let tag = tags.first { $0.lowercased() == name.lowercased() } ?? name
            set(Assignment(Field.tags[tag], true))
            tags.append(tag)
        }
        let knownFields = Array(fieldTypes.keys) + (record?.fields.keys.sorted() ?? [])
        for (typed, value) in fields {
            let given = try Label.name(typed, of: "field's name")
            let name = knownFields.first { $0.lowercased() == given.lowercased() } ?? given
            let text = try Label.text(value, of: "field")
            if record?.kind == .card, !text.isEmpty { try Card.requireOpen(name, value: text, beside: record) }
            let stored = text.isEmpty ? "" : try FieldValue(text, as: fieldTypes[name] ?? .text).stored
            set(Assignment(Field.custom[name], stored))
        }
        return Array(values.values)
    }
}
