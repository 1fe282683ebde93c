/// One row of a result. Every column is text, a whole number or null.
struct Row {
    let columns: [String?]

    func optionalText(_ index: Int) -> String? { columns[index] }
    func optionalNumber(_ index: Int) -> Int? { columns[index].flatMap { Int($0) } }
    func text(_ index: Int) throws -> String { try required(optionalText(index)) }
    func number(_ index: Int) throws -> Int { try required(optionalNumber(index)) }

    private func required<Value>(_ value: Value?) throws -> Value {
        guard let value else { throw Trouble("the database holds a value of the wrong type") }
        return value
    }
}

/// All that differs between the two databases' SQL.
struct Dialect {
    /// Starts a transaction that will write.
    let begin: SQL
    /// After a `SELECT`: keeps other writers from its rows. SQLite has only one writer.
    let forUpdate: StaticString
    /// After a text column's type: sorts it by its bytes.
    let bytewise: StaticString
    /// In a transaction: keeps other nodes from changing the schema.
    let lockSchema: SQL?
    /// In a transaction: tells other nodes, at its commit, that an account has changed.
    let announce: ((_ account: String) -> SQL)?
}

/// A connection, which one thread uses at a time.
protocol Session: AnyObject {
    var dialect: Dialect { get }
    /// Whether it is still connected, and outside any transaction.
    var isReusable: Bool { get }

    func rows(_ statement: SQL) throws -> [Row]
}
