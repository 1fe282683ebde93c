import CofferKit
import CofferOTP

/// The fields that the apps' exports have in common.
extension JSONValue {
    /// A name or a note, which is empty if it is missing.
    var text: String { spelling ?? "" }

    /// Nil if the text is missing or blank.
    var filledText: String? { text.trimmed.isEmpty ? nil : text }

    var base64: [UInt8]? { string.flatMap(LooseBase64.decode) }

    /// The JSON that a password has opened.
    init(opened bytes: [UInt8]) throws {
        guard let json = JSONValue(parsing: bytes) else { throw CofferError.damagedBehindPassword }
        self = json
    }

    /// The JSON that a cipher without a tag has opened. The noise of a wrong key or a damaged block is almost never
    /// UTF-8, even where it falls inside a string.
    init?(unauthenticated bytes: [UInt8]) {
        guard String(validating: bytes, as: UTF8.self) != nil else { return nil }
        self.init(parsing: bytes)
    }

    /// The elements of an app's array of entries, if there are not too many.
    func entries(of app: String) throws -> [JSONValue] {
        guard let array else { throw CofferError.damagedExport(of: app) }
        try CodeFile.check(count: array.count)
        return array
    }

    /// The names in an array of groups, by their ids in lower case.
    func names(_ nameKey: String = "name", by idKey: String) -> [String: String] {
        let pairs = elements.compactMap { group in
            group[idKey].filledText.map { ($0.lowercased(), group[nameKey].text) }
        }
        return Dictionary(pairs) { first, _ in first }
    }

    /// Nil only if it is missing: a value that is not understood must not become a default, and so a wrong code.
    func wholeNumber(_ what: String) throws -> Int? {
        guard exists else { return nil }
        guard let int else { throw CodeError("the \(what) is not a whole number, or is too large.") }
        return int
    }

    /// Nil only if it is missing or blank.
    func word(_ what: String) throws -> String? {
        guard !exists || spelling != nil else { throw CodeError("the \(what) is not text.") }
        return filledText
    }
}

extension CodeEntry {
    /// An entry without names. What is missing gets the usual default, and what the kind has no use for is not read.
    init(
        secret: CodeSecret, kind: JSONValue, algorithm: JSONValue, digits: JSONValue, period: JSONValue,
        counter: JSONValue
    ) throws {
        let kind = try kind.word("type").map(CodeSettings.Kind.init(named:)) ?? .totp
        let settings =
            kind == .steam
            ? try CodeSettings(kind: .steam)
            : try CodeSettings(
                kind: kind, algorithm: algorithm.word("algorithm").map(CodeSettings.Algorithm.init(named:)) ?? .sha1,
                digits: digits.wholeNumber("number of digits") ?? 6,
                period: kind == .totp ? period.wholeNumber("period") ?? 30 : 30)
        let counter = kind == .hotp ? try counter.wholeNumber("counter") ?? 0 : 0
        guard counter >= 0 else { throw CodeError("the counter is negative.") }
        self.init(issuer: "", account: "", secret: secret, settings: settings, counter: counter)
    }

    /// The same from a Base32 secret, and an object with the keys `digits`, `period` and `counter`.
    init(secret: JSONValue, kind: JSONValue, algorithm: JSONValue, numbers: JSONValue) throws {
        // The type comes first, since the secret of an unsupported one is often not Base32 either.
        _ = try kind.word("type").map(CodeSettings.Kind.init(named:))
        try self.init(
            secret: CodeSecret(base32: secret.text), kind: kind, algorithm: algorithm, digits: numbers["digits"],
            period: numbers["period"], counter: numbers["counter"])
    }
}
