extension Records {
    /// Deletes whatever has had its time. Any number of nodes may do so at once.
    func sweep(until isCancelled: () -> Bool) {
        Log.failure(of: "the sweep") {
            for table: StaticString in ["nonces", "invites", "keys", "tallies", "readings"] {
                try database.withSession { try $0.run("DELETE FROM \(words: table) WHERE expires <= \(now())") }
            }
            try expire("links", by: "id", until: isCancelled) { try Self.deleteLink($0, in: $1) }
            try expire("objects", by: "key", until: isCancelled, Self.deleteObject)
            try expire("letters", by: "id", until: isCancelled, Self.deleteLetter)
            let accounts = try database.withSession {
                try $0.texts("SELECT id FROM accounts WHERE deletion <= \(now())")
            }
            for account in accounts where !isCancelled() { try change(account: account, Self.deleteIfDue) }
            try garbage.sweep(until: isCancelled)
        }
    }

    /// The rows are found again under their account's lock, since one may just have been renewed.
    private func expire(
        _ table: StaticString, by column: StaticString, until isCancelled: () -> Bool,
        _ delete: (String, Ledger) throws -> Void
    ) throws {
        let accounts = try database.withSession {
            try $0.texts("SELECT DISTINCT account FROM \(words: table) WHERE expires <= \(now())")
        }
        for account in accounts where !isCancelled() {
            try change(account: account) { ledger in
                let query: SQL =
                    "SELECT \(words: column) FROM \(words: table) WHERE account = \(account) AND expires <= \(now())"
                for name in try ledger.session.texts(query) { try delete(name, ledger) }
            }
        }
    }
}
