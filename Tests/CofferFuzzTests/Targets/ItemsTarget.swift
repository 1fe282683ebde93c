import CofferCrypto
import Synchronization

@testable import CofferKit
@testable import CofferStore

/// Facts of any field and value, merged, indexed and read as items.
///
/// The input is facts with 0x1E between them: five bytes of choices, the field and a line end, then the value.
enum ItemsTarget: FuzzTarget {
    static let name = "items"
    static let sources = [
        "CofferKit/Facts", "CofferKit/Items", "CofferKit/Protection", "CofferKit/Space/Setting.swift",
    ]
    static let longest = 2048

    private static let separator: UInt8 = 0x1e
    private static let blobLengths = [0, 16, Index.pieceSize + 1, 1 << 32, 1 << 45, 1 << 56 - 1]
    private static let subjects: [Subject] = [
        .init(kind: .item, id: id(1)), .init(kind: .item, id: id(2)), .space, .init(kind: .pack, id: id(3)),
        .init(kind: .device, id: id(4)), .init(kind: .init(code: 255), id: id(5)),
    ]
    /// Making one takes longer than a run, so each run's changes are rolled back.
    private static let emptyIndex = Mutex<Index?>(nil)
    /// No folder can be there, so the vault has no pack and no setting of the device's.
    static let vault = Vault(at: "/proc/self/no-vault")
    static let device = Result { try DeviceRules(of: SpaceKeys(root: .fixed("space")), in: vault) }

    static func id<Of>(_ number: Int) -> Identifier<Of> { Identifier(high: 0, low: UInt64(number)) }

    static func entry(_ subject: Subject, filledWith count: Int) -> Entry {
        Entry(subject, facts: [fact(Assignment(.caption, bytes: .fixed(count)), version: 1)])
    }

    static func fact(_ value: Assignment, version: Int, time: Int = 0) -> Fact {
        Fact(
            version: id(version), field: value.field.name, rule: value.field.rule, isAutomatic: value.isAutomatic,
            time: time, writer: .zero, value: value.value, blobs: value.blobs)
    }

    static func madeSeeds() throws -> [[UInt8]] {
        func seed(_ groups: (subject: UInt8, values: [Assignment])...) -> [UInt8] {
            let all = groups.flatMap { group in group.values.map { (group.subject, $0) } }
            return all.enumerated().flatMap { number, pair -> [UInt8] in
                let (subject, value) = pair
                let hasBlob = ["original", "text", "thumbnail", "attachment", "history"].contains(
                    where: value.field.name.hasPrefix)
                let choices: [UInt8] = [subject, UInt8(64 + number), value.field.rule.code, hasBlob ? 0x12 : 0, 0]
                return choices + Array("\(value.field.name)\n".utf8) + value.value + [separator]
            }
        }
        func texts(_ pairs: (Field, String)...) -> [Assignment] { pairs.map { Assignment($0, $1) } }
        let document = texts(
            (.kind, "document"), (.name, "scan 1.pdf"), (.original, "application/pdf"), (.text, ""), (.title, "Lease"),
            (.title, "Bail é"), (.folder, "Home/Flat"), (.type, "id"), (.date, "2024-02-29"), (.expires, "31.07.2030"),
            (Field.tags["rent"], "\u{1}"), (Field.custom["due"], "money:12.50 EUR"), (Field.marks["never-ai"], "\u{1}"))
        let photo = texts(
            (.kind, "photo"), (.name, "IMG_1.heic"), (.original, "image/heic"), (.thumbnail, ""),
            (.taken, "2024-07-31T09:30:00+02:00"), (.location, "48.85,2.29"), (Field.albums["Trips/Paris"], "\u{1}"),
            (Field.attachments["IMG_1.xmp"], "text/plain"), (.reading, "it is damaged"))
        let note = texts(
            (.kind, "note"), (.original, Note.mediaType), (Field.history["1"], ""),
            (Field.attachments["a.png"], "image/png"))
        let card = texts((.kind, "card"), (Field.secrets["number"], "4111 1111 1111 1111"), (.barcode, "qr:1"))
        let space = texts(
            (Setting.protectedTypes.field, "id,tax"), (Setting.protectedTime.field, "5m"),
            (.mark(.protected, onFolder: "Home"), "\u{1}"))
        let numbers = [Field.added, .modified, .pages, .duration].map { Assignment($0, 1_700_000_000_000) }
        let code = try CodeEntry(uri: "otpauth://hotp/Bank:ann?secret=JBSWY3DPEHPK3PXP&counter=3").assignments()
        let trash = Entry(subjects[0], facts: (64..<68).map { fact(note[0], version: $0) }).moveToTrash(at: 5)
        let tombstone = Assignment(
            .tombstone, bytes: [1] + Array(repeating: 0, count: 15) + [64, 1, 9] + Array("protected".utf8))
        var pack = Pack(name: ObjectName(derivedFrom: .fixed("pack"), for: Context("pack")), role: .derived)
        (pack.extents, pack.size) = ([.init(blob: id(65), range: 0..<96)], 4096)
        return [
            seed((0, document + numbers)), seed((0, document), (2, space)), seed((1, photo + numbers)),
            seed((0, note + [trash])), seed((0, note + [tombstone]), (1, card)), seed((0, code)),
            seed((0, note), (3, [Assignment(.contents, bytes: ByteWriter.encode(pack.encode))])),
            seed(
                (
                    0,
                    texts((.kind, "mail"), (.sender, "a@example.org")) + [
                        Delivery(isVerified: true, dropped: ["a.exe"], archives: []).assignment
                    ]
                )),
        ]
    }

    static func entries(in input: [UInt8]) -> [Entry] {
        input.split(separator: separator).map { bytes in
            var input = Input(bytes)
            let (subject, version, rule) = (input.choice(among: subjects), input.number(), UInt8(input.number() % 7))
            let (flags, replaced) = (input.number(), input.number())
            var value = Assignment(Field(name: input.line(), rule: .init(code: rule)), bytes: input.rest)
            value.isAutomatic = flags & 1 == 1
            if flags & 2 != 0 {
                let encoded = ByteWriter.encode { writer in
                    writer.id(id(version) as Blob.ID)
                    writer.raw(Array(repeating: 1, count: SecretKey.size))
                    writer.number(blobLengths[flags >> 4 % blobLengths.count])
                }
                value.blobs = (try? [ByteReader.decode(encoded, Blob.init)]) ?? []
            }
            let time = [0, -1, .max, .min][flags >> 2 & 3]
            return Entry(
                subject, facts: [fact(value, version: version, time: time)],
                replacing: replaced == 0 ? [] : [id(replaced)])
        }
    }

    static func run(_ input: [UInt8]) throws -> Bool { try use(entries(in: input)) }

    /// Does with entries what a space does. Returns whether there is an item among them.
    @discardableResult
    static func use(_ entries: [Entry]) throws -> Bool {
        for entry in entries {
            try check(Entry(decoding: entry.encoded) == entry, "an entry reads back as it was written")
        }
        for group in Dictionary(grouping: entries, by: \.subject).values { try checkMerging(group) }

        return try emptyIndex.withLock { made in
            let index = try made ?? Index(nil)
            made = index
            try index.database.execute("PRAGMA journal_mode = MEMORY; BEGIN")
            defer { try? index.database.run("ROLLBACK") }
            return try list(entries, in: index)
        }
    }

    private static func list(_ entries: [Entry], in index: Index) throws -> Bool {
        try entries.forEach(index.merge)
        for subject in try index.subjects(needing: .rescue) { try index.entry(subject).rescue.forEach(index.merge) }
        try index.finishMerging(from: vault.store)
        let rules = Rules(policy: Policy(try index.entry(.space)), device: try device.get(), openMarks: [])
        let rows = try [false, true].flatMap { try index.rows(matching: nil, inTrash: $0, under: rules) }
        let records = try index.entries(of: .item).compactMap(ItemRecord.init)
        try check(rows.count == records.count, "every item is listed once")
        try check(index.totals().map(\.count).reduce(0, +) == records.count, "every item is counted once")
        let withheld = try index.withheldCount(rules, inTrash: false) + index.withheldCount(rules, inTrash: true)
        try check(records.count { rules.listing($0).isWithheld } == withheld, "the index and the rules withhold alike")
        for record in records {
            _ = try Manifest.encode(Manifest.Line(record))
            _ = try record.codeEntry(in: index)?.code(at: 1_700_000_000)
        }
        return !records.isEmpty
    }

    private static func checkMerging(_ group: [Entry]) throws {
        let empty = Entry(group[0].subject)
        for (left, right) in zip(group, group.dropFirst()) {
            try check(left.merged(with: right) == right.merged(with: left), "merging is commutative")
        }
        // A version is random, or derived from its fact, so that two which differ never share one.
        let versions = group.flatMap(\.facts).map(\.version)
        guard Set(versions).count == versions.count else { return }
        let merged = group.reduce(empty) { $0.merged(with: $1) }
        try check(group.reversed().reduce(empty) { $0.merged(with: $1) } == merged, "order plays no part in merging")
        try check(group.reduce(merged) { $0.merged(with: $1) } == merged, "merging again changes nothing")
    }
}
