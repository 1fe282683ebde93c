import CofferStore

/// How items were chosen for the assistant, which decides whether a protected one may go.
package enum Selection: Sendable, Equatable {
    /// The user named this one, and no other.
    case explicit
    /// As one of several, by a query, by retrieval or automatically.
    case batch
}

/// An item that may be sent, with its text a page at a time.
package struct Material: Sendable {
    package let item: Item
    package let pages: [Passage]
}

extension Space {
    /// More than this of one item is not read for the assistant.
    package static let longestMaterial = 8 << 20
    private static let (passageSize, mostPassages, mostCandidates) = (900, 8, 40)

    /// Throws if the item may not go there.
    package func material(of id: Item.ID, _ selection: Selection, isLocal: Bool) throws -> Material {
        let release = try withState { state in
            try state.open(
                state.index.existingRecord(id), by: .sending(Sending(isLocal: isLocal, selection: selection)))
        }
        return try material(of: release)
    }

    /// Those of some items that may go, without their text, and why each of the others may not.
    package func sendable(among ids: [Item.ID], isLocal: Bool) throws -> (items: [Item], skipped: [Skipped]) {
        try withState { state in
            var (items, skipped): ([Item], [Skipped]) = ([], [])
            for record in try ids.map(state.index.existingRecord) {
                do {
                    items.append(
                        try state.rules.release(record, by: .sending(Sending(isLocal: isLocal, selection: .batch))).item
                    )
                } catch let error as CofferError where error.code == .refused {
                    skipped.append(Skipped(record.id.description, because: error))
                }
            }
            return (items, skipped)
        }
    }

    /// The passages that fit a question best, in no more than `room` bytes.
    ///
    /// - Parameter ids: The items to take them from, or nil for whatever in the space may go there.
    package func passages(for question: String, in ids: [Item.ID]?, _ selection: Selection, isLocal: Bool, room: Int)
        throws
        -> [Passage]
    {
        let ranking = Ranking(question)
        let materials =
            try ids?.map { try material(of: $0, selection, isLocal: isLocal) }
            ?? candidates(for: ranking, isLocal: isLocal).map(material)
        let all = materials.flatMap(\.pages).flatMap { page in
            Passage.cut(page.text, limit: Self.passageSize).map(\.trimmed).filter { !$0.isEmpty }.map {
                Passage(item: page.item, page: page.page, attachment: page.attachment, text: $0)
            }
        }
        func cost(_ passage: Passage) -> Int { passage.text.utf8.count + min(passage.item.title.utf8.count, 400) + 40 }
        // Items that the user chose go whole if they fit, since a summary needs all of them.
        if ids != nil, all.map(cost).reduce(0, +) <= room { return all }
        let ranked = ranking.scores(of: all).filter { ids != nil || $0.score > 0 }
        var left = room
        return ranked.prefix(ids == nil ? Self.mostPassages : .max).map { all[$0.position] }.prefix { passage in
            left -= cost(passage)
            return left >= 0
        }
    }

    private func candidates(for ranking: Ranking, isLocal: Bool) throws -> [Release] {
        let stems = Set(ranking.concepts.flatMap { [$0.stem] + $0.kin })
        guard !stems.isEmpty else { return [] }
        return try withState { state in
            _ = try state.index.retryMissingText(from: state.store)
            var found: [Release] = []
            for row in try state.index.rows(withAnyOf: stems.map { Query.Phrase(words: [$0], isPrefix: $0.count > 2) })
            {
                guard found.count < Self.mostCandidates else { break }
                do {
                    guard let record = try state.index.record(row: row) else { continue }
                    found.append(
                        try state.rules.release(record, by: .sending(Sending(isLocal: isLocal, selection: .batch))))
                } catch let error as CofferError where error.code == .refused {
                    continue
                }
            }
            return found
        }
    }

    private func material(of release: Release) throws -> Material {
        try withPublicErrors {
            Material(item: release.item, pages: try release.content.map { try pages(of: $0, as: release.item) } ?? [])
        }
    }

    func pages(of record: ItemRecord, as item: Item) throws -> [Passage] {
        let attached = Dictionary(
            record.attachments.compactMap { file in
                record.entry.blob(Field.attachmentTexts[file.name]).map { ($0.id, file.name) }
            }
        ) { first, _ in first }
        var left = Self.longestMaterial
        return try record.searchedBlobs.flatMap { blob in
            var bytes: [UInt8] = []
            try record.namingDamage(to: Field.text.name) { try storage.stream(blob, range: 0..<left) { bytes += $0 } }
            left -= bytes.count
            let (pages, name) = (Pages.split(bytes), attached[blob.id])
            let isPaged = pages.count > 1 || name == nil && record.entry.number(.pages) != nil
            return pages.enumerated().map {
                Passage(item: item, page: isPaged ? $0 + 1 : nil, attachment: name, text: $1)
            }
        }
    }
}
