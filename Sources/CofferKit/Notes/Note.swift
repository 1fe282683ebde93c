import CofferStore
import FoundationEssentials

/// A note with its text.
public struct Note: Sendable {
    /// One text that a note has or has had.
    public struct Version: Sendable, Equatable, Identifiable {
        /// 32 hex digits, the same on every device.
        public let id: String
        /// When it was written, by its writer's clock.
        public let time: Date
        /// In bytes.
        public let size: Int
        /// What the user has called it.
        public let name: String?
        /// Whether it is the note's text now. In a conflict, each side is.
        public let isCurrent: Bool
    }

    /// The most bytes that a note's text can have.
    public static let longestText = 16 << 20
    static let mediaType = "text/markdown"

    /// Its details.
    public let item: Item
    /// Markdown.
    public let text: String
    /// Which version the text is.
    public let version: Version.ID

    /// The text as a note's original.
    static func part(_ text: String) throws -> Part {
        guard text.utf8.count <= longestText else {
            throw CofferError(.invalid, "a note can have \(longestText >> 20) MiB of text at most. Add it as a file.")
        }
        return Part(Assignment(.original, mediaType), text: Array(text.utf8))
    }
}

/// A version that is no longer a note's only text, as its `history/` fact describes it.
struct EarlierVersion {
    /// How many there were before it, which orders them whatever the clocks said.
    let number: Int
    let time: Int

    var encoded: [UInt8] { ByteWriter.encode { writer in for value in [number, time] { writer.int64(value) } } }
}

extension ItemRecord {
    /// Whether the original is text that was written as a note, and not a file that was added as one.
    var isMarkdown: Bool { entry.text(.original) == Note.mediaType }

    /// The oldest first, and the current ones last.
    var versions: [(version: Note.Version, blob: Blob)] {
        // Of a file that was added as a note, the text is what was read from it.
        let current = entry.standing(Field.original.name).compactMap { fact in
            (fact.text == Note.mediaType ? fact.blobs.first : text ?? fact.blobs.first).map { ($0, fact.time) }
        }
        let earlier = entry.members(of: Field.history).values.compactMap { fact in
            let details = try? ByteReader.decode(fact.value) {
                EarlierVersion(number: try $0.int64(), time: try $0.int64())
            }
            return fact.blobs.first.flatMap { blob in details.map { (blob: blob, details: $0) } }
        }.filter { old in !current.contains { $0.0 == old.blob } }.sorted {
            ($0.details.number, $0.details.time, $0.blob.id) < ($1.details.number, $1.details.time, $1.blob.id)
        }
        func version(_ blob: Blob, _ time: Int, isCurrent: Bool) -> (Note.Version, Blob) {
            let (id, time) = (blob.id.description, Date(milliseconds: time))
            return (
                .init(
                    id: id, time: time, size: blob.length, name: entry.text(Field.snapshots[id]), isCurrent: isCurrent),
                blob
            )
        }
        let changed = current.count == 1 ? entry.number(.modified) : nil
        return earlier.map { version($0.blob, $0.details.time, isCurrent: false) }
            + current.map { version($0.0, changed ?? $0.1, isCurrent: true) }
    }

    /// What keeps the current text in the history, before it is replaced.
    var keepingVersions: [Assignment] {
        let all = kind == .note ? versions : []
        return all.filter(\.version.isCurrent).map { version, blob in
            let details = EarlierVersion(number: all.count { !$0.version.isCurrent }, time: version.time.milliseconds)
            return Assignment(Field.history[version.id], bytes: details.encoded, blobs: [blob])
        }
    }

    func version(_ id: Note.Version.ID) throws -> (version: Note.Version, blob: Blob) {
        guard let found = versions.first(where: { $0.version.id == id }) else {
            throw CofferError(.notFound, "\(label) has no such version. See `coffer history`.")
        }
        return found
    }

    func text(in blob: Blob, from storage: Storage) throws -> String {
        try withPublicErrors {
            try namingDamage(to: "note") { String(decoding: try storage.bytes(of: blob), as: UTF8.self) }
        }
    }

    /// Nil unless the fact is a note's text, and that text is here.
    func noteText(of fact: Fact, in storage: Storage) throws -> String? {
        guard fact.field == Field.original.name, fact.text == Note.mediaType, let blob = fact.blobs.first else {
            return nil
        }
        do {
            return try text(in: blob, from: storage)
        } catch let error as CofferError where error.code == .unavailable {
            return nil
        }
    }
}
