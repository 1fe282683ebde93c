import CSQLite
import CofferStore

final class SQLiteSession: Session {
    let dialect = Dialect(begin: "BEGIN IMMEDIATE", forUpdate: "", bytewise: "", lockSchema: nil, announce: nil)
    private var handle: OpaquePointer?
    private var prepared: [String: OpaquePointer] = [:]

    init(_ path: FilePath) throws {
        // Of two processes that turn a new database to WAL at once, one would fail without waiting.
        let folder = try Disk.real.open(path.parent)
        try folder.lock()
        defer { folder.unlock() }
        try check(path.withCString { sqlite3_open_v2($0, &handle, SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE, nil) })
        try check(sqlite3_busy_timeout(handle, 30_000))
        try run("PRAGMA journal_mode = WAL")
        try run("PRAGMA synchronous = FULL")
        try run("PRAGMA secure_delete = ON")
    }

    deinit {
        for statement in prepared.values { sqlite3_finalize(statement) }
        sqlite3_close(handle)
    }

    var isReusable: Bool { sqlite3_get_autocommit(handle) != 0 }

    func rows(_ sql: SQL) throws -> [Row] {
        var statement = prepared[sql.text]
        if statement == nil { try check(sqlite3_prepare_v2(handle, sql.text, -1, &statement, nil)) }
        prepared[sql.text] = statement
        defer {
            sqlite3_reset(statement)
            sqlite3_clear_bindings(statement)
        }
        let copying = unsafeBitCast(-1, to: sqlite3_destructor_type.self)
        for (index, value) in zip(Int32(1)..., sql.values) {
            switch value {
            case .number(let number?): try check(sqlite3_bind_int64(statement, index, Int64(number)))
            case .text(let text?): try check(sqlite3_bind_text(statement, index, text, -1, copying))
            case .number(nil), .text(nil): break
            }
        }
        var rows: [Row] = []
        while case let status = sqlite3_step(statement), status != SQLITE_DONE {
            if status != SQLITE_ROW { try check(status) }
            let columns = (0..<sqlite3_column_count(statement)).map { sqlite3_column_text(statement, $0) }
            rows.append(Row(columns: columns.map { $0.map { String(cString: $0) } }))
        }
        return rows
    }

    private func check(_ status: Int32) throws {
        guard status == SQLITE_OK else { throw Trouble("SQLite: \(String(cString: sqlite3_errmsg(handle)))") }
    }
}
