import CofferCrypto
import CofferStore

/// Compares outgoing texts with a space's privileged items. What it could not compare is a warning too.
final class LeakCheck {
    /// Gives a vector for each text, by a request through the gate.
    ///
    /// - Parameter sources: The items that the texts are from.
    typealias Embed = (_ texts: [String], _ sources: [Item.ID], Selection) throws -> [[Float]]

    private static let memoryDays = 30
    private static let passageSize = 500

    private let space: Space
    private let host: String
    private let settings: AssistantSettings
    private let embed: Embed?
    private var privileged: [(record: ItemRecord, text: [String], words: [[UInt8]])] = []
    private var gaps: [String] = []
    private var vectors: [Item.ID: Result<[[Float]], any Error>] = [:]
    /// What has gone to the host, with the items that it was openly from.
    private var earlier: [(items: [Item.ID], overlap: Overlap)]?
    private var planned: [(items: [Item.ID], overlap: Overlap)] = []

    init(in space: Space, host: String, settings: AssistantSettings, embed: Embed?) throws {
        (self.space, self.host, self.settings, self.embed) = (space, host, settings, embed)
        let (records, isWhole) = try space.withState { state in
            (try state.privilegedRecords().map { ($0, try state.rules.listing($0)) }, state.health.allowsFreeing)
        }
        if !isWhole { gaps.append("the leak check could not see changes that are still awaited") }
        for (record, item) in records {
            guard let pages = try? space.pages(of: record, as: item).map(\.text) else {
                gaps.append("the leak check could not read the privileged item \(record.id.short)")
                continue
            }
            let isOpaque = record.original?.length ?? 0 > 0 && !record.isReadable && !record.isMarkdown
            if record.isUnread || isOpaque || record.attachments.count > record.readableAttachments.count
                || record.searchedBlobs.map(\.length).reduce(0, +) > Space.longestMaterial
            {
                gaps.append("the leak check does not have all the text of the privileged item \(record.id.short)")
            }
            privileged.append(
                (record, pages, Terms.of(([record.title] + record.labels + pages).joined(separator: "\n"))))
        }
    }

    /// Warnings name items by id alone, since they stay in the ledger after a purge.
    /// Texts are compared with their names in, since a placeholder hides little of what a sentence says.
    func warnings(for parcel: Parcel, selection: Selection) throws -> [String] {
        let others = privileged.filter { !parcel.sources.contains($0.record.id) }
        var warnings = gaps
        guard !others.isEmpty else { return warnings }
        if parcel.pictureSize != nil { warnings.append("the leak check cannot look into a picture") }
        let overlap = Overlap(parcel.texts)
        defer { planned.append((parcel.sources, overlap)) }
        var clean: [(record: ItemRecord, text: [String], words: [[UInt8]])] = []
        for item in others {
            let id = item.record.id
            switch try overlap.verdict(
                on: item.words, after: { try history().filter { !$0.items.contains(id) }.map(\.overlap) })
            {
            case .clean: clean.append(item)
            case .alone: warnings.append("the text overlaps the privileged item \(id.short)")
            case .together:
                warnings.append("together with earlier requests, the text overlaps the privileged item \(id.short)")
            }
        }
        warnings += gaps.filter { !warnings.contains($0) }
        guard let embed, !clean.isEmpty, case let pieces = Self.pieces(of: parcel.texts), !pieces.isEmpty else {
            return warnings
        }
        guard let outgoing = try unlessFailing({ try embed(pieces, parcel.sources, selection) }) else {
            return warnings + ["the check for paraphrase could not run, since the embedding endpoint failed"]
        }
        for (record, text, _) in clean {
            guard let known = try unlessFailing({ try vectors(of: record, text: text, embed) }),
                known.allSatisfy({ $0.count == outgoing.first?.count })
            else {
                warnings.append("the check for paraphrase could not run on the privileged item \(record.id.short)")
                continue
            }
            if known.contains(where: { one in outgoing.contains { Self.cosine(one, $0) >= settings.similarity } }) {
                warnings.append("the text may paraphrase the privileged item \(record.id.short)")
            }
        }
        return warnings
    }

    private func history() throws -> [(items: [Item.ID], overlap: Overlap)] {
        if let earlier { return earlier + planned }
        let crossings = try space.withState { state in
            try state.index.crossings(since: state.now - Self.memoryDays * TrashClock.day)
                .filter { $0.head.host == host && $0.head.action != Errand.embedding && $0.end?.tries != 0 }
                .map { ($0, try $0.key(in: state.index)) }
        }
        var read: [(items: [Item.ID], overlap: Overlap)] = []
        for (crossing, key) in crossings {
            guard let key, let texts = try? space.storage.texts(in: .sent, of: crossing, key: key) else { continue }
            read.append((crossing.head.items, Overlap(texts.dropFirst().map { String(decoding: $0, as: UTF8.self) })))
        }
        if read.count < crossings.count { gaps.append("the leak check could not read some earlier requests") }
        earlier = read
        return read + planned
    }

    /// They are kept on the item, so that its text is sent once for each model, and they go when it is purged.
    private func vectors(of record: ItemRecord, text: [String], _ embed: Embed) throws -> [[Float]] {
        if let known = vectors[record.id] { return try known.get() }
        let stamp = SHA256.hash(Array(settings.embeddingModel.utf8) + record.searchedBlobs.flatMap(\.id.bytes))
        let result = Result {
            if let fact = record.entry[.embeddings], fact.value == stamp, let blob = fact.blobs.first {
                return try ByteReader.decode(space.storage.bytes(of: blob)) {
                    try $0.list { try $0.list { Float(bitPattern: UInt32(truncatingIfNeeded: try $0.number())) } }
                }
            }
            let made = try Self.pieces(of: text).batches(of: 32).flatMap { try embed($0, [record.id], .batch) }
            let bytes = ByteWriter.encode { $0.list(made) { $0.list($1) { $0.number(Int($1.bitPattern)) } } }
            try space.change(sealing: [Part(Assignment(.embeddings, bytes: stamp).automatic, text: bytes)]) {
                try $0.set($1, on: .item(record.id))
            }
            return made
        }
        vectors[record.id] = result
        return try result.get()
    }

    private func unlessFailing<Value>(_ body: () throws -> Value) throws -> Value? {
        do {
            return try body()
        } catch {
            guard CofferError(error).code != .cancelled else { throw error }
            return nil
        }
    }

    private static func pieces(of texts: [String]) -> [String] {
        texts.flatMap { Passage.cut($0, limit: passageSize) }.map(\.trimmed).filter { !$0.isEmpty }
    }

    private static func cosine(_ left: [Float], _ right: [Float]) -> Double {
        func dot(_ left: [Float], _ right: [Float]) -> Double {
            zip(left, right).reduce(0) { $0 + Double($1.0) * Double($1.1) }
        }
        return dot(left, right) / (dot(left, left) * dot(right, right)).squareRoot()
    }
}

extension State {
    /// In the trash too.
    fileprivate func privilegedRecords() throws -> [ItemRecord] {
        let policy = try rules.policy
        let own = try index.ids(
            where: "markable AND (conflict OR instr(body, ?))", Array(Field.marks[Mark.privileged.stored].name.utf8))
        let filed = try policy.folders.filter { $0.value.contains(.privileged) }.keys.flatMap(index.ids(inOrBelow:))
        return try Set(own + filed).sorted().compactMap(index.record).filter {
            policy.marks(of: $0.entry).contains(.privileged)
        }
    }
}
