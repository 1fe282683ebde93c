import CofferReader
import CofferStore

/// An item to store, and what is known of it.
struct NewItem {
    /// How reports name it.
    let source: String
    /// Its details. Several for one field are a conflict. They take the place of any that the intake would work out.
    var values: [Assignment]
    var parts: [Part] = []
    var id: Item.ID?
    var trashed: Int?
    /// Whether another device may store the same bytes under the same id at the same time, which is then no conflict.
    var isSameEverywhere = false
}

/// A new item with the file that is its original.
struct Arrival {
    var item: NewItem
    let size: Int
    let open: () throws -> any ReadableFile
}

/// A field whose blob is yet to be sealed.
struct Part {
    let field: Field
    /// Nil for a file, whose value is its media type.
    private let value: [UInt8]?
    private var isAutomatic = false
    private let open: () throws -> any ReadableFile
    /// The name of the note's version that this is.
    var snapshot: String?

    init(_ assignment: Assignment, text: [UInt8]) {
        (field, value, isAutomatic) = (assignment.field, assignment.value, assignment.isAutomatic)
        open = { HeldFile(content: text) }
    }

    init(earlier version: EarlierVersion, named name: String?, text: [UInt8]) {
        self.init(Assignment(Field.history[""], bytes: version.encoded), text: text)
        snapshot = name
    }

    init(attaching name: String, open: @escaping () throws -> any ReadableFile) {
        (field, value, self.open) = (Field.attachments[name], nil, open)
    }

    var isFile: Bool { value == nil }

    /// Throws `SourceFile.Failure` if the bytes cannot be had.
    func sealed(into writer: PackWriter) throws -> [Assignment] {
        let file = try SourceFile(opening: open)
        let value = try value ?? Array(file.mediaType().name.utf8)
        let blob = try writer.seal(length: file.size, fill: file.read) { _ in }
        try file.requireUnchanged()
        // A version goes by its blob's id.
        let isEarlier = Field.history.member(in: field.name) != nil
        var assignment = Assignment(isEarlier ? Field.history["\(blob.id)"] : field, bytes: value, blobs: [blob])
        assignment.isAutomatic = isAutomatic
        return [assignment] + (snapshot.map { [Assignment(Field.snapshots["\(blob.id)"], $0)] } ?? [])
    }
}

extension NewItem {
    /// The file name that it has been given.
    var name: String? {
        values.first { $0.field.name == Field.name.name }.map { String(decoding: $0.value, as: UTF8.self) }
    }
}
