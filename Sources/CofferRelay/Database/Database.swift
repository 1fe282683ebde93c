import CofferStore

/// Lends sessions from a pool, and replaces those that have been disconnected.
final class Database: Sendable {
    enum Location {
        case sqlite(FilePath)
        case postgres(String)
    }

    // Unchecked because a session is either in `idle` or with the one thread that took it out.
    private struct Pooled: @unchecked Sendable { let session: any Session }

    let location: Location
    private let turns: Turnstile
    private let idle = Shared<[Pooled]>([])

    /// Also brings the schema up to date.
    init(_ location: Location) throws {
        self.location = location
        turns = if case .sqlite = location { Turnstile(1) } else { Turnstile(8) }
        try transaction(Schema.migrate)
    }

    /// Each statement stands alone. `body` must not ask for another session.
    func withSession<Result>(_ body: (any Session) throws -> Result) throws -> Result {
        try turns.pass {
            let pooled = try take()
            defer { idle.update { $0.append(pooled) } }
            return try body(pooled.session)
        }
    }

    /// Durable on return. If it throws, it may still have been committed, should the connection have been lost.
    func transaction<Result>(_ body: (any Session) throws -> Result) throws -> Result {
        try withSession { session in
            try session.run(session.dialect.begin)
            do {
                let result = try body(session)
                try session.run("COMMIT")
                return result
            } catch {
                // If this fails too, the session is not reusable, and closing it rolls back.
                try? session.run("ROLLBACK")
                throw error
            }
        }
    }

    /// Closes the sessions that are not in use.
    func close() { idle.value = [] }

    private func take() throws -> Pooled {
        while let pooled = idle.update({ $0.popLast() }) {
            if pooled.session.isReusable { return pooled }
        }
        switch location {
        case .sqlite(let path): return Pooled(session: try SQLiteSession(path))
        case .postgres(let url): return Pooled(session: try PostgresSession(url))
        }
    }
}
