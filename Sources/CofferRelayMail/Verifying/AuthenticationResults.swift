import CofferStore

/// One Authentication-Results field (RFC 8601), in lower case. Values are bytes, since strings that differ can be equal.
struct AuthenticationResults {
    struct Result {
        let method: String
        let outcome: String
        /// By names such as `header.from`.
        var properties: [String: [UInt8]] = [:]
    }

    private(set) var results: [Result] = []

    /// The authserv-id that a field begins with, whatever follows it.
    static func author(of value: [UInt8]) -> [UInt8]? {
        var scanner = try? ResultsScanner(value)
        return try? scanner?.bareValue()
    }

    /// Throws unless the whole of the unfolded value is well formed.
    init(_ value: [UInt8]) throws {
        var scanner = try ResultsScanner(value)
        _ = try scanner.bareValue()
        try scanner.endValue()
        guard try scanner.isAt(";") || scanner.keyword() == "1" else { throw MalformedData() }
        repeat {
            try scanner.expect(";")
            let method = try scanner.keyword()
            if method == "none", results.isEmpty, scanner.isAtEnd { return }
            guard try !scanner.take("/") || scanner.keyword() == "1" else { throw MalformedData() }
            try scanner.expect("=")
            results.append(try Self.result(of: method, from: &scanner))
        } while !scanner.isAtEnd
    }

    private static func result(of method: String, from scanner: inout ResultsScanner) throws -> Result {
        var (result, mayGiveReason) = (Result(method: method, outcome: try scanner.keyword()), true)
        while !scanner.isAtEnd, !scanner.isAt(";") {
            defer { mayGiveReason = false }
            let type = try scanner.keyword()
            if type == "reason", mayGiveReason {
                try scanner.expect("=")
                _ = try scanner.bareValue()
                try scanner.endValue()
                continue
            }
            try scanner.expect(".")
            let name = try type + "." + scanner.keyword()
            try scanner.expect("=")
            let value = try scanner.propertyValue(isBase64: name == "header.b")
            // The sender chose the envelope, and not every filter escapes it. No real address needs these marks.
            guard type != "smtp" || !value.contains(where: { $0.isOne(of: "();\"\\") }),
                result.properties.updateValue(value, forKey: name) == nil
            else { throw MalformedData() }
        }
        return result
    }
}
