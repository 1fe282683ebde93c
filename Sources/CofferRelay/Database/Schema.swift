/// The tables. Times are seconds since 1970, bytes are hex, flags are 0 or 1, and a `file` is a name in the file store.
enum Schema {
    /// Version N is what the first N make. One that has been released is never changed.
    private static func migrations(in dialect: Dialect) -> [[SQL]] {
        [
            [
                // One row, in slot 1. `is_marked` says that the file store has been given the id.
                "CREATE TABLE identity (slot BIGINT PRIMARY KEY, id TEXT NOT NULL, is_marked BIGINT NOT NULL)",
                "CREATE TABLE invites (digest TEXT PRIMARY KEY, quota BIGINT NOT NULL, expires BIGINT NOT NULL)",
                """
                CREATE TABLE accounts (
                    id TEXT PRIMARY KEY, created BIGINT NOT NULL, quota BIGINT NOT NULL, used BIGINT NOT NULL DEFAULT 0,
                    changes BIGINT NOT NULL DEFAULT 0, discarded BIGINT NOT NULL DEFAULT 0, deletion BIGINT)
                """,
                // A guest's key expires. A retired key has no account.
                "CREATE TABLE keys (key TEXT PRIMARY KEY, account TEXT, expires BIGINT)",
                "CREATE INDEX keys_by_account ON keys (account)",
                "CREATE TABLE nonces (digest TEXT PRIMARY KEY, expires BIGINT NOT NULL)",
                """
                CREATE TABLE objects (
                    account TEXT NOT NULL, key TEXT \(words: dialect.bytewise) NOT NULL, file TEXT NOT NULL,
                    size BIGINT NOT NULL, expires BIGINT, PRIMARY KEY (account, key))
                """,
                "CREATE INDEX objects_by_expiry ON objects (expires) WHERE expires IS NOT NULL",
                // A locked link has no file.
                """
                CREATE TABLE links (
                    id TEXT PRIMARY KEY, account TEXT NOT NULL, file TEXT, size BIGINT NOT NULL, digest TEXT NOT NULL,
                    expires BIGINT NOT NULL, opens BIGINT NOT NULL DEFAULT 0, most_opens BIGINT,
                    wrong_tries BIGINT NOT NULL DEFAULT 0)
                """,
                "CREATE INDEX links_by_account ON links (account)",
                // A hash of the id of every link that there has been.
                "CREATE TABLE tombstones (digest TEXT PRIMARY KEY)",
                "CREATE TABLE inboxes (account TEXT PRIMARY KEY, name TEXT NOT NULL UNIQUE, terms TEXT NOT NULL)",
                // Only a held letter expires.
                """
                CREATE TABLE letters (
                    account TEXT NOT NULL, id TEXT NOT NULL, file TEXT NOT NULL, size BIGINT NOT NULL,
                    serial BIGINT NOT NULL, expires BIGINT, PRIMARY KEY (account, id))
                """,
                "CREATE TABLE tallies (account TEXT NOT NULL, kind TEXT NOT NULL, expires BIGINT NOT NULL)",
                "CREATE INDEX tallies_by_account ON tallies (account, kind)",
                "CREATE TABLE garbage (file TEXT PRIMARY KEY, due BIGINT NOT NULL)",
                "CREATE TABLE readings (id TEXT PRIMARY KEY, file TEXT NOT NULL, expires BIGINT NOT NULL)",
            ]
        ]
    }

    /// In one transaction, so that a failure leaves the schema as it was.
    static func migrate(_ session: any Session) throws {
        try session.dialect.lockSchema.map(session.run)
        try session.run("CREATE TABLE IF NOT EXISTS migrations (version BIGINT PRIMARY KEY)")
        let (found, known) = (try session.total("SELECT MAX(version) FROM migrations"), migrations(in: session.dialect))
        guard found <= known.count else {
            throw Trouble("the database has schema \(found), and this version knows only \(known.count); upgrade it")
        }
        for (version, statements) in zip(1..., known) where version > found {
            try statements.forEach(session.run)
            try session.run("INSERT INTO migrations VALUES (\(version))")
        }
    }
}
