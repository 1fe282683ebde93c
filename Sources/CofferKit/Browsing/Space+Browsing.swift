import CofferStore

/// Looking at a large space a screen at a time.
extension Space {
    /// Part of what a filter chooses: the best first if it has words to look for, and otherwise the latest first.
    package func browse(_ filter: ItemFilter, range: Range<Int>) throws -> SearchResults {
        let query = try filter.query.map(Query.checked)
        guard query.map({ $0.phrases.isEmpty && $0.termCount > 0 }) ?? true else {
            return try search(query ?? Query(""), and: filter.filters, inTrash: filter.inTrash, range: range)
        }
        return try withState { state in
            let (index, rules) = (state.index, try state.rules)
            let (rows, total) = try index.page(matching: query ?? Query(""), filter, range: range, under: rules)
            let hits = try rows.compactMap { try index.record(row: $0) }.map {
                SearchResults.Hit(item: rules.listing($0), snippet: Snippet(parts: []), page: nil, pages: [])
            }
            return try SearchResults(hits, of: total, unsearchable: 0, inTrash: filter.inTrash, in: state)
        }
    }

    /// How many photos and videos each month has, the latest first. Those that are withheld are left out.
    package func timeline(album: String?) throws -> [(month: String, count: Int)] {
        var filter = ItemFilter()
        filter.album = album
        return try withState { try $0.index.months(filter.filters, under: $0.rules) }
    }

    /// Changes with the facts, and costs one look at a folder.
    package func factsVersion() throws -> String {
        try withPublicErrors { String(try vault.disk.status(of: storage.store.folder(for: .segment))?.modified ?? 0) }
    }

    /// What a view asks every second. It needs neither the vault's lock nor the index.
    ///
    /// - Returns: `version` changes with the facts, and `revealed` with the marks that are open, or is empty.
    package func pulse() throws -> (version: String, mode: Mode, revealed: String) {
        try withPublicErrors {
            (
                try factsVersion(),
                try DeviceRules(of: keys, in: vault).mode,
                try storage.clearance.openMarks().map(\.stored).sorted().joined(separator: " ")
            )
        }
    }

    /// For a view that shows by itself what is withheld, and needs no notice of it.
    package func dropHints() { storage.notices.dropHints() }

    package func idleSeconds() throws -> Int {
        try withState { Setting.idleTime.number(in: try $0.index.entry(.space)) }
    }
}
