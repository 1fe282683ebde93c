/// Reads JSON (RFC 8259). Foundation's decoder refuses half of a surrogate pair, which JavaScript apps write when they
/// cut text inside an emoji, and a raw line break in a string. Neither should cost a user the rest of an export.
struct JSONParser {
    static let deepestNesting = 128
    /// Bounds memory, since a value takes far more of it than its spelling does.
    static let mostValues = 5_000_000

    private let bytes: [UInt8]
    private var position = 0
    private var values = 0

    static func parse(_ bytes: [UInt8]) -> JSONValue? {
        var parser = JSONParser(bytes: bytes)
        guard let value = parser.value(depth: 0), parser.peek() == nil else { return nil }
        return value
    }

    /// The line at which text that does not parse goes wrong.
    static func faultyLine(in text: String) -> Int {
        var parser = JSONParser(bytes: Array(text.utf8))
        if parser.value(depth: 0) != nil { _ = parser.peek() }
        return 1 + parser.bytes.prefix(parser.position).count { $0 == 0x0a }
    }

    private mutating func value(depth: Int) -> JSONValue? {
        values += 1
        guard depth <= Self.deepestNesting, values <= Self.mostValues else { return nil }
        if take("{") { return object(depth: depth + 1) }
        if take("[") { return array(depth: depth + 1) }
        if take("\"") { return string().map(JSONValue.string) }
        let start = position
        while position < bytes.count, Self.isInWord(bytes[position]) { position += 1 }
        switch String(decoding: bytes[start..<position], as: UTF8.self) {
        case "null": return .null
        case "true": return .bool(true)
        case "false": return .bool(false)
        case let word: return Double(word) == nil ? nil : .number(word)
        }
    }

    private mutating func object(depth: Int) -> JSONValue? {
        var members: [String: JSONValue] = [:]
        if take("}") { return .object(members) }
        repeat {
            guard take("\""), let key = string(), take(":"), let value = value(depth: depth) else { return nil }
            members[key] = value
        } while take(",")
        return take("}") ? .object(members) : nil
    }

    private mutating func array(depth: Int) -> JSONValue? {
        var elements: [JSONValue] = []
        if take("]") { return .array(elements) }
        repeat {
            guard let value = value(depth: depth) else { return nil }
            elements.append(value)
        } while take(",")
        return take("]") ? .array(elements) : nil
    }

    /// The rest of a string, after its first quote.
    private mutating func string() -> String? {
        var text: [UInt8] = []
        while position < bytes.count {
            if bytes[position] == 0x5c {
                // A run of escapes is decoded as one, so that surrogate pairs meet.
                var units: [UInt16] = []
                while position < bytes.count, bytes[position] == 0x5c {
                    guard let unit = escape() else { return nil }
                    units.append(unit)
                }
                text += String(decoding: units, as: UTF16.self).utf8
                continue
            }
            position += 1
            if bytes[position - 1] == 0x22 { return String(decoding: text, as: UTF8.self) }
            text.append(bytes[position - 1])
        }
        return nil
    }

    private mutating func escape() -> UInt16? {
        guard position + 1 < bytes.count else { return nil }
        position += 2
        switch Unicode.Scalar(bytes[position - 1]) {
        case "\"", "\\", "/": return UInt16(bytes[position - 1])
        case "b": return 0x08
        case "t": return 0x09
        case "n": return 0x0a
        case "f": return 0x0c
        case "r": return 0x0d
        case "u" where position + 4 <= bytes.count:
            position += 4
            return UInt16(String(decoding: bytes[position - 4..<position], as: UTF8.self), radix: 16)
        default: return nil
        }
    }

    /// The next byte that is not white space.
    private mutating func peek() -> UInt8? {
        while position < bytes.count {
            let byte = bytes[position]
            guard byte == 0x20 || byte == 0x0a || byte == 0x09 || byte == 0x0d else { return byte }
            position += 1
        }
        return nil
    }

    private mutating func take(_ mark: Unicode.Scalar) -> Bool {
        guard peek() == UInt8(ascii: mark) else { return false }
        position += 1
        return true
    }

    private static func isInWord(_ byte: UInt8) -> Bool {
        switch Unicode.Scalar(byte) {
        case "0"..."9", "a"..."z", "E", "+", "-", ".": true
        default: false
        }
    }
}
