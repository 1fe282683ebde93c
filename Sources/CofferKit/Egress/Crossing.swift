import CofferCrypto
import CofferStore

/// One request that left through the gate, as the ledger's facts have it.
///
/// Its texts are sealed a second time, under a key that needs a share from each of its items. The shares are automatic
/// facts of those items, so a purge on any device takes the texts with it, and no step can be left undone.
struct Crossing {
    /// What is written before the request goes. It holds nothing of an item but its id and marks.
    struct Head {
        let action: String
        let host: String
        let model: String
        let items: [Item.ID]
        let marks: [Mark]
        let size: Int
        let hash: [UInt8]
        let reserved: Int
        let beginsAction: Bool
        let warnings: [String]
    }

    /// What is written after it.
    struct End {
        let outcome: String
        let tries: Int
        let tokens: Int
    }

    let entry: Entry
    let head: Head
    let end: End?

    var id: Identifier<Subject> { entry.subject.id }
    var time: Int { entry[.sent]?.time ?? 0 }
    var tokens: Int { end?.tokens ?? head.reserved }

    /// Ids begin with the time, so that a month's are found without reading the others.
    static func subject(at time: Int, rest: [UInt8] = Random.bytes(10)) -> Subject {
        let start = ByteWriter.encode { $0.int64(max(0, time)) }.suffix(6)
        return Subject(kind: .crossing, id: Identifier(bytes: start + rest) ?? .zero)
    }

    static func key(of id: Identifier<Subject>, shares: [[UInt8]]) -> SecretKey {
        SecretKey(derivedFrom: SecretBytes(copying: shares.flatMap { $0 }), for: Context("crossing", id: id.bytes))
    }

    /// Salted, since an audit log may be handed over, and a short query could be guessed.
    static func salt(under key: SecretKey) -> [UInt8] {
        key.derived(for: Context("crossing salt")).bytes.withBytes { Array($0) }
    }

    /// Nil once one of its items has been purged.
    func key(in index: Index) throws -> SecretKey? {
        let holders = [entry] + (try head.items.map { try index.entry(.item($0)) })
        let shares = holders.compactMap { $0[Field.crossingShares[id.description]]?.value }
        return shares.count == holders.count ? Self.key(of: id, shares: shares) : nil
    }
}

extension Crossing {
    /// Nil while its head has not arrived.
    init?(_ entry: Entry) {
        guard let fact = entry[.sent], let head = try? ByteReader.decode(fact.value, Head.init) else { return nil }
        let end = try? ByteReader.decode(entry[.ended]?.value ?? []) {
            End(outcome: try $0.text(), tries: try $0.number(), tokens: try $0.number())
        }
        self.init(entry: entry, head: head, end: end)
    }
}

extension Crossing.Head {
    fileprivate init(from reader: inout ByteReader) throws {
        self.init(
            action: try reader.text(), host: try reader.text(), model: try reader.text(),
            items: try reader.list { Item.ID(value: try $0.id()) },
            marks: try reader.list { Mark(stored: try $0.text()) },
            size: try reader.number(), hash: try reader.counted(), reserved: try reader.number(),
            beginsAction: try reader.flag(), warnings: try reader.list { try $0.text() })
    }

    var encoded: [UInt8] {
        ByteWriter.encode { writer in
            for text in [action, host, model] { writer.text(text) }
            writer.list(items) { $0.id($1.value) }
            writer.list(marks) { $0.text($1.stored) }
            writer.number(size)
            writer.counted(hash)
            writer.number(reserved)
            writer.byte(beginsAction ? 1 : 0)
            writer.list(warnings) { $0.text($1) }
        }
    }
}

extension Crossing.End {
    var encoded: [UInt8] {
        ByteWriter.encode { writer in
            writer.text(outcome)
            writer.number(tries)
            writer.number(tokens)
        }
    }
}

extension Index {
    /// The oldest first.
    func crossings(since time: Int = 0) throws -> [Crossing] {
        let first = Crossing.subject(at: time, rest: [UInt8](repeating: 0, count: 10))
        return try database.all(
            "SELECT body FROM entries WHERE subject >= ? AND subject < ? ORDER BY subject", first,
            [Subject.Kind.crossing.code + 1]
        ) { try Entry(decoding: $0.bytes(0)) }.compactMap(Crossing.init)
    }
}

extension Storage {
    /// The parts of a crossing's blob. It has none if it was never written.
    func texts(in field: Field, of crossing: Crossing, key: SecretKey) throws -> [[UInt8]] {
        guard let blob = crossing.entry.blob(field) else { return [] }
        let plain = try SealedStream.open(bytes(of: blob), key: key, context: Context("crossing \(field.name)"))
        return try ByteReader.decode(plain) { try $0.list { try $0.counted() } }
    }
}

extension Transaction {
    func set(_ field: Field, to value: [UInt8], texts: [[UInt8]], key: SecretKey, on crossing: Subject) throws {
        let writer = state.storage.packWriter(.derived)
        let plain = ByteWriter.encode { $0.list(texts) { $0.counted($1) } }
        let blobs =
            try texts.isEmpty
            ? [] : [writer.seal(SealedStream.seal(plain, key: key, context: Context("crossing \(field.name)")))]
        try set([Assignment(field, bytes: value, blobs: blobs).automatic], on: crossing)
        try include(writer)
    }
}
