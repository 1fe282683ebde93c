import CofferStore

/// The merged entries of a space, with the tables that make them quick to find. All of it can be worked out again
/// from the segments and packs, so its layout is no part of the format.
final class Index {
    /// Raise the number with any change to the tables, or to what is worked out for them.
    private static let layout = Array("6 \(Folding.version)".utf8)

    /// Work that merged facts call for, which is done after the next write.
    enum Chore: Int {
        /// Look for a pack's dead blobs.
        case repack = 1
        /// Rewrite the segments that hold a purged item's facts.
        case scrub = 2
        /// Move an edit of a purged item to the trash.
        case rescue = 3
    }

    let database: Database
    /// The newest fact of each writer among those merged since `finishMerging`.
    private var newWrites: [Device.ID: Int] = [:]

    /// Opens or begins the index in `files`, or one in memory.
    init(_ files: SealedPages.Files?) throws {
        do {
            database = try Database(files.map(SealedPages.init))
        } catch {
            throw IndexFailure(error)
        }
        if database.pages?.pageCount ?? 0 == 0 {
            try database.transaction {
                try database.execute(Self.schema)
                try sortItems()
                try setValue(Self.layout, for: "layout")
            }
        }
        guard try value(for: "layout") == Self.layout else { throw IndexFailure.sqlite("another layout") }
    }

    func value(for key: String) throws -> [UInt8]? {
        try database.one("SELECT value FROM meta WHERE key = ?", key) { $0.bytes(0) }
    }

    func setValue(_ value: [UInt8]?, for key: String) throws {
        try database.run("DELETE FROM meta WHERE key = ?", key)
        if let value { try database.run("INSERT INTO meta VALUES (?, ?)", key, value) }
    }

    /// An empty entry if nothing is known of the subject.
    func entry(_ subject: Subject) throws -> Entry {
        try stored(subject)?.entry ?? Entry(subject)
    }

    func forEachEntry(_ body: (Entry) throws -> Void) throws {
        try database.forEach("SELECT body FROM entries ORDER BY subject") { try body(Entry(decoding: $0.bytes(0))) }
    }

    /// Merges in an entry from a segment.
    func merge(_ incoming: Entry) throws {
        let old = try stored(incoming.subject)
        let entry = old?.entry.merged(with: incoming) ?? incoming
        // Even if nothing changes here, the segment that brought it may hold what was purged.
        if entry.isPurged || entry.facts.isEmpty { try add(.scrub, for: entry.subject) }
        guard entry != old?.entry else { return }
        for fact in incoming.facts { newWrites[fact.writer] = max(fact.time, newWrites[fact.writer] ?? .min) }
        try database.run("REPLACE INTO entries VALUES (?, ?, ?)", old?.row, entry.subject, entry.encoded)
        let row = database.lastInsertedRow
        try updateUses(from: old?.entry.blobs ?? [], to: entry.blobs, of: row)
        if !entry.rescue.isEmpty { try add(.rescue, for: entry.subject) }
        if entry.subject.kind == .item { try updateItem(entry, row: row, isNew: old == nil) }
        if entry.subject.kind == .pack { try updatePack(entry, row: row) }
    }

    /// For merging a whole space, inside a transaction. To sort its items once is quicker than to keep them sorted.
    func sortingItems(after merging: () throws -> Void) throws {
        for (name, _) in Self.itemOrders { try database.execute("DROP INDEX \(name)") }
        try merging()
        try sortItems()
    }

    private func sortItems() throws {
        for (name, columns) in Self.itemOrders { try database.execute("CREATE INDEX \(name) ON items \(columns)") }
    }

    /// Follows a batch of merges, when every blob's place is known.
    func finishMerging(from store: FolderStore) throws {
        for (writer, time) in newWrites {
            try database.run(
                "INSERT INTO writers VALUES (?1, ?2) ON CONFLICT DO UPDATE SET time = max(time, ?2)", writer, time)
        }
        newWrites = [:]
        try updateMarks()
        try updateWords(from: store)
    }

    func lastWrites() throws -> [Device.ID: Int] {
        Dictionary(
            try database.all("SELECT id, time FROM writers") { (try $0.id(0), $0.number(1)) }, uniquingKeysWith: max)
    }

    func entries(of kind: Subject.Kind) throws -> [Entry] {
        try database.all("SELECT body FROM entries WHERE subject > ? AND subject < ?", [kind.code], [kind.code + 1]) {
            try Entry(decoding: $0.bytes(0))
        }
    }

    func add(_ chore: Chore, for subject: Subject) throws {
        try database.run("INSERT OR IGNORE INTO chores VALUES (?, ?)", chore.rawValue, subject)
    }

    func subjects(needing chore: Chore) throws -> [Subject] {
        try database.all("SELECT subject FROM chores WHERE chore = ?", chore.rawValue) {
            try ByteReader.decode($0.bytes(0), Subject.init)
        }
    }

    func finish(_ chore: Chore, for subjects: some Sequence<Subject>) throws {
        try database.transaction {
            for subject in subjects {
                try database.run("DELETE FROM chores WHERE chore = ? AND subject = ?", chore.rawValue, subject)
            }
        }
    }

    private func stored(_ subject: Subject) throws -> (row: Int, entry: Entry)? {
        try database.one("SELECT row, body FROM entries WHERE subject = ?", subject) {
            ($0.number(0), try Entry(decoding: $0.bytes(1)))
        }
    }

    private static let itemOrders = [
        ("items_by_age", "(added, row, kind, trash)"),
        ("items_by_taken", "(taken, row, kind, trash) WHERE taken IS NOT NULL"),
        ("items_to_review", "(added, row, trash) WHERE to_review"),
        ("items_by_title", "(title_key)"), ("items_by_name", "(name_key)"), ("items_by_fingerprint", "(fingerprint)"),
    ]

    /// `row` is the same number for one subject in every table. Columns that end in `_key` hold folded text.
    private static let schema = """
        CREATE TABLE meta (key TEXT PRIMARY KEY, value BLOB) WITHOUT ROWID;
        CREATE TABLE segments (id BLOB PRIMARY KEY, stamp BLOB, whole INT, intact INT, parents BLOB) WITHOUT ROWID;
        CREATE TABLE retired (id BLOB PRIMARY KEY) WITHOUT ROWID;
        CREATE TABLE entries (row INTEGER PRIMARY KEY, subject BLOB UNIQUE, body BLOB);
        CREATE TABLE chores (chore INT, subject BLOB, PRIMARY KEY (chore, subject)) WITHOUT ROWID;

        CREATE TABLE uses (blob BLOB, row INT, PRIMARY KEY (blob, row)) WITHOUT ROWID;
        CREATE TABLE packs (row INTEGER PRIMARY KEY, name BLOB, dead INT, role INT, size INT, time INT);
        CREATE TABLE remote_packs (remote BLOB, pack BLOB, PRIMARY KEY (remote, pack)) WITHOUT ROWID;
        CREATE TABLE writers (id BLOB PRIMARY KEY, time INT) WITHOUT ROWID;
        CREATE TABLE extents (
            blob BLOB, pack INT, offset INT, start INT, count INT, PRIMARY KEY (blob, pack, offset)) WITHOUT ROWID;

        CREATE TABLE items (
            row INTEGER PRIMARY KEY, kind TEXT, title_key TEXT, name_key TEXT, folder TEXT, folder_key TEXT, type TEXT,
            type_key TEXT, correspondent_key TEXT, date TEXT, added INT, size INT, favourite INT, unread INT,
            conflict INT, fingerprint BLOB, trash BLOB, archived INT, markable INT, to_review INT, taken TEXT);
        CREATE INDEX items_in_brief ON items (row, added, trash);
        CREATE TABLE marks (row INT, mark TEXT, PRIMARY KEY (row, mark)) WITHOUT ROWID;
        CREATE TABLE ends (row INTEGER PRIMARY KEY);
        CREATE TABLE codes (row INTEGER PRIMARY KEY, names_key TEXT);
        CREATE TABLE tags (row INT, name TEXT, name_key TEXT, PRIMARY KEY (row, name)) WITHOUT ROWID;
        CREATE INDEX tags_by_name ON tags (name_key);
        CREATE TABLE albums (row INT, name TEXT, name_key TEXT, PRIMARY KEY (row, name)) WITHOUT ROWID;
        CREATE TABLE trash (row INTEGER PRIMARY KEY, version BLOB, time INT, since INT);
        CREATE TABLE totals (
            kind TEXT, trashed INT, count INT, size INT, unread INT, conflicts INT, PRIMARY KEY (kind, trashed))
            WITHOUT ROWID;

        CREATE TABLE stale (row INTEGER PRIMARY KEY);
        CREATE TABLE missing_text (row INTEGER PRIMARY KEY);
        CREATE TABLE texts (row INTEGER PRIMARY KEY, blob BLOB, title BLOB, labels BLOB, body BLOB);
        CREATE TABLE pieces (id INTEGER PRIMARY KEY, pages_before INT, body BLOB);
        CREATE VIRTUAL TABLE piece_words USING fts5 (body, content = '', tokenize = 'ascii');
        CREATE VIRTUAL TABLE words USING fts5 (title, labels, body, content = '', tokenize = 'ascii');
        -- With the usual megabyte, a large batch is written as many small trees that must then be merged.
        INSERT INTO words (words, rank) VALUES ('hashsize', 16000000);
        """
}
