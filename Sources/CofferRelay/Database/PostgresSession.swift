import CPostgres
import Glibc

final class PostgresSession: Session {
    let dialect = Dialect(
        begin: "BEGIN ISOLATION LEVEL READ COMMITTED", forUpdate: "FOR UPDATE", bytewise: "COLLATE \"C\"",
        lockSchema: "SELECT pg_advisory_xact_lock(hashtext('coffer-relay schema'))",
        announce: { "SELECT pg_notify('coffer_changes', \($0))" })
    private let handle: OpaquePointer?

    /// - Parameter location: A libpq URL, whose own settings come before the ones here.
    init(_ location: String) throws {
        let settings = [
            ("connect_timeout", "10"), ("keepalives_idle", "30"), ("keepalives_interval", "10"),
            ("tcp_user_timeout", "30000"), ("application_name", "coffer-relay"), ("dbname", location),
        ]
        handle = withCStrings(settings.map(\.0) + [nil]) { names in
            withCStrings(settings.map(\.1) + [nil]) { PQconnectdbParams(names, $0, 1) }
        }
        guard PQstatus(handle) == CONNECTION_OK else { throw failure }
        PQsetNoticeProcessor(handle, { _, _ in }, nil)
        PQsetErrorVerbosity(handle, PQERRORS_TERSE)
        // A node that hangs must not keep an account locked for the others.
        try run("SET idle_in_transaction_session_timeout = '30s'")
        try run("SET lock_timeout = '60s'")
    }

    deinit { PQfinish(handle) }

    /// A server has nothing to say to an idle connection, except that it is closing it.
    var isReusable: Bool { PQtransactionStatus(handle) == PQTRANS_IDLE && !hasInput(within: 0) }

    func rows(_ sql: SQL) throws -> [Row] {
        let (bigintType, textType): (Oid, Oid) = (20, 25)
        let parameters: [(type: Oid, text: String?)] = sql.values.map { value in
            switch value {
            case .number(let number): (bigintType, number.map(String.init))
            case .text(let text): (textType, text)
            }
        }
        let result = withCStrings(parameters.map(\.text)) {
            PQexecParams(handle, sql.text, Int32(parameters.count), parameters.map(\.type), $0, nil, nil, 0)
        }
        defer { PQclear(result) }
        guard [PGRES_COMMAND_OK, PGRES_TUPLES_OK].contains(PQresultStatus(result)) else { throw failure }
        return (0..<PQntuples(result)).map { row in
            Row(
                columns: (0..<PQnfields(result)).map {
                    PQgetisnull(result, row, $0) == 1 ? nil : String(cString: PQgetvalue(result, row, $0))
                })
        }
    }

    /// Hears `announce` from now on. The session is then good for nothing but `announcements`.
    func listen() throws { try run("LISTEN coffer_changes") }

    /// The accounts that have been announced. It may wait for one.
    func announcements(within milliseconds: Int32) throws -> [String] {
        if hasInput(within: milliseconds), PQconsumeInput(handle) != 1 { throw failure }
        var accounts: [String] = []
        while let notice = PQnotifies(handle) {
            accounts.append(String(cString: notice.pointee.extra))
            PQfreemem(notice)
        }
        return accounts
    }

    private func hasInput(within milliseconds: Int32) -> Bool {
        var event = pollfd(fd: PQsocket(handle), events: Int16(POLLIN), revents: 0)
        return event.fd < 0 || poll(&event, 1, milliseconds) > 0
    }

    /// Without what libpq quotes, which may be a stored value, or part of a mistyped password.
    private var failure: Trouble {
        var line = String(cString: PQerrorMessage(handle)).prefix { $0 != "\n" }
        // The host is quoted too, and the reason would go with all that lies between it and the server's last quote.
        if line.hasPrefix("connection to server"), let end = line.firstRange(of: " failed: ")?.upperBound {
            line = line[end...]
        }
        let parts = line.split(separator: "\"", omittingEmptySubsequences: false)
        return Trouble("PostgreSQL: " + (parts.count > 1 ? "\(parts[0])…\(parts[parts.count - 1])" : line))
    }
}

private func withCStrings<Result>(_ texts: [String?], _ body: ([UnsafePointer<CChar>?]) -> Result) -> Result {
    let copies = texts.map { $0.flatMap { strdup($0) } }
    defer { for copy in copies { free(copy) } }
    return body(copies.map { UnsafePointer($0) })
}
