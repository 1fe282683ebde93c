import CofferCrypto
import CofferStore

/// A sealed batch of entries, in order of subject, after a header.
enum Segment {
    typealias ID = Identifier<ObjectName>

    struct Header: Equatable {
        let writer: Device.ID
        /// Milliseconds since 1970, for display.
        let time: Int
        /// The heads that the writer had seen.
        let parents: Set<ID>
        /// The segments whose facts this one holds, and all that those replaced.
        let replaces: Set<ID>
    }

    fileprivate static let headerTag: UInt8 = 1
    fileprivate static let entryTag: UInt8 = 2

    fileprivate static func context(_ name: ObjectName) -> Context { Context("segment", id: name.bytes) }

    /// Writes a new segment under its temporary name. `entries` is called once, and gives them in order.
    static func stage(
        _ header: Header, in store: FolderStore, keys: SpaceKeys,
        entries: (_ append: (Entry) throws -> Void) throws -> Void
    ) throws -> (name: ObjectName, file: StagedFile) {
        let name = keys.names.name(for: .segment)
        let file = try store.stage(name, as: .segment)
        let records = try RecordWriter(to: file, key: keys.segments, context: context(name))
        try records.append(
            ByteWriter.encode { writer in
                writer.byte(headerTag)
                writer.number(formatVersion)
                writer.id(header.writer)
                writer.int64(header.time)
                writer.ids(header.parents)
                writer.ids(header.replaces)
            })
        try entries { try records.append([entryTag] + $0.encoded) }
        try records.finish()
        try file.flush()
        return (name, file)
    }
}

/// Reads one copy of a segment. From a damaged one it gives the entries that are still authentic.
final class SegmentReader {
    private(set) var header: Segment.Header?
    private let records: RecordReader?
    private var upcoming: [UInt8]?
    private var lastSubject: Subject?
    private var isWellFormed = true

    /// Throws if the segment is of a newer format.
    init(_ copy: FolderStore.Copy, on disk: Disk, keys: SpaceKeys) throws {
        records = try ignoringDamage {
            try RecordReader(disk.open(copy.path), key: keys.segments, context: Segment.context(copy.name))
        }
        upcoming = try records?.next()
        guard let first = upcoming, first.first == Segment.headerTag else { return }
        upcoming = nil
        do {
            header = try ByteReader.decode(Array(first.dropFirst())) { reader in
                let version = try reader.number()
                guard version <= formatVersion else { throw CofferError.newerFormat(version, in: "this space") }
                return Segment.Header(
                    writer: try reader.id(), time: try reader.int64(), parents: try reader.ids(),
                    replaces: try reader.ids())
            }
        } catch is MalformedData {
            isWellFormed = false
        }
    }

    /// Meaningful once `next` has returned nil.
    var isIntact: Bool { header != nil && isWellFormed && records?.isIntact == true }

    /// The next entry whose subject `wanted` accepts. Others are not decoded.
    func next(where wanted: (Subject) -> Bool = { _ in true }) throws -> Entry? {
        while let record = try upcoming ?? records?.next() {
            upcoming = nil
            do {
                var reader = ByteReader(record)
                guard try reader.byte() == Segment.entryTag else { throw MalformedData() }
                let subject = try Subject(from: &reader)
                guard lastSubject.map({ $0 < subject }) ?? true else { throw MalformedData() }
                lastSubject = subject
                if wanted(subject) { return try Entry(decoding: Array(record.dropFirst())) }
            } catch is MalformedData {
                isWellFormed = false
            }
        }
        return nil
    }

    /// Reads to the end.
    func verify() throws -> Bool {
        while try next() != nil {}
        return isIntact
    }
}

extension StagedFile {
    /// Reads a staged segment back, before anything comes to depend on it.
    func requireIntactSegment(_ name: ObjectName, on disk: Disk, keys: SpaceKeys) throws {
        guard try SegmentReader(.init(name: name, path: temporary), on: disk, keys: keys).verify() else {
            throw CofferError(.failed, "a new segment did not read back as written. The disk may be failing.")
        }
    }
}
