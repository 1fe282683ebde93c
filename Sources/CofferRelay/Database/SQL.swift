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

extension Session {
    func run(_ statement: SQL) throws { _ = try rows(statement) }
    func row(_ statement: SQL) throws -> Row? { try rows(statement).first }
    func finds(_ statement: SQL) throws -> Bool { try !rows(statement).isEmpty }
    func texts(_ statement: SQL) throws -> [String] { try rows(statement).map { try $0.text(0) } }

    /// A count or a sum, which is 0 if there are no rows.
    func total(_ statement: SQL) throws -> Int { try row(statement)?.optionalNumber(0) ?? 0 }
}
