import CofferStore
import FoundationEssentials

/// The manifest.json of an export: everything about its files that the files themselves do not hold.
enum Manifest {
    static let format = "coffer-export"
    static let version = 1
    static let fileName = "manifest.json"

    /// Exports into one folder number their manifests.
    static func isManifestName(_ name: String) -> Bool {
        name.lowercased().hasPrefix("manifest") && name.lowercased().hasSuffix(".json")
            && name.dropFirst(8).dropLast(5).allSatisfy { " ()0123456789".contains($0) }
    }

    /// The manifests among some names. The latest export's comes first, and its details win.
    static func names(among names: [String]) -> [String] {
        names.filter(isManifestName).sorted { ($0.count, $0) > ($1.count, $1) }
    }

    struct Header: Codable {
        var format: String?
        var version: Int?
        var settings: [String: String]?
        var fields: [String: String]?
        /// Those that stay when they are empty.
        var albums: [String]?
        /// The marks of folders.
        var marks: [String: [String]]?
    }

    /// One item. Only `file` is needed, so that a script can write a manifest too.
    struct Line: Codable {
        struct Value: Codable {
            let type: String
            let value: String
        }

        struct Attached: Codable {
            let name: String
            let file: String
            var text: [String]?
        }

        /// An earlier text of a note.
        struct Version: Codable {
            let time: String
            var name: String?
            let text: String
        }

        var id: String?
        /// Relative to the manifest, with `/` between names.
        var file: String?
        var sha256: String?
        var size: Int?
        var kind: String?
        var title: String?
        var name: String?
        var folder: String?
        var tags: [String]?
        var type: String?
        var date: String?
        var expires: String?
        var suggestion: String?
        var correspondent: String?
        /// Empty if the user has cleared it.
        var caption: String?
        var albums: [String]?
        var favourite: Bool?
        var fields: [String: Value]?
        var added: String?
        var modified: String?
        var trashed: String?
        var pages: Int?
        var width: Int?
        var height: Int?
        var text: [String]?
        /// Why `text` is not all of it.
        var unread: String?
        /// The fields whose values Coffer worked out, and may work out again.
        var automatic: [String]?
        /// For each field in conflict, the values beside the one above, as the format stores them.
        var conflicts: [String: [String]]?
        var archived: Bool?
        var reviewed: Bool?
        var attachments: [Attached]?
        /// Whether the file is a note's own text.
        var markdown: Bool?
        /// The oldest first. A last one with the file's text only names the current version.
        var history: [Version]?
        /// What lets an import from another app see that it has brought this note before.
        var fingerprint: String?
        /// An otpauth URI.
        var code: String?
        var secrets: [String: String]?
        /// Its format, a colon and its text.
        var barcode: String?
        var subject: String?
        var from: String?
        var marks: [String]?
    }

    static func encode(_ value: some Encodable) throws -> [UInt8] {
        let encoder = JSONEncoder()
        encoder.outputFormatting = [.sortedKeys, .withoutEscapingSlashes]
        return Array(try encoder.encode(value))
    }
}

extension Manifest.Line {
    /// The fields that hold plain text, and so can be in conflict.
    private static var textFields: [(field: Field, path: WritableKeyPath<Self, String?>)] {
        [
            (.kind, \.kind), (.title, \.title), (.name, \.name), (.folder, \.folder), (.type, \.type), (.date, \.date),
            (.correspondent, \.correspondent), (.expires, \.expires), (.suggestedTitle, \.suggestion),
            (.caption, \.caption), (.subject, \.subject), (.sender, \.from),
        ]
    }

    /// With only what it takes to show and import the files.
    var bare: Self {
        Self(
            file: file, sha256: sha256, size: size, kind: kind, title: title, name: name,
            attachments: attachments?.map { Attached(name: $0.name, file: $0.file) }, markdown: markdown, marks: marks)
    }

    init(_ record: ItemRecord) {
        let entry = record.entry
        for (field, path) in Self.textFields { self[keyPath: path] = entry.text(field) }
        (id, title, size, tags) = (record.id.description, record.title, record.original?.length, record.tags)
        (kind, favourite) = (record.kind.rawValue, record.isFavourite)
        albums = record.albums.isEmpty ? nil : record.albums
        if entry[.caption]?.isAutomatic == false { caption = caption ?? "" }
        fields = record.fields.mapValues { Value(type: $0.type.rawValue, value: $0.text) }
        added = Timestamp.text(record.added)
        modified = entry.number(.modified).map(Timestamp.text)
        trashed = record.trashing.map { Timestamp.text($0.time) }
        (pages, width, height) = (entry.number(.pages), entry.number(.width), entry.number(.height))
        unread = entry.text(.reading)
        automatic = Self.textFields.map(\.field).filter { entry[$0]?.isAutomatic ?? ($0.name == Field.title.name) }.map(
            \.name)
        automatic? += record.automaticFields.filter { Field.tags.member(in: $0) != nil }
        reviewed = entry.flag(.reviewed) ? true : nil
        (archived, markdown) = (entry.flag(.archived) ? true : nil, record.isMarkdown ? true : nil)
        if record.kind == .note, name == nil { fingerprint = entry[.fingerprint]?.value.hex }
        (secrets, barcode) = (record.secrets.isEmpty ? nil : record.secrets, record.barcode?.stored)
        let rivals = entry.conflictingFields.filter { entry.standing($0).allSatisfy(\.blobs.isEmpty) }.map {
            ($0, entry.standing($0).dropFirst().map(\.text))
        }
        conflicts = rivals.isEmpty ? nil : Dictionary(uniqueKeysWithValues: rivals)
    }

    /// The item's values, checked as if the user had typed them.
    func assignments() throws -> [Assignment] {
        var (values, rivals): ([Assignment], [Assignment]) = ([], [])
        var line = self
        line.name = markdown == true ? name : name ?? file.flatMap { Label.components(ofFolder: $0).last }
        // A title that is only the name's stem was never set, and goes on following the name.
        if automatic?.contains("title") == true,
            title == suggestion || line.name.map({ FileName($0).stem == title }) ?? true
        {
            line.title = nil
        }
        line.date = try date.flatMap { $0.isEmpty ? nil : try CalendarDate(parsing: $0).description }
        line.expires = try expires.flatMap { $0.isEmpty ? nil : try CalendarDate(parsing: $0).description }
        line.folder = folder.map {
            Label.components(ofFolder: $0).filter(ConfinedFolder.isPlain).joined(separator: "/")
        }
        if let kind, file != nil, !Item.Kind.ofFiles.contains(Item.Kind(rawValue: kind)) { line.kind = nil }
        for (field, path) in Self.textFields {
            guard let text = line[keyPath: path], !text.isEmpty else { continue }
            _ = try Label.text(text, of: field.name)
            let value = Assignment(field, text.composed)
            values.append(automatic?.contains(field.name) == true ? value.automatic : value)
            rivals += try conflicts?[field.name]?.map { Assignment(field, try Label.text($0, of: field.name)) } ?? []
        }
        values += try Set(tags ?? []).map { Assignment(Field.tags[try Label.name($0, of: "tag")], true) }.map {
            automatic?.contains($0.field.name) == true ? $0.automatic : $0
        }
        values += try Set((albums ?? []).map(Label.album)).map { Assignment(Field.albums[$0], true) }
        if caption == "" { values.append(Assignment(.caption, "")) }
        if favourite == true { values.append(Assignment(.favourite, true)) }
        for (name, value) in fields ?? [:] {
            let field = Field.custom[try Label.name(name, of: "field's name")]
            let typed = try FieldValue(Label.text(value.value, of: "field"), as: FieldType(rawValue: value.type))
            values.append(Assignment(field, typed.stored))
            rivals += try conflicts?[field.name]?.map { Assignment(field, try Label.text($0, of: "field")) } ?? []
        }
        for (field, time) in [(Field.added, added), (.modified, modified)] {
            if let time { values.append(Assignment(field, try Timestamp.milliseconds(time))) }
        }
        for (field, number) in [(Field.pages, pages), (.width, width), (.height, height)] {
            if let number { values.append(Assignment(field, number).automatic) }
        }
        if let unread { values.append(Assignment(.reading, try Label.text(unread, of: "reason")).automatic) }
        values += Set((marks ?? []).map(Mark.init(imported:))).map(\.assignment)
        if reviewed == true { values.append(Assignment(.reviewed, true)) }
        if archived == true { values.append(Assignment(.archived, true)) }
        if markdown == true, let bytes = fingerprint.flatMap({ [UInt8](hex: $0.utf8) }) {
            values.append(Assignment(.fingerprint, bytes: bytes).automatic)
        }
        var hidden = try (secrets ?? [:]).map { (Field.secrets[try Label.name($0, of: "field's name")], $1) }
        if let barcode { hidden.append((.barcode, barcode)) }
        for (field, text) in hidden {
            values += ([text] + (conflicts?[field.name] ?? [])).map { Assignment(field, $0) }
        }
        if let code {
            values = try values.filter { $0.field.name != Field.kind.name } + CodeEntry(uri: code).assignments()
            for field in [Field.issuer, .account] {
                rivals +=
                    try conflicts?[field.name]?.map { Assignment(field, try Label.text($0, of: field.name)) } ?? []
            }
        }
        return values + rivals
    }
}
