extension Index {
    /// Every album, and how many items outside the trash are in or below it.
    ///
    /// - Parameter rules: If given, items that they withhold are not counted.
    func albums(under rules: Rules? = nil) throws -> [String: Int] {
        var rows: [String: Set<Int>] = [:]
        for name in try entry(.space).members(of: Field.albums).keys.flatMap(Label.lineage) { rows[name] = [] }
        let (withheld, values) = rules.map(Self.withheld).map { ($0, [$1]) } ?? ("0", [])
        try database.forEach(
            "SELECT name, row FROM albums JOIN items USING (row) WHERE trash IS NULL AND NOT \(withheld)", values
        ) { found in
            for name in Label.lineage(of: found.text(0)) { rows[name, default: []].insert(found.number(1)) }
        }
        return rows.mapValues(\.count)
    }

    /// In the trash too.
    func ids(inOrBelowAlbum album: String) throws -> [Item.ID] {
        try ids(where: "row IN (SELECT row FROM albums WHERE instr(name_key || '/', ?) = 1)", album.folded + "/")
    }
}

extension ItemRecord {
    var albums: [String] { entry.members(of: Field.albums).keys.sorted { ($0.folded, $0) < ($1.folded, $1) } }
}

extension Label {
    private static let deepestAlbum = 64

    /// Names with one slash between them, and none at either end.
    static func album(_ typed: String) throws -> String {
        let names = components(ofFolder: typed).map(\.trimmed).filter { !$0.isEmpty }
        guard !names.isEmpty else { throw CofferError(.invalid, "an album needs a name.") }
        guard names.count <= deepestAlbum else {
            throw CofferError(.invalid, "albums can be nested \(deepestAlbum) deep at most.")
        }
        return try text(
            names.map { try name($0, of: "name of an album") }.joined(separator: "/"), of: "name of an album")
    }

}
