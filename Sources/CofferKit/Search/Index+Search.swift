extension Index {
    /// The rows of the items that a query finds, the best first. A withheld item is found only by its title and kind.
    ///
    /// - Parameter shown: How many of the first rows the caller shows. Beyond them, equals come in any order.
    func rows(
        matching given: Query?, and filters: [Query.Filter] = [], inTrash: Bool, under rules: Rules, shown: Int = .max
    ) throws -> [Int] {
        // Otherwise a query of punctuation alone would choose every item.
        guard given?.termCount != 0 else { return [] }
        let (query, withheld) = (given ?? Query(""), Self.withheld(under: rules))
        let isByKind = query.findsWithheld(and: filters)
        guard try !(isByKind && query.phrases.isEmpty) && withheldCount(rules, inTrash: inTrash) > 0 else {
            return try rows(matching: query, and: filters, inTrash: inTrash, among: nil, shown: shown)
        }
        return try
            (isByKind ? rows(matching: query, and: filters, inTrash: inTrash, among: withheld, byTitle: true) : [])
            + rows(matching: query, and: filters, inTrash: inTrash, among: Self.shown(under: rules), shown: shown)
    }

    /// The rows outside the trash that have any of some phrases, the best first. The caller applies the rules.
    func rows(withAnyOf phrases: [Query.Phrase]) throws -> [Int] {
        let any = phrases.map(\.expression).joined(separator: " OR ")
        let ranked = try database.all(
            "SELECT row FROM words CROSS JOIN items ON row = words.rowid WHERE words MATCH ? AND trash IS NULL ORDER BY \(Self.score), row",
            any
        ) { $0.number(0) }
        let (seen, long) = (
            Set(ranked),
            try database.all("SELECT row FROM items WHERE \(Self.late) AND trash IS NULL", any) { $0.number(0) }
        )
        return ranked + long.filter { !seen.contains($0) }
    }

    /// The lower, the better. A word weighs most in the title, then in the tags and other details, then in the text.
    private static let score = "bm25(words, 8, 3, 1)"
    /// The rows that have a phrase in their details or first piece, and those that have it in a later piece.
    private static let early = "row IN (SELECT rowid FROM words WHERE words MATCH ?)"
    private static let late = "row IN (SELECT rowid / \(piecesPerItem) FROM piece_words WHERE piece_words MATCH ?)"

    /// All that a query asks of `items`, but for the phrases that must be there. The trash comes first.
    static func conditions(
        of query: Query, and filters: [Query.Filter], inTrash: Bool, among: (sql: String, value: String)?
    ) -> (sql: [String], values: [any DatabaseValue]) {
        var conditions = [inTrash ? "trash IS NOT NULL" : "trash IS NULL"]
        var values: [any DatabaseValue] = []
        func require(_ condition: String, _ value: String?) {
            conditions.append(condition)
            if let value { values.append(value) }
        }
        if let among { require(among.sql, among.value) }
        for (sql, value) in (query.filters + filters).map(\.condition) { require("(\(sql))", value) }
        for (sql, value) in query.excludedFilters.map(\.condition) { require("(\(sql)) IS NOT TRUE", value) }
        if !query.excludedPhrases.isEmpty {
            let any = query.excludedPhrases.map(\.expression).joined(separator: " OR ")
            for place in [early, late] { require("NOT \(place)", any) }
        }
        return (conditions, values)
    }

    private func rows(
        matching query: Query, and filters: [Query.Filter], inTrash: Bool, among: (sql: String, value: String)?,
        byTitle: Bool = false, shown: Int = .max
    ) throws -> [Int] {
        let (conditions, values) = Self.conditions(of: query, and: filters, inTrash: inTrash, among: among)
        let (early, late) = (Self.early, Self.late)
        func select(where more: [String], _ bound: [String], order: String) throws -> [Int] {
            var rows: [Int] = []
            let sql = "SELECT row FROM items WHERE \((conditions + more).joined(separator: " AND ")) ORDER BY \(order)"
            try database.forEach(sql, values + bound.map { $0 as any DatabaseValue }) { rows.append($0.number(0)) }
            return rows
        }
        let phrases = query.phrases.map(\.expression)
        let all = phrases.joined(separator: " AND ")
        guard !phrases.isEmpty else { return try select(where: [], [], order: "added, row") }
        guard !byTitle else { return try select(where: [early], ["title : (\(all))"], order: "added DESC, row") }
        // Without filters, nothing of `items` need be unsealed. The plus keeps FTS5 from searching once for each row.
        let isBare = (query.filters + filters + query.excludedFilters).isEmpty
        let place = isBare ? "row \(inTrash ? "" : "NOT") IN (SELECT row FROM trash)" : conditions[0]
        let source =
            isBare
            ? "+rowid AS row, \(Self.score) FROM words"
            : "row, \(Self.score) FROM words CROSS JOIN items ON row = words.rowid"
        let ranked = try ranking(
            "SELECT \(source) WHERE \(([place] + conditions.dropFirst()).joined(separator: " AND ")) AND words MATCH ?",
            values + [all], shown: shown)
        guard try hasLongText() else { return ranked }
        let (seen, anywhere) = (Set(ranked), phrases.map { _ in "(\(early) OR \(late))" })
        let long = try select(
            where: [late] + anywhere, [phrases.joined(separator: " OR ")] + phrases.flatMap { [$0, $0] },
            order: "added DESC, row")
        return ranked + long.filter { !seen.contains($0) }
    }

    /// Sorts the rows and scores that a query gives. Among equals, the item that was added last comes first.
    private func ranking(_ sql: String, _ values: [any DatabaseValue], shown: Int) throws -> [Int] {
        var found: [(score: Double, age: Int, row: Int)] = []
        try database.forEach(sql, values) { found.append(($0.real(1), 0, $0.number(0))) }
        found.sort { $0.score < $1.score }
        var start = 0
        while start < min(shown, found.count) {
            let equals = start..<(found[(start + 1)...].firstIndex { $0.score != found[start].score } ?? found.count)
            for place in equals where equals.count > 1 {
                let sql = "SELECT -added FROM items INDEXED BY items_in_brief WHERE row = ?"
                found[place].age = try database.one(sql, found[place].row) { $0.number(0) } ?? 0
            }
            found[equals].sort(by: <)
            start = equals.upperBound
        }
        return found.map(\.row)
    }
}

extension Query.Phrase {
    /// In FTS5's syntax. Words hold only letters and digits, so none can end the quotes.
    fileprivate var expression: String {
        "\"\(String(decoding: Array(words.joined(separator: [0x20])), as: UTF8.self))\"\(isPrefix ? " *" : "")"
    }
}

extension Query.Filter {
    fileprivate var condition: (sql: String, value: String?) {
        switch self {
        case .tag(let key): ("row IN (SELECT row FROM tags WHERE name_key = ?)", key)
        case .kind(let key): ("instr(?, ',' || kind || ',')", ",\(key),")
        case .type(let key): ("type_key = ?", key)
        case .folder(let key): ("instr(folder_key || '/', ?) = 1", key + "/")
        case .album(let key): ("row IN (SELECT row FROM albums WHERE instr(name_key || '/', ?) = 1)", key + "/")
        case .correspondent(let key): ("instr(correspondent_key, ?) > 0", key)
        case .during(let period): ("instr(date, ?) = 1", period)
        case .after(let period): ("date > ?", period + "~")  // A tilde sorts after every day of the period.
        case .before(let period): ("date < ?", period)
        case .favourite: ("favourite", nil)
        case .archived: ("archived", nil)
        case .unread: ("unread", nil)
        case .conflict: ("conflict", nil)
        case .toReview: ("to_review", nil)
        }
    }
}
