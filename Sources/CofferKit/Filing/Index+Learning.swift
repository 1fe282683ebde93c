import CofferStore

/// Learning from the user's own filing: a new document gets the tags and the folder that those most like it were given.
/// There is no model to store or to sync, and a purged item teaches nothing.
extension Index {
    /// How alike two documents' words must be, as the cosine of their sets. Two bills from one firm are well above it,
    /// and bills from two firms below.
    private static let leastLikeness = 0.4
    /// From here, one example is enough.
    private static let greatLikeness = 0.6

    /// An item teaches only one that has all of its marks, since a tag or a folder tells of it.
    func learnedFiling(for record: ItemRecord, text: String, under policy: Policy) throws -> [Assignment] {
        let wantsFolder = record.entry[.folder] == nil
        let filed = wantsFolder ? "(folder != '' OR row IN (SELECT row FROM tags))" : "row IN (SELECT row FROM tags)"
        guard try wantsFolder || database.one("SELECT 1 FROM tags LIMIT 1", read: { _ in true }) != nil,
            case let own = Self.features(of: Array(text.utf8.prefix(4000))), own.count >= 12
        else { return [] }
        // Long words are the rarer ones. They hold only letters and digits, so none can end the quotes.
        let query = own.sorted { ($0.count, $0) > ($1.count, $1) }.prefix(24).map { "\"\($0)\"" }.joined(
            separator: " OR ")
        let rows = try database.all(
            """
            SELECT row FROM words CROSS JOIN items ON row = words.rowid
            WHERE words MATCH ? AND trash IS NULL AND kind = 'document' AND \(filed) ORDER BY bm25(words, 0, 0, 1) LIMIT 20
            """, query
        ) { $0.number(0) }
        var (tags, folders): ([(Double, [String])], [(Double, [String])]) = ([], [])
        for row in rows {
            guard let other = try self.record(row: row), other.id != record.id,
                policy.marks(of: other.entry).isSubset(of: policy.marks(of: record.entry)),
                let body = try self.text(row: row)?.body
            else { continue }
            let theirs = Self.features(of: Array(body.prefix(4000)))
            let likeness =
                Double(own.intersection(theirs).count) / Double(max(1, own.count * theirs.count)).squareRoot()
            guard likeness >= Self.leastLikeness else { continue }
            // Only the user's own choices teach, and a tag that they took away speaks against it.
            if other.entry.facts.contains(where: { !$0.isAutomatic && Field.tags.member(in: $0.field) != nil }) {
                tags.append((likeness, other.entry.members(of: Field.tags).filter { !$0.value.isAutomatic }.map(\.key)))
            }
            if other.entry[.folder]?.isAutomatic == false {
                folders.append((likeness, other.folder.isEmpty ? [] : [other.folder]))
            }
        }
        return Self.chosen(by: tags).filter { record.tags.spellings(of: $0).isEmpty }.map {
            Assignment(Field.tags[$0], true)
        }
            + (wantsFolder ? Self.chosen(by: folders).map { Assignment(.folder, $0) } : [])
    }

    /// The values that two thirds of the votes are for, with the likest documents weighing most.
    private static func chosen(by votes: [(likeness: Double, values: [String])]) -> [String] {
        func weight(_ votes: [(likeness: Double, values: [String])]) -> Double {
            votes.reduce(0) { $0 + $1.likeness * $1.likeness * $1.likeness }
        }
        return Set(votes.flatMap(\.values)).sorted().filter { value in
            let pro = votes.filter { $0.values.contains(value) }
            return weight(pro) * 3 >= weight(votes) * 2 && (pro.count >= 2 || pro[0].likeness >= greatLikeness)
        }
    }

    /// Short words are mostly grammar, amounts and days.
    private static func features(of text: [UInt8]) -> Set<String> {
        Set(Wording(String(decoding: text, as: UTF8.self)).distinct.filter { $0.utf8.count >= 4 })
    }
}
