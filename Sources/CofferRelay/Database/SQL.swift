/// A statement that both SQLite and PostgreSQL understand. What is interpolated becomes a parameter, never text.
struct SQL: ExpressibleByStringInterpolation, StringInterpolationProtocol {
    enum Value {
        case number(Int?)
        case text(String?)
    }

    private(set) var text = ""
    private(set) var values: [Value] = []

    init(stringLiteral: StaticString) { text = stringLiteral.description }
    init(stringInterpolation: SQL) { self = stringInterpolation }
    init(literalCapacity: Int, interpolationCount: Int) {}

    mutating func appendLiteral(_ literal: StaticString) { text += literal.description }
    mutating func appendInterpolation(words: StaticString) { appendLiteral(words) }
    mutating func appendInterpolation(_ number: Int?) { append(.number(number)) }
    mutating func appendInterpolation(_ text: String?) { append(.text(text)) }

    private mutating func append(_ value: Value) {
        values.append(value)
        text += "$\(values.count)"
    }
}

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

extension Session {
    func run(_ statement: SQL) throws { _ = try rows(statement) }
    func row(_ statement: SQL) throws -> Row? { try rows(statement).first }
    func finds(_ statement: SQL) throws -> Bool { try !rows(statement).isEmpty }
    func texts(_ statement: SQL) throws -> [String] { try rows(statement).map { try $0.text(0) } }

    /// A count or a sum, which is 0 if there are no rows.
    func total(_ statement: SQL) throws -> Int { try row(statement)?.optionalNumber(0) ?? 0 }
}
