/// A search as a user types it. Any text is a query: what is not an operator is searched for.
struct Query: Equatable {
    /// Words that must stand next to each other. `o'brien` and `INV-2024/07` are phrases too.
    struct Phrase: Equatable {
        let words: [[UInt8]]
        /// Whether the last word may go on.
        let isPrefix: Bool
    }

    enum Filter: Equatable {
        case tag(String)
        /// With commas between several.
        case kind(String)
        case type(String)
        case folder(String)
        case album(String)
        case correspondent(String)
        /// The document's date is within a year, month or day, which is given as the start of an ISO date.
        case during(String)
        case after(String)
        case before(String)
        case favourite
        case archived
        case unread
        case conflict
        case toReview
    }

    /// More than this is refused, so that no query can exhaust SQLite's limits.
    static let mostTerms = 200

    private(set) var phrases: [Phrase] = []
    private(set) var excludedPhrases: [Phrase] = []
    private(set) var filters: [Filter] = []
    private(set) var excludedFilters: [Filter] = []

    var termCount: Int { phrases.count + excludedPhrases.count + filters.count + excludedFilters.count }

    var looksAtText: Bool { !phrases.isEmpty || !excludedPhrases.isEmpty }

    /// Whether it asks only of titles and kinds. Whether an item is left by an exclusion would tell of its details,
    /// and guessing could pick one to delete.
    func findsWithheld(and more: [Filter]) -> Bool {
        excludedPhrases.isEmpty
            && (filters + more + excludedFilters).allSatisfy { if case .kind = $0 { true } else { false } }
    }

    static func checked(_ text: String) throws -> Query {
        let query = Query(text)
        guard query.termCount <= mostTerms else {
            throw CofferError(.invalid, "a search can have \(mostTerms) different words and filters at most.")
        }
        return query
    }

    init(_ text: String) {
        var rest = text[...].drop(while: \.isWhitespace)
        while !rest.isEmpty {
            let isExcluded = rest.first == "-" && rest.dropFirst().first.map { !$0.isWhitespace && $0 != "-" } == true
            if isExcluded { rest = rest.dropFirst() }
            let name = rest.prefix(while: \.isLetter)
            let mayBeFilter = rest[name.endIndex...].first == ":"
            var afterValue = rest[name.endIndex...].dropFirst()
            if mayBeFilter, let filter = Filter(name: name.lowercased(), value: Self.takeTerm(from: &afterValue)) {
                if isExcluded { excludedFilters.append(filter) } else { filters.append(filter) }
                rest = afterValue
            } else {
                let term = Self.takeTerm(from: &rest)
                let phrase = Phrase(words: Tokenizer.words(in: term), isPrefix: term.last == "*")
                if !phrase.words.isEmpty, !(isExcluded ? excludedPhrases : phrases).contains(phrase) {
                    if isExcluded { excludedPhrases.append(phrase) } else { phrases.append(phrase) }
                }
            }
            rest = rest.drop(while: \.isWhitespace)
        }
    }

    /// Takes text up to a space or, from an opening quote, up to the closing one. A lone quote is punctuation.
    private static func takeTerm(from rest: inout Substring) -> String {
        let quotes: Set<Character> = ["\"", "“", "”", "„", "«", "»", "「", "」"]
        if let first = rest.first, quotes.contains(first), let end = rest.dropFirst().firstIndex(where: quotes.contains)
        {
            let star = rest[end...].dropFirst().prefix { $0 == "*" }
            defer { rest = rest[star.endIndex...] }
            return String(rest[..<end].dropFirst() + star)
        }
        let term = rest.prefix { !$0.isWhitespace }
        rest = rest[term.endIndex...]
        return String(term)
    }
}

extension Query.Filter {
    fileprivate init?(name: String, value: String) {
        let key = value.trimmed.folded
        guard !key.isEmpty else { return nil }
        switch (name, key, Self.period(key)) {
        case ("tag", _, _): self = .tag(key)
        case ("kind", _, _): self = .kind(key)
        case ("type", _, _): self = .type(key)
        case ("folder", _, _): self = .folder(Label.components(ofFolder: key).joined(separator: "/"))
        case ("album", _, _): self = .album(Label.components(ofFolder: key).joined(separator: "/"))
        case ("correspondent", _, _): self = .correspondent(key)
        case ("year", _, let period?), ("date", _, let period?): self = .during(period)
        case ("after", _, let period?): self = .after(period)
        case ("before", _, let period?): self = .before(period)
        case ("is", "favourite", _), ("is", "favorite", _), ("is", "pinned", _): self = .favourite
        case ("is", "archived", _): self = .archived
        case ("is", "unread", _): self = .unread
        case ("is", "new", _): self = .toReview
        case ("is", "conflict", _): self = .conflict
        default: return nil
        }
    }

    /// `2024`, `2024-07` or `2024-07-31`.
    private static func period(_ text: String) -> String? {
        let completions = [("", 10), ("-01", 7), ("-01-01", 4)]
        return completions.lazy.compactMap { CalendarDate(text + $0)?.description.prefix($1) }.first.map(String.init)
    }
}
