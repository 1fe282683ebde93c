/// JSON from another program. The accessors never fail: what is missing, null or of another type gives nil or `.null`.
enum JSONValue: Equatable, Sendable {
    case null
    case bool(Bool)
    /// As it was spelled, so that no digit is lost.
    case number(String)
    case string(String)
    case array([JSONValue])
    case object([String: JSONValue])

    /// Nil unless the text is one JSON value within `JSONParser`'s limits.
    init?(parsing text: String) {
        guard let value = JSONParser.parse(Array(text.utf8)) else { return nil }
        self = value
    }

    /// Takes any encoding that `TextFile` does.
    init?(parsing bytes: [UInt8]) {
        guard let text = TextFile.decode(bytes) else { return nil }
        self.init(parsing: text)
    }

    subscript(key: String) -> JSONValue { object?[key] ?? .null }

    /// False for a missing key and for null alike.
    var exists: Bool { if case .null = self { false } else { true } }

    var string: String? { if case .string(let text) = self { text } else { nil } }
    var array: [JSONValue]? { if case .array(let elements) = self { elements } else { nil } }
    var object: [String: JSONValue]? { if case .object(let members) = self { members } else { nil } }

    /// The elements of an array, and otherwise none.
    var elements: [JSONValue] { array ?? [] }

    /// Also takes 0 and 1, and any of these in quotes.
    var bool: Bool? {
        if case .bool(let flag) = self { return flag }
        return spelling.flatMap { ["true": true, "1": true, "false": false, "0": false][$0.lowercased()] }
    }

    /// A whole number, exactly, also if it is in quotes or spelled `30.0`. Nil if it has a fraction or does not fit.
    var int: Int? {
        if let exact = spelling.flatMap({ Int($0) }) { return exact }
        return double.flatMap { abs($0) < 0x1p53 ? Int(exactly: $0) : nil }
    }

    /// A finite number, also if it is in quotes.
    var double: Double? { spelling.flatMap { Double($0) }.flatMap { $0.isFinite ? $0 : nil } }

    /// A string, or a number as it was spelled.
    var spelling: String? { if case .number(let text) = self { text } else { string } }
}
