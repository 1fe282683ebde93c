import CofferStore

/// The fields that this build writes, each with its merge rule. docs/format.md gives their values.
struct Field: Sendable {
    let name: String
    var rule = Fact.Rule.choice

    // Of an item.
    static let kind = Field(name: "kind", rule: .member)
    static let name = Field(name: "name")
    static let original = Field(name: "original")
    static let fingerprint = Field(name: "fingerprint", rule: .member)
    static let added = Field(name: "added", rule: .member)
    static let modified = Field(name: "modified", rule: .member)
    static let title = Field(name: "title")
    static let folder = Field(name: "folder")
    static let type = Field(name: "type")
    static let date = Field(name: "date")
    static let correspondent = Field(name: "correspondent")
    static let favourite = Field(name: "favourite", rule: .member)
    static let text = Field(name: "text")
    static let thumbnail = Field(name: "thumbnail")
    static let pages = Field(name: "pages", rule: .member)
    static let width = Field(name: "width", rule: .member)
    static let height = Field(name: "height", rule: .member)
    static let reading = Field(name: "reading")
    static let trash = Field(name: "trash", rule: .trash)
    static let tombstone = Field(name: "tombstone", rule: .tombstone)
    static let tags = Family(prefix: "tag/", rule: .member)
    static let custom = Family(prefix: "field/", rule: .choice)
    static let marks = Family(prefix: "mark/", rule: .highest)

    // Of a pack.
    static let contents = Field(name: "contents", rule: .member)
    static let dead = Field(name: "dead", rule: .highest)

    // Of a device.
    static let deviceName = Field(name: "name", rule: .member)
    static let deviceKey = Field(name: "key", rule: .member)

    // Of the space.
    static let earlierNames = Family(prefix: "earlier-name-key/", rule: .member)
    static let created = Field(name: "created", rule: .member)
    static let settings = Family(prefix: "setting/", rule: .member)
    static let fieldTypes = Family(prefix: "field-type/", rule: .member)

    /// Fields whose names end in a name of the user's.
    struct Family: Sendable {
        let prefix: String
        let rule: Fact.Rule

        subscript(member: String) -> Field { Field(name: prefix + member, rule: rule) }

        func member(in field: String) -> String? {
            guard field.utf8.starts(with: prefix.utf8) else { return nil }
            return String(decoding: field.utf8.dropFirst(prefix.utf8.count), as: UTF8.self)
        }
    }
}

/// A value for a field, before it becomes a fact.
struct Assignment: Sendable {
    let field: Field
    var value: [UInt8]
    var blobs: [Blob] = []
    var isAutomatic = false

    init(_ field: Field, bytes: [UInt8], blobs: [Blob] = []) {
        (self.field, value, self.blobs) = (field, bytes, blobs)
    }

    /// Empty text clears the field.
    init(_ field: Field, _ text: String, blobs: [Blob] = []) {
        self.init(field, bytes: Array(text.utf8), blobs: blobs)
    }

    init(_ field: Field, _ number: Int) { self.init(field, bytes: ByteWriter.encode { $0.int64(number) }) }
    init(_ field: Field, _ flag: Bool) { self.init(field, bytes: flag ? [1] : []) }

    /// The same value, as one that Coffer worked out rather than the user chose.
    var automatic: Assignment {
        var copy = self
        copy.isAutomatic = true
        return copy
    }
}
