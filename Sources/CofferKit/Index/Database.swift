import CSQLite
import CofferStore

/// One SQLite connection, to sealed pages or to memory. Values are only ever bound, never put into SQL.
final class Database {
    enum Value {
        case null
        case number(Int)
        case bytes([UInt8])
        case text([UInt8])
    }

    /// One row of a result, valid inside the closure that gets it.
    struct Row {
        fileprivate let statement: OpaquePointer

        func number(_ column: Int32) -> Int { Int(sqlite3_column_int64(statement, column)) }
        func real(_ column: Int32) -> Double { sqlite3_column_double(statement, column) }
        func flag(_ column: Int32) -> Bool { number(column) != 0 }
        func text(_ column: Int32) -> String { String(decoding: bytes(column), as: UTF8.self) }

        func bytes(_ column: Int32) -> [UInt8] {
            let start = sqlite3_column_blob(statement, column)
            return Array(UnsafeRawBufferPointer(start: start, count: Int(sqlite3_column_bytes(statement, column))))
        }

        func id<Of>(_ column: Int32) throws -> Identifier<Of> { try ByteReader.decode(bytes(column)) { try $0.id() } }
        func name(_ column: Int32) throws -> ObjectName { try ByteReader.decode(bytes(column), ObjectName.init) }
    }

    /// How many kibibytes of unsealed pages are kept.
    enum Cache: Int {
        /// For a search, which needs few pages twice. Fresh memory costs more than unsealing a page does.
        case small = 200
        case usual = 16_000
        /// Work on every item goes through the tables of random ids in no order, and would unseal each page many times.
        case large = 128_000
    }

    let pages: SealedPages?
    /// Set when a transaction failed. With no journal it cannot be undone, so the connection must be dropped.
    private(set) var breakage: IndexFailure?
    private let vfs: SealingVFS?
    private var connection: OpaquePointer?
    private var idleStatements: [String: OpaquePointer] = [:]
    private var cache = Cache.usual

    init(_ pages: SealedPages?) throws {
        self.pages = pages
        vfs = try pages.map(SealingVFS.init)
        let flags = SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE | SQLITE_OPEN_NOMUTEX
        try check(sqlite3_open_v2(vfs == nil ? ":memory:" : "index", &connection, flags, vfs?.name))
        try execute(
            """
            PRAGMA page_size = \(SealedPages.pageSize); PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF;
            PRAGMA temp_store = MEMORY; PRAGMA secure_delete = ON; PRAGMA locking_mode = EXCLUSIVE;
            PRAGMA cache_size = -\(cache.rawValue);
            """)
    }

    deinit {
        for statement in idleStatements.values { sqlite3_finalize(statement) }
        sqlite3_close(connection)
    }

    func execute(_ script: String) throws {
        try check(sqlite3_exec(connection, script, nil, nil, nil))
    }

    func use(_ new: Cache) throws {
        guard new != cache else { return }
        try execute("PRAGMA cache_size = -\(new.rawValue)")
        cache = new
    }

    /// All changes are made inside one of these.
    func transaction<Result>(_ body: () throws -> Result) throws -> Result {
        do {
            try run("BEGIN")
            let result = try body()
            try run("COMMIT")
            do { try pages?.publish() } catch { throw IndexFailure(error) }
            return result
        } catch {
            breakage = error as? IndexFailure ?? .sqlite("a change was cut short")
            throw error
        }
    }

    func run(_ sql: String, _ values: any DatabaseValue...) throws {
        try forEach(sql, values) { _ in }
    }

    func all<Result>(_ sql: String, _ values: any DatabaseValue..., read: (Row) throws -> Result) throws -> [Result] {
        var results: [Result] = []
        try forEach(sql, values) { results.append(try read($0)) }
        return results
    }

    /// For a query that gives one row at most.
    func one<Result>(_ sql: String, _ values: any DatabaseValue..., read: (Row) throws -> Result) throws -> Result? {
        var result: Result?
        try forEach(sql, values) { result = try read($0) }
        return result
    }

    var lastInsertedRow: Int { Int(sqlite3_last_insert_rowid(connection)) }

    func forEach(_ sql: String, _ values: [any DatabaseValue] = [], _ body: (Row) throws -> Void) throws {
        if let breakage { throw breakage }
        var prepared = idleStatements.removeValue(forKey: sql)
        if prepared == nil { try check(sqlite3_prepare_v2(connection, sql, -1, &prepared, nil)) }
        guard let statement = prepared else { throw IndexFailure.sqlite("an empty statement") }
        defer {
            sqlite3_reset(statement)
            sqlite3_clear_bindings(statement)
            sqlite3_finalize(idleStatements.updateValue(statement, forKey: sql))
        }
        for (position, value) in zip(Int32(1)..., values) { try bind(value.databaseValue, to: statement, at: position) }
        while true {
            let status = sqlite3_step(statement)
            if status == SQLITE_DONE { return }
            if status != SQLITE_ROW { try check(status) }
            try body(Row(statement: statement))
        }
    }

    private func bind(_ value: Value, to statement: OpaquePointer, at position: Int32) throws {
        let copied = unsafeBitCast(-1, to: sqlite3_destructor_type.self)  // SQLITE_TRANSIENT
        switch value {
        case .null: try check(sqlite3_bind_null(statement, position))
        case .number(let number): try check(sqlite3_bind_int64(statement, position, sqlite3_int64(number)))
        case .bytes(let bytes): try check(sqlite3_bind_blob64(statement, position, bytes, UInt64(bytes.count), copied))
        case .text(let text):
            let status = text.withUnsafeBytes { text in
                guard let start = text.baseAddress?.assumingMemoryBound(to: CChar.self) else {
                    return sqlite3_bind_text(statement, position, "", 0, copied)
                }
                return sqlite3_bind_text64(statement, position, start, UInt64(text.count), copied, UInt8(SQLITE_UTF8))
            }
            try check(status)
        }
    }

    private func check(_ status: Int32) throws {
        guard status != SQLITE_OK else { return }
        throw vfs?.failure ?? .sqlite(String(cString: sqlite3_errmsg(connection)))
    }
}

protocol DatabaseValue {
    var databaseValue: Database.Value { get }
}

extension Database.Value: DatabaseValue { var databaseValue: Self { self } }
extension Int: DatabaseValue { var databaseValue: Database.Value { .number(self) } }
extension Bool: DatabaseValue { var databaseValue: Database.Value { .number(self ? 1 : 0) } }
extension String: DatabaseValue { var databaseValue: Database.Value { .text(Array(utf8)) } }
extension [UInt8]: DatabaseValue { var databaseValue: Database.Value { .bytes(self) } }
extension Identifier: DatabaseValue { var databaseValue: Database.Value { .bytes(bytes) } }
extension ObjectName: DatabaseValue { var databaseValue: Database.Value { .bytes(bytes) } }
extension Subject: DatabaseValue { var databaseValue: Database.Value { .bytes(bytes) } }

extension Optional: DatabaseValue where Wrapped: DatabaseValue {
    var databaseValue: Database.Value { self?.databaseValue ?? .null }
}
