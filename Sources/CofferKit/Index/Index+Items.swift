import CofferStore

/// The tables that list and find items.
extension Index {
    /// How many items there are of one kind, in or out of the trash.
    struct Total {
        let kind: String
        let isTrashed: Bool
        let count: Int
        let size: Int
        let unread: Int
        let conflicts: Int
    }

    func updateItem(_ entry: Entry, row: Int, isNew: Bool) throws {
        let record = ItemRecord(entry)
        try database.run("INSERT OR IGNORE INTO stale VALUES (?)", row)
        if !isNew {
            try addToTotals(row, times: -1)
            try database.run("DELETE FROM items WHERE row = ?", row)
            try database.run("DELETE FROM tags WHERE row = ?", row)
            try database.run("DELETE FROM albums WHERE row = ?", row)
            try database.run("DELETE FROM codes WHERE row = ?", row)
            try database.run("DELETE FROM ends WHERE row = ?", row)
            try database.run("DELETE FROM trash WHERE row = ? AND version IS NOT ?", row, record?.trashing?.version)
        }
        guard let record else { return }
        try database.run(
            "INSERT INTO items VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)", row,
            record.kind.rawValue,
            record.title.folded, record.name?.folded, record.folder, record.folder.folded, record.type,
            record.type?.folded, record.correspondent?.folded, record.date?.description, record.added,
            record.original?.length ?? 0, record.isFavourite, record.isUnread, !entry.conflictingFields.isEmpty,
            entry[.fingerprint]?.value, record.trashing?.version, entry.flag(.archived), entry.isMarkable,
            [.document, .mail].contains(record.kind) && !entry.flag(.reviewed), record.placeInTimeline)
        try addToTotals(row, times: 1)
        for tag in record.tags { try database.run("INSERT INTO tags VALUES (?, ?, ?)", row, tag, tag.folded) }
        if record.expires != nil { try database.run("INSERT INTO ends VALUES (?)", row) }
        for album in record.albums { try database.run("INSERT INTO albums VALUES (?, ?, ?)", row, album, album.folded) }
        if record.kind == .code {
            try database.run("INSERT INTO codes VALUES (?, ?)", row, record.codeNames.joined(separator: "\n").folded)
        }
        if let trashing = record.trashing {
            try database.run("INSERT OR IGNORE INTO trash VALUES (?, ?, ?, NULL)", row, trashing.version, trashing.time)
        }
    }

    /// Kept as items change, so that `status` takes no longer in a large space.
    private func addToTotals(_ row: Int, times factor: Int) throws {
        try database.run(
            """
            INSERT INTO totals SELECT kind, trash IS NOT NULL, ?2, ?2 * size, ?2 * unread, ?2 * conflict
            FROM items WHERE row = ?1
            ON CONFLICT DO UPDATE SET count = count + excluded.count, size = size + excluded.size,
                unread = unread + excluded.unread, conflicts = conflicts + excluded.conflicts
            """, row, factor)
    }

    func totals() throws -> [Total] {
        try database.all("SELECT * FROM totals WHERE count > 0") {
            Total(
                kind: $0.text(0), isTrashed: $0.flag(1), count: $0.number(2), size: $0.number(3), unread: $0.number(4),
                conflicts: $0.number(5))
        }
    }

    func record(_ id: Item.ID) throws -> ItemRecord? { ItemRecord(try entry(.item(id))) }

    func record(row: Int) throws -> ItemRecord? {
        try database.one("SELECT body FROM entries WHERE row = ?", row) { try Entry(decoding: $0.bytes(0)) }
            .flatMap(ItemRecord.init)
    }

    /// The items that meet an SQL condition on `items` and `entries`, in the order in which they were added.
    func ids(where condition: String = "1", _ values: any DatabaseValue...) throws -> [Item.ID] {
        var ids: [(added: Int, row: Int, id: Item.ID)] = []
        let sql = "SELECT added, row, substr(subject, 2) FROM items JOIN entries USING (row) WHERE \(condition)"
        try database.forEach(sql, values) { ids.append(($0.number(0), $0.number(1), Item.ID(value: try $0.id(2)))) }
        return ids.sorted { ($0.added, $0.row) < ($1.added, $1.row) }.map(\.id)
    }

    func ids(named name: String) throws -> [Item.ID] {
        try ids(where: "title_key = ?1 OR name_key = ?1", name.folded)
    }

    /// The items whose file has this name before its extension.
    func ids(withStem stem: String) throws -> [Item.ID] {
        try ids(where: "name_key > ?1 || '.' AND name_key < ?1 || '/'", stem.folded).filter {
            try record($0)?.stem?.folded == stem.folded
        }
    }

    func ids(withPrefix prefix: String) throws -> [Item.ID] {
        func bound(_ digit: Character) -> [UInt8]? {
            let digits = prefix.lowercased() + String(repeating: digit, count: max(0, 32 - prefix.count))
            return [UInt8](hex: digits.utf8).map { [Subject.Kind.item.code] + $0 }
        }
        guard (1...32).contains(prefix.count), let low = bound("0"), let high = bound("f") else { return [] }
        return try ids(where: "subject BETWEEN ? AND ?", low, high)
    }

    func ids(withFingerprint fingerprint: [UInt8]) throws -> [Item.ID] {
        try ids(where: "fingerprint = ? AND trash IS NULL", fingerprint)
    }

    func forEachFingerprint(_ body: ([UInt8]) -> Void) throws {
        try database.forEach("SELECT fingerprint FROM items WHERE fingerprint IS NOT NULL") { body($0.bytes(0)) }
    }

    /// In the trash too.
    func records(withFingerprint fingerprint: [UInt8]) throws -> [ItemRecord] {
        try ids(where: "fingerprint = ?", fingerprint).map(existingRecord)
    }

    /// The codes outside the trash whose names may have a word.
    func codes(containing word: String) throws -> [ItemRecord] {
        try ids(where: "row IN (SELECT row FROM codes WHERE instr(names_key, ?)) AND trash IS NULL", word.folded)
            .map(existingRecord)
    }

    func ids(tagged tag: String) throws -> [Item.ID] {
        try ids(where: "row IN (SELECT row FROM tags WHERE name_key = ?)", tag.folded)
    }

    func ids(inOrBelow folder: String) throws -> [Item.ID] {
        try ids(where: "instr(folder_key || '/', ?) = 1", folder.folded + "/")
    }

    /// How many items outside the trash have each tag, folder or type, without those that are withheld.
    func counts(of grouping: Grouping, under rules: Rules) throws -> [String: Int] {
        var counts: [String: Int] = [:]
        let (withheld, value) = Self.withheld(under: rules)
        try database.forEach(grouping.rawValue + " AND trash IS NULL AND NOT \(withheld)", [value]) {
            counts[$0.text(0), default: 0] += 1
        }
        return counts
    }

    enum Grouping: String {
        case tag = "SELECT name FROM tags JOIN items USING (row) WHERE 1"
        case folder = "SELECT folder FROM items WHERE folder != ''"
        case type = "SELECT type FROM items WHERE type IS NOT NULL"
    }
}
