import CofferStore

/// Replacing segments by one that holds the same facts, less those that are no longer live.
enum Compaction {
    /// So many segments of about one size are merged, into one of the next tier.
    static let fanIn = 8
    /// Larger segments are left alone, so that none takes long to write or to send.
    static let largestInput = 16 << 20
    /// Each open input costs a descriptor and two chunks of memory.
    static let mostInputs = 128

    /// The segments to merge next: the smallest tier that is full, or none.
    static func plan(sizes: [Segment.ID: Int]) -> [Segment.ID] {
        let tiers = Dictionary(grouping: sizes.filter { $0.value < largestInput }) { segment in
            (Int.bitWidth - (segment.value / (2 * Padding.smallest)).leadingZeroBitCount + 2) / 3
        }
        let full = tiers.filter { $0.value.count >= fanIn }.min { $0.key < $1.key }
        return Array(full?.value.map(\.key).sorted().prefix(mostInputs) ?? [])
    }

    /// Merges streams of entries, each in order of subject, into one.
    static func merge(_ inputs: [() throws -> Entry?], into append: (Entry) throws -> Void) throws {
        var fronts = try inputs.map { try $0() }
        while let subject = fronts.compactMap({ $0?.subject }).min() {
            var merged = Entry(subject)
            for position in fronts.indices {
                guard let entry = fronts[position], entry.subject == subject else { continue }
                merged = merged.merged(with: entry)
                fronts[position] = try inputs[position]()
            }
            try append(merged)
        }
    }
}

extension State {
    /// Merges tiers until none is full.
    func compact() throws {
        while true {
            let inputs = Compaction.plan(sizes: stored.filter { isSound($0.key) }.mapValues(\.size))
            guard !inputs.isEmpty else { return }
            try replace(inputs)
        }
    }

    /// Rewrites every segment that still holds a fact of these purged items.
    func scrub(_ purged: Set<Subject>) throws {
        var inputs: [Segment.ID] = []
        for id in known.keys where isSound(id) {
            let reader = try intactReader(of: id)
            var holdsPurgedFacts = false
            while !holdsPurgedFacts, let entry = try reader.next(where: purged.contains) {
                let live = Set(try index.entry(entry.subject).facts.map(\.version))
                holdsPurgedFacts = entry.facts.contains { !live.contains($0.version) }
            }
            if holdsPurgedFacts { inputs.append(id) } else { try requireIntact(reader, id) }
        }
        // What could be read of a segment that was given up is in a replacement, so its file can simply go.
        for copy in stored.filter({ record?.givenUp.contains($0.key) == true }).flatMap(\.value.copies)
        where try SegmentReader(copy, on: store.disk, keys: keys).next(where: purged.contains) != nil {
            try store.delete([copy.name], as: .segment)
        }
        // One at a time where they are large, so that purging does not melt the whole space into one segment.
        let large = inputs.filter { stored[$0]?.size ?? 0 >= Compaction.largestInput }
        // What says that an edit has left a purged item must come with where it went, since it may arrive alone.
        var rescued: [Subject: Entry] = [:]
        for var subject in purged {
            while case let entry = try index.entry(subject.rescued), !entry.facts.isEmpty {
                (rescued[entry.subject], subject) = (entry, entry.subject)
            }
        }
        for group in large.map({ [$0] }) + inputs.filter({ !large.contains($0) }).batches(of: Compaction.mostInputs) {
            try replace(group, adding: Array(rescued.values)) {
                purged.contains($0.subject) ? try $0.merged(with: index.entry($0.subject)) : $0
            }
        }
    }

    /// Deletes the files of segments that a segment in this store replaces.
    func deleteRetiredSegments() throws {
        let retired = try stored.filter { try known[$0.key] == nil && index.isRetired($0.key) }
        try store.delete(retired.values.compactMap(\.copies.first?.name), as: .segment)
    }

    /// Replaces all segments whose facts are in the index by one written from the index, which mends damaged ones.
    func replaceAllFromIndex() throws {
        let whole = Set(known.filter(\.value.isWhole).keys)
        try placeReplacement(of: whole, inheriting: index.retiredSegments(), entries: index.forEachEntry)
    }

    func replace(_ inputs: [Segment.ID], adding others: [Entry] = [], transform: (Entry) throws -> Entry = { $0 })
        throws
    {
        let readers = try inputs.map(intactReader)
        let inherited = Set(readers.flatMap { $0.header?.replaces ?? [] })
        try placeReplacement(of: Set(inputs), inheriting: inherited) { append in
            var others = others.sorted { $0.subject < $1.subject }.makeIterator()
            let streams = readers.map { reader in { try reader.next() } } + [{ others.next() }]
            try Compaction.merge(streams) { try append(transform($0)) }
            for (reader, id) in zip(readers, inputs) { try requireIntact(reader, id) }
        }
    }

    private func placeReplacement(
        of inputs: Set<Segment.ID>, inheriting inherited: Set<Segment.ID>,
        entries: ((Entry) throws -> Void) throws -> Void
    ) throws {
        // Parents that are themselves replaced are covered by their replacement, which the heads lead to.
        let seen = try heads.union(inputs.flatMap { known[$0]?.parents ?? [] }).subtracting(inputs)
            .filter { try !index.isRetired($0) && record?.givenUp.contains($0) != true }
        let header = Segment.Header(
            writer: try author().id, time: now, parents: seen, replaces: inputs.union(inherited))
        let segment = try Segment.stage(header, in: store, keys: keys, entries: entries)
        // It is about to be the only copy of its facts.
        try segment.file.requireIntactSegment(segment.name, on: store.disk, keys: keys)
        try store.place([segment.file])
        try didPlace(segment.name, header) {}
    }

    /// With one copy, damage shows as it is read. Of several, an intact one is picked first.
    func intactCopy(of id: Segment.ID) throws -> FolderStore.Copy {
        let copies = stored[id]?.copies ?? []
        let intact = try copies.dropLast().first { try SegmentReader($0, on: store.disk, keys: keys).verify() }
        guard let copy = intact ?? copies.last else { throw MalformedData() }
        return copy
    }

    private func intactReader(of id: Segment.ID) throws -> SegmentReader {
        try SegmentReader(intactCopy(of: id), on: store.disk, keys: keys)
    }

    private func requireIntact(_ reader: SegmentReader, _ id: Segment.ID) throws {
        guard !reader.isIntact else { return }
        try markDamaged(id)
        throw health.damage ?? CofferError(MalformedData())
    }
}
