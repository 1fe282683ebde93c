import CofferStore

/// The full-text index. `texts` keeps what was indexed, for snippets and because FTS5 needs it to remove a row.
extension Index {
    struct Text: Equatable {
        /// The ids of the blobs that the body comes from.
        var blob: [UInt8] = []
        var title: [UInt8] = []
        var labels: [UInt8] = []
        /// Pages, with a form feed between them. Of a long text, it is the first piece.
        var body: [UInt8] = []
    }

    func text(row: Int) throws -> Text? {
        try database.one("SELECT blob, title, labels, body FROM texts WHERE row = ?", row) {
            Text(blob: $0.bytes(0), title: $0.bytes(1), labels: $0.bytes(2), body: $0.bytes(3))
        }
    }

    /// Indexes the items that have changed.
    func updateWords(from store: FolderStore) throws {
        for row in try database.all("SELECT row FROM stale", read: { $0.number(0) }) {
            let old = try text(row: row)
            if old != nil { try database.run("DELETE FROM missing_text WHERE row = ?", row) }
            let record = try record(row: row)
            if let old, !old.blob.isEmpty, old.blob != record?.searchedBlobs.flatMap(\.id.bytes) {
                try removeLongText(row: row)
            }
            let new = try record.map { try text(of: $0, row: row, reusing: old, from: store) }
            guard new != old else { continue }
            if let old {
                try changeWords("(words, rowid, title, labels, body) VALUES ('delete', ?, ?, ?, ?)", row, old)
                try database.run("DELETE FROM texts WHERE row = ?", row)
                try setValue([], for: Self.removedWordsKey)
            }
            guard let new else { continue }
            try database.run("INSERT INTO texts VALUES (?, ?, ?, ?, ?)", row, new.blob, new.title, new.labels, new.body)
            try changeWords("(rowid, title, labels, body) VALUES (?, ?, ?, ?)", row, new)
        }
        try database.run("DELETE FROM stale")
    }

    /// Tries again to load text that was out of reach, and says how many items are still without theirs.
    func retryMissingText(from store: FolderStore) throws -> Int {
        func count() throws -> Int { try database.one("SELECT count(*) FROM missing_text") { $0.number(0) } ?? 0 }
        guard try count() > 0 else { return 0 }
        try database.transaction {
            try database.run("INSERT OR IGNORE INTO stale SELECT row FROM missing_text")
            try updateWords(from: store)
        }
        return try count()
    }

    /// How many items lack their text because a pack is damaged, as opposed to not being here yet.
    func countDamagedText(holdings: PackRecord) throws -> Int {
        try database.all("SELECT row FROM missing_text") { $0.number(0) }.count { row in
            let blobs = try record(row: row)?.searchedBlobs ?? []
            let places = try blobs.flatMap { try locations(of: $0.id, includingDead: false) }
            return places.allSatisfy { holdings.holds($0.pack) }
        }
    }

    /// FTS5 only marks removed words. Merging its trees drops them, and `secure_delete` zeroes the freed pages.
    func clearRemovedWords() throws {
        guard try value(for: Self.removedWordsKey) != nil else { return }
        try database.transaction {
            try database.run("INSERT INTO words (words) VALUES ('optimize')")
            try database.run("INSERT INTO piece_words (piece_words) VALUES ('optimize')")
            try setValue(nil, for: Self.removedWordsKey)
        }
    }

    private static let removedWordsKey = "removed words"

    private func text(of record: ItemRecord, row: Int, reusing old: Text?, from store: FolderStore) throws -> Text {
        var text = Text(title: Array(record.title.utf8), labels: Array(record.labels.joined(separator: "\n").utf8))
        let blobs = record.searchedBlobs
        let ids = blobs.flatMap(\.id.bytes)
        guard !blobs.isEmpty else { return text }
        if let old, old.blob == ids {
            (text.blob, text.body) = (old.blob, old.body)
            return text
        }
        do {
            (text.body, text.blob) = (try indexLongText(blobs, from: store, row: row), ids)
        } catch is DamagedBlob {
            try removeLongText(row: row)
            try database.run("INSERT OR IGNORE INTO missing_text VALUES (?)", row)
        }
        return text
    }

    private func changeWords(_ change: String, _ row: Int, _ text: Text) throws {
        let columns = [text.title, text.labels, text.body].map { Database.Value.text(Tokenizer.spaced($0)) }
        try database.run("INSERT INTO words \(change)", row, columns[0], columns[1], columns[2])
    }
}
