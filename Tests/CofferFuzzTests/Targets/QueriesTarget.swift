import Synchronization

@testable import CofferKit

/// A query on the first line, which is put to a small index. The rest is text to cut a snippet from.
enum QueriesTarget: FuzzTarget {
    static let name = "queries"
    static let sources = ["CofferKit/Search/Query.swift"]
    static let longest = 1024

    private static let index = Mutex<Index?>(nil)
    private static let titles = ["Lease o'brien", "INV-2024/07 Größe", "東京の領収書", "Passport"]

    static func madeSeeds() -> [[UInt8]] {
        [
            "lease \"o'brien\" -passport tag:home\nThe lease of O'Brien\u{c}is on page two, hyphen-\nated.",
            "inv-2024/07 grö* year:2024 after:2023-07 before:2025-01-31 -is:archived\nINV-2024/07 Größe™ ½",
            "領収 kind:document,photo folder:\"home/flat\" -type:id\n東京の領収書 한국어 ภาษาไทย",
            "«pass»* -album:trips -correspondent:bank -is:new -is:unread -is:conflict -is:pinned",
        ].map { Array($0.utf8) }
    }

    static func run(_ bytes: [UInt8]) throws -> Bool {
        var input = Input(bytes)
        guard let query = try? Query.checked(input.line()) else { return false }

        let text = input.rest.string.composed
        let matches = Matches(of: query.phrases, in: Array(text.utf8))
        try check(matches.summary().snippet.text.utf8.allSatisfy { $0 >= 0x20 }, "a snippet is one line")
        let words = Tokenizer.words(in: text)
        for phrase in query.phrases where phrase.words.count == 1 && words.contains(phrase.words[0]) {
            try check(!matches.isEmpty, "a word of the text is found in it")
        }

        return try index.withLock { made in
            let index = try made ?? makeIndex()
            made = index
            let rules = Rules(policy: Policy(Entry(.space)), device: try ItemsTarget.device.get(), openMarks: [])
            let rows = try index.rows(matching: query, inTrash: false, under: rules)
            try check(Set(rows).count == rows.count, "no item is found twice")
            // The last item is protected.
            if rows.contains(titles.count) {
                let title = Array(titles[titles.count - 1].utf8)
                try check(
                    query.findsWithheld(and: []) && query.phrases.allSatisfy { !Matches(of: [$0], in: title).isEmpty },
                    "a protected item is found only by its title and kind")
            }
            return query.termCount > 0
        }
    }

    private static func makeIndex() throws -> Index {
        let index = try Index(nil)
        for (number, title) in titles.enumerated() {
            let values = [
                Assignment(.kind, "document"), Assignment(.title, title), Assignment(.folder, "Home/Flat"),
                Assignment(.date, "2024-07-31"), Assignment(Field.tags["home"], true),
                Assignment(Field.marks["protected"], number == titles.count - 1),
            ]
            let facts = values.enumerated().map { ItemsTarget.fact($1, version: $0) }
            try index.merge(Entry(Subject(kind: .item, id: ItemsTarget.id(number)), facts: facts))
        }
        try index.finishMerging(from: ItemsTarget.vault.store)
        return index
    }
}
