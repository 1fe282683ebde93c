/// Lists that cost as much as the part that is asked for.
extension Index {
    /// Some of the rows that filters choose, the latest first, and how many there are in all.
    func page(matching query: Query, _ filter: ItemFilter, range: Range<Int>, under rules: Rules) throws -> (
        rows: [Int], total: Int
    ) {
        let isTimeline = filter.order == .taken
        let showsWithheld = query.findsWithheld(and: filter.filters) && !isTimeline
        var (sql, values) = Self.conditions(
            of: query, and: filter.filters, inTrash: filter.inTrash,
            among: showsWithheld ? nil : Self.shown(under: rules))
        if isTimeline { sql.append("taken IS NOT NULL") }
        let chosen = "FROM items WHERE " + sql.joined(separator: " AND ")
        var (rows, total) = ([Int](), 0)
        try database.forEach(
            "SELECT row \(chosen) ORDER BY \(isTimeline ? "taken" : "added") DESC, row DESC LIMIT ? OFFSET ?",
            values + [range.count, range.lowerBound]
        ) {
            rows.append($0.number(0))
        }
        if showsWithheld, query.termCount == 0, filter.kind == nil {
            let kinds = filter.kinds.map(\.rawValue)
            return (
                rows,
                try totals().filter { $0.isTrashed == filter.inTrash && (kinds.isEmpty || kinds.contains($0.kind)) }
                    .map(\.count).reduce(0, +)
            )
        }
        try database.forEach("SELECT count(*) \(chosen)", values) { total = $0.number(0) }
        return (rows, total)
    }

    func months(_ filters: [Query.Filter], under rules: Rules) throws -> [(month: String, count: Int)] {
        let (sql, values) = Self.conditions(
            of: Query(""), and: filters, inTrash: false, among: Self.shown(under: rules))
        var months: [(month: String, count: Int)] = []
        try database.forEach(
            """
            SELECT substr(taken, 1, 7), count(*) FROM items WHERE taken IS NOT NULL AND \(sql.joined(separator: " AND "))
            GROUP BY 1 ORDER BY 1 DESC
            """, values
        ) { months.append(($0.text(0), $0.number(1))) }
        return months
    }
}
