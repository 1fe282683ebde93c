/// Which items withhold their details, so that a query can pass over them.
extension Index {
    private static let policyKey = "policy"

    /// Follows the items that have changed, or all of them if the policy has.
    func updateMarks() throws {
        let policy = Policy(try entry(.space))
        let isSame = try value(for: Self.policyKey) == policy.fingerprint
        if !isSame { try setValue(policy.fingerprint, for: Self.policyKey) }
        let rows = isSame ? "(SELECT row FROM stale)" : "(SELECT row FROM items UNION SELECT row FROM stale)"
        try database.run("DELETE FROM marks WHERE row IN \(rows)")
        var found: [(row: Int, mark: Mark)] = []
        try database.forEach("SELECT row, body FROM items JOIN entries USING (row) WHERE row IN \(rows) AND markable") {
            row in
            found += policy.marks(of: try Entry(decoding: row.bytes(1))).filter(\.withholds).map { (row.number(0), $0) }
        }
        if !policy.folders.isEmpty {
            try database.forEach(
                "SELECT row, folder FROM items WHERE row IN \(rows) AND NOT markable AND folder != ''"
            ) { row in
                found += policy.marks(ofFolder: row.text(1)).filter(\.withholds).map { (row.number(0), $0) }
            }
        }
        for (row, mark) in found { try database.run("INSERT INTO marks VALUES (?, ?)", row, mark.stored) }
    }

    /// An SQL condition on `row`, and the one value that it takes. Names go in hex, since an unknown mark can have any.
    static func withheld(under rules: Rules) -> (sql: String, value: String) {
        (
            "row IN (SELECT row FROM marks WHERE instr(?, ' ' || lower(hex(mark)) || ' ') = 0)",
            " " + rules.openMarks.map { Array($0.stored.utf8).hex + " " }.joined()
        )
    }

    static func shown(under rules: Rules) -> (sql: String, value: String) {
        let (sql, value) = withheld(under: rules)
        return ("NOT " + sql, value)
    }

    func withheldCount(_ rules: Rules, inTrash: Bool) throws -> Int {
        let (sql, value) = Self.withheld(under: rules)
        let count = "SELECT count(*) FROM items INDEXED BY items_in_brief WHERE \(sql) AND (trash IS NOT NULL) = ?"
        return try database.one(count, value, inTrash) { $0.number(0) } ?? 0
    }
}

extension Entry {
    /// Whether an item's marks can depend on more than the one folder that the index has for it.
    var isMarkable: Bool {
        facts.contains { $0.field == Field.type.name || $0.mark != nil }
            || facts.count { $0.field == Field.folder.name } > 1
    }
}
