import CofferCrypto

/// A random id, in the database and in the file store, says that the two belong together. A node with some other store
/// would acknowledge objects that no other node can read.
extension Records {
    /// Marks the store of a new database, and otherwise checks the mark.
    func joinFiles() throws {
        // The id is committed before the store gets it, so a kill in between leaves nothing that cannot be finished.
        try database.transaction {
            try $0.run("INSERT INTO identity VALUES (1, \(Random.bytes(16).hex), 0) ON CONFLICT DO NOTHING")
        }
        try database.transaction { session in
            let query: SQL = "SELECT id FROM identity WHERE is_marked = 0 \(words: session.dialect.forUpdate)"
            guard let id = try session.texts(query).first else { return }
            if try files.mark() == nil { try files.setMark(Array(id.utf8)) }
            try requireMark(id)
            try session.run("UPDATE identity SET is_marked = 1")
        }
        try checkStorage()
    }

    /// Throws unless the database and the file store both answer, and belong together.
    func checkStorage() throws {
        try requireMark(database.withSession { try $0.texts("SELECT id FROM identity").first })
    }

    private func requireMark(_ id: String?) throws {
        guard let id, try files.mark() == Array(id.utf8) else {
            throw Trouble("the file store is not this database's: its relay-id is missing, or is another relay's")
        }
    }
}
