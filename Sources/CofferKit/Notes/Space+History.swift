/// A note's earlier texts. They stay until the note is purged.
extension Space {
    /// Every version, the oldest first.
    public func history(of id: Item.ID) throws -> [Note.Version] { try releasedNote(id).record.versions.map(\.version) }

    /// The text of one version.
    public func text(of id: Item.ID, version: Note.Version.ID) throws -> String {
        let record = try releasedNote(id).record
        return try record.text(in: record.version(version).blob, from: storage)
    }

    /// Makes an earlier text the current one, as a new version.
    @discardableResult
    public func restore(version: Note.Version.ID, of id: Item.ID) throws -> Note {
        try setText(text(of: id, version: version), of: id)
    }

    /// Names a version. An empty name takes that away.
    public func name(version: Note.Version.ID, of id: Item.ID, as name: String) throws {
        let name = try Label.text(name, of: "snapshot's name", limit: Label.longestName)
        guard Int(name) == nil, !name.contains("..") else {
            throw CofferError(.invalid, "a version's name cannot be a number or have \"..\" in it.")
        }
        _ = try releasedNote(id)
        try change { transaction in
            _ = try transaction.update([id]) { [Assignment(Field.snapshots[try $0.version(version).version.id], name)] }
        }
    }

    /// Makes a new note of a version's text, with this note's details and attachments.
    public func branch(version: Note.Version.ID, of id: Item.ID, title: String? = nil) throws -> Item {
        let record = try releasedNote(id).record
        let (found, blob) = try record.version(version)
        let text = Fact(
            version: .zero, field: Field.original.name, rule: Field.original.rule, isAutomatic: false, time: 0,
            writer: .zero, value: Array(Note.mediaType.utf8), blobs: [blob])
        let title = try Label.text(title ?? "\(record.title) (\(found.name ?? "branch"))", of: "title")
        return try duplicate(record, preferring: [text], titled: title)
    }
}
