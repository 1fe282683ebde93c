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
    static let expires = Field(name: "expires")
    static let suggestedTitle = Field(name: "suggested-title")
    static let subject = Field(name: "subject")
    static let sender = Field(name: "from")
    static let delivery = Field(name: "delivery", rule: .member)
    static let favourite = Field(name: "favourite", rule: .member)
    static let text = Field(name: "text")
    static let thumbnail = Field(name: "thumbnail")
    static let pages = Field(name: "pages", rule: .member)
    static let width = Field(name: "width", rule: .member)
    static let height = Field(name: "height", rule: .member)
    static let taken = Field(name: "taken", rule: .member)
    static let location = Field(name: "location", rule: .member)
    static let duration = Field(name: "duration", rule: .member)
    static let caption = Field(name: "caption")
    /// Of the space too, where it keeps an album that may be empty.
    static let albums = Family(prefix: "album/", rule: .member)
    static let reading = Field(name: "reading")
    static let trash = Field(name: "trash", rule: .trash)
    static let tombstone = Field(name: "tombstone", rule: .tombstone)
    static let tags = Family(prefix: "tag/", rule: .member)
    static let custom = Family(prefix: "field/", rule: .choice)
    static let marks = Family(prefix: "mark/", rule: .highest)
    static let takenAs = Field(name: "taken-as", rule: .member)
    static let reviewed = Field(name: "reviewed", rule: .member)
    static let archived = Field(name: "archived", rule: .member)
    static let attachments = Family(prefix: "attachment/", rule: .choice)
    static let attachmentTexts = Family(prefix: "attachment-text/", rule: .choice)
    static let history = Family(prefix: "history/", rule: .member)
    static let snapshots = Family(prefix: "snapshot/", rule: .member)
    static let issuer = Field(name: "issuer")
    static let account = Field(name: "account")
    static let counter = Field(name: "counter", rule: .highest)
    static let code = Field(name: "code")
    static let barcode = Field(name: "barcode")
    static let secrets = Family(prefix: "secret/", rule: .choice)
    /// It is a copy, or was made of other items.
    static let derived = Field(name: "derived", rule: .member)
    static let aiUsed = Field(name: "ai-used", rule: .highest)
    static let aiRefused = Field(name: "ai-refused", rule: .highest)
    static let aiConsents = Family(prefix: "ai-consent/", rule: .member)
    static let embeddings = Field(name: "embeddings", rule: .member)
    /// Of a crossing too.
    static let crossingShares = Family(prefix: "crossing-share/", rule: .member)

    // Of a crossing.
    static let sent = Field(name: "sent", rule: .member)
    static let ended = Field(name: "ended", rule: .member)

    // Of a pack.
    static let contents = Field(name: "contents", rule: .member)
    static let dead = Field(name: "dead", rule: .highest)

    // Of a device.
    static let deviceName = Field(name: "name", rule: .member)
    static let deviceKey = Field(name: "key", rule: .member)
    static let auditHead = Field(name: "audit-head", rule: .member)
    static let auditWitnesses = Family(prefix: "audit-witness/", rule: .member)

    // Of the space.
    static let earlierNames = Family(prefix: "earlier-name-key/", rule: .member)
    static let earlierDropKeys = Family(prefix: "earlier-drop-key/", rule: .member)
    static let created = Field(name: "created", rule: .member)
    static let settings = Family(prefix: "setting/", rule: .member)
    static let folderMarks = Family(prefix: "folder-mark/", rule: .highest)
    static let verifiers = Family(prefix: "verifier/", rule: .member)
    static let fieldTypes = Family(prefix: "field-type/", rule: .member)
    static let protectedNames = Family(prefix: "protected-name/", rule: .member)
    static let relays = Family(prefix: "relay/", rule: .member)
    static let links = Family(prefix: "link/", rule: .member)
    static let inboxOn = Field(name: "inbox/on", rule: .member)
    static let inboxSeed = Field(name: "inbox/seed", rule: .member)
    static let inboxPolicy = Field(name: "inbox/policy", rule: .member)
    static let inboxSenders = Family(prefix: "inbox-sender/", rule: .member)

    /// Whether reading the item again makes that field's blob anew.
    static func isRemade(_ field: String) -> Bool {
        field == text.name || field == thumbnail.name || attachmentTexts.member(in: field) != nil
    }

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

extension Fact {
    /// Whether its value is given out only after the passphrase has been asked for again.
    var isSecret: Bool {
        field == Field.code.name || field == Field.barcode.name || Field.secrets.member(in: field) != nil
    }

    /// The packs that its blobs belong in. What is text goes where every device keeps it.
    var packRole: Pack.Role {
        let isFile =
            field == Field.original.name && text != Note.mediaType || Field.attachments.member(in: field) != nil
        return isFile ? .originals : .derived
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
