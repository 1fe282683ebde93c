import CofferStore

/// One version of one field's value. A fact never changes: an edit is a new fact that replaces it.
struct Fact: Equatable, Sendable {
    typealias Version = Identifier<Fact>

    /// How concurrent facts about one field combine. A rule that this build does not know is read as `choice`.
    struct Rule: Hashable, Sendable {
        /// A user's value beats an automatic one. Several users' values are a conflict, and all are kept.
        static let choice = Rule(code: 1)
        /// A user's value beats an automatic one, and then the highest wins: so adding to a set beats removing.
        static let member = Rule(code: 2)
        /// The highest value wins, whoever wrote it: counters and marks.
        static let highest = Rule(code: 3)
        /// A move to the trash, which holds only while it has seen all of the user's facts.
        static let trash = Rule(code: 4)
        /// A purge, which holds for good.
        static let tombstone = Rule(code: 5)

        let code: UInt8
    }

    var version: Version
    let field: String
    let rule: Rule
    let isAutomatic: Bool
    /// Milliseconds since 1970. Like `writer`, it plays no part in merging.
    let time: Int
    let writer: Device.ID
    let value: [UInt8]
    let blobs: [Blob]

    var isEmpty: Bool { value.isEmpty && blobs.isEmpty }
    var text: String { String(decoding: value, as: UTF8.self) }

    func encode(to writer: inout ByteWriter) {
        writer.id(version)
        writer.text(field)
        writer.byte(rule.code)
        writer.byte(isAutomatic ? 1 : 0)
        writer.int64(time)
        writer.id(self.writer)
        writer.counted(value)
        writer.list(blobs) { $1.encode(to: &$0) }
    }
}

extension Fact {
    init(from reader: inout ByteReader) throws {
        self.init(
            version: try reader.id(), field: try reader.text(), rule: Rule(code: try reader.byte()),
            isAutomatic: try reader.flag(), time: try reader.int64(), writer: try reader.id(),
            value: try reader.counted(), blobs: try reader.list { try Blob(from: &$0) })
    }
}
