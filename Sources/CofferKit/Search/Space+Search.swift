/// What a search found.
public struct SearchResults: Sendable {
    /// One item that was found.
    public struct Hit: Sendable {
        /// The item.
        public let item: Item
        /// The best line of its text, or of its details if only they match.
        public let snippet: Snippet
        /// The page of that line, from 1, in an item that has pages.
        public let page: Int?
        /// Every page with a match.
        public let pages: [Int]
    }

    /// The best first.
    public let hits: [Hit]
    /// How many items were found, beyond the limit too.
    public let total: Int
    /// How many items' text is damaged, and so could not be searched.
    public let unsearchable: Int
    /// How many items are protected, so that only their titles were searched. It is the same for every query.
    public let withheld: Int
    /// How many items outside the trash have text that is not all read.
    package let unread: Int
    let health: Health

    init(_ hits: [Hit], of total: Int, unsearchable: Int, inTrash: Bool, in state: State) throws {
        (self.hits, self.total, self.unsearchable, health) = (hits, total, unsearchable, state.health)
        withheld = try state.index.withheldCount(state.rules, inTrash: inTrash)
        unread = try state.index.totals().filter { !$0.isTrashed }.map(\.unread).reduce(0, +)
    }
}

extension Space {
    /// Searches titles, details and text, without regard to case or accents. docs/search.md gives the operators.
    public func search(_ query: String, inTrash: Bool = false, limit: Int? = nil) throws -> SearchResults {
        try search(Query.checked(query), and: [], inTrash: inTrash, range: 0..<max(0, limit ?? .max))
    }

    /// As `requireComplete()`, for the space as a search found it.
    package func requireComplete(_ results: SearchResults) throws { try requireComplete(results.health) }

    func search(_ query: Query, and filters: [Query.Filter], inTrash: Bool, range: Range<Int>) throws -> SearchResults {
        try withState { state in
            let (index, rules) = (state.index, try state.rules)
            let missing = try index.retryMissingText(from: state.store)
            let unsearchable = missing == 0 ? 0 : try index.countDamagedText(holdings: state.packRecord())
            if missing > unsearchable {
                notify(
                    "The text of \(counted(missing - unsearchable, "item")) has not arrived yet, and was not searched.")
            }
            try index.database.use(.small)
            let rows = try index.rows(
                matching: query, and: filters, inTrash: inTrash, under: rules, shown: range.upperBound)
            let hits = try rows[range.clamped(to: rows.indices)].compactMap { row -> SearchResults.Hit? in
                guard let release = try index.record(row: row).map({ try rules.release($0, by: .snippet) }) else {
                    return nil
                }
                let text = try release.content.flatMap { _ in try index.text(row: row) } ?? Index.Text()
                var matches = Matches(of: query.phrases, in: text.body)
                var (snippet, page, pages) = matches.summary()
                if release.content != nil, !query.phrases.isEmpty {
                    try index.forEachPiece(row: row) { _, pagesBefore, piece in
                        let later = Matches(of: query.phrases, in: piece).summary()
                        if page == nil, let found = later.page {
                            (snippet, page) = (later.snippet, found + pagesBefore)
                        }
                        pages += later.pages.map { $0 + pagesBefore }.filter { [last = pages.last] in $0 != last }
                    }
                }
                let isInBody = page != nil
                if !isInBody {
                    let details = [text.labels, text.title].map { Matches(of: query.phrases, in: $0) }
                    matches = details.first { !$0.isEmpty } ?? matches
                    snippet = matches.summary().snippet
                }
                let hasPages = isInBody && release.item.pages != nil
                return .init(
                    item: release.item, snippet: snippet, page: hasPages ? page : nil, pages: hasPages ? pages : [])
            }
            return try SearchResults(hits, of: rows.count, unsearchable: unsearchable, inTrash: inTrash, in: state)
        }
    }
}
