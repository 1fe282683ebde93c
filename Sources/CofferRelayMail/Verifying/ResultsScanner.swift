import CofferStore

/// The words of an Authentication-Results field. Each call also takes the blanks and comments after its word.
struct ResultsScanner {
    private var rest: ArraySlice<UInt8>

    init(_ value: [UInt8]) throws {
        rest = value.lowercased[...]
        try skipSpace()
    }

    var isAtEnd: Bool { rest.isEmpty }

    func isAt(_ mark: Unicode.Scalar) -> Bool { rest.first == UInt8(ascii: mark) }

    mutating func take(_ mark: Unicode.Scalar) throws -> Bool {
        guard pop(mark) else { return false }
        try skipSpace()
        return true
    }

    mutating func expect(_ mark: Unicode.Scalar) throws {
        guard try take(mark) else { throw MalformedData() }
    }

    mutating func keyword() throws -> String {
        let word = try run { $0.isAlphanumeric || $0 == UInt8(ascii: "-") }
        try skipSpace()
        return word.text
    }

    /// A token or a quoted string. It leaves what follows, so that a name is known even if that is malformed.
    mutating func bareValue() throws -> [UInt8] { try isAt("\"") ? quoted() : run(of: Self.isToken) }

    /// A property's value, which may also be an address. A quoted local part comes without its quotes.
    mutating func propertyValue(isBase64: Bool) throws -> [UInt8] {
        var value: [UInt8] = []
        if isAt("\"") {
            value = try quoted()
        } else if !isAt("@") {
            value = try run { Self.isToken($0) || $0.isOne(of: "/=?") }
            // Filters leave a signature's first characters unquoted.
            guard isAt("@") || isBase64 || value.allSatisfy(Self.isToken) else { throw MalformedData() }
        }
        if pop("@") { value += try [UInt8(ascii: "@")] + run { $0.isAlphanumeric || $0.isOne(of: "-._") || $0 > 0x7F } }
        try endValue()
        return value
    }

    mutating func endValue() throws {
        guard rest.first?.isOne(of: " \t(;") ?? true else { throw MalformedData() }
        try skipSpace()
    }

    private static func isToken(_ byte: UInt8) -> Bool {
        byte > 0x20 && byte != 0x7F && !byte.isOne(of: "()<>@,;:\\\"/[]?=")
    }

    private mutating func pop(_ mark: Unicode.Scalar) -> Bool { isAt(mark) && rest.popFirst() != nil }

    private mutating func next() throws -> UInt8 {
        guard let byte = rest.popFirst(), byte.isBlank || byte > 0x20 && byte != 0x7F else { throw MalformedData() }
        return byte
    }

    private mutating func run(of belongs: (UInt8) -> Bool) throws -> [UInt8] {
        let word = rest.prefix(while: belongs)
        guard !word.isEmpty else { throw MalformedData() }
        rest = rest.dropFirst(word.count)
        return Array(word)
    }

    private mutating func quoted() throws -> [UInt8] {
        var value: [UInt8] = []
        _ = pop("\"")
        while !pop("\"") {
            _ = pop("\\")
            value.append(try next())
        }
        return value
    }

    private mutating func skipSpace() throws {
        rest = rest.drop(while: \.isBlank)
        while pop("(") {
            var (depth, isQuoted) = (1, false)
            while depth > 0 {
                let byte = try next()
                // Filters copy a sender's quoted address into comments, where its brackets would end the comment.
                guard !isQuoted || !byte.isOne(of: "()\\") else { throw MalformedData() }
                switch Unicode.Scalar(byte) {
                case "(": depth += 1
                case ")": depth -= 1
                case "\"": isQuoted.toggle()
                case "\\": _ = try next()
                default: break
                }
            }
            rest = rest.drop(while: \.isBlank)
        }
    }
}
