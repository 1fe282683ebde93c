/// What one of the user's own fields may hold. A space may have types from a later release.
public struct FieldType: RawRepresentable, Hashable, Sendable {
    /// Its name, as it is stored.
    public let rawValue: String

    /// Takes any name, whether or not this release knows it.
    public init(rawValue: String) { self.rawValue = rawValue }

    /// Any text.
    public static let text = FieldType(rawValue: "text")
    /// A decimal number, such as `-12.5`.
    public static let number = FieldType(rawValue: "number")
    /// A decimal number and, if given, its currency: `12.50 EUR`.
    public static let money = FieldType(rawValue: "money")
    /// A calendar date, as `2024-07-31`.
    public static let date = FieldType(rawValue: "date")
    /// `true` or `false`.
    public static let boolean = FieldType(rawValue: "boolean")
    /// An address that begins with `http://` or `https://`. Coffer never opens it.
    public static let url = FieldType(rawValue: "url")

    package static let all: [FieldType] = [.text, .number, .money, .date, .boolean, .url]
}

/// The value of one of the user's own fields.
public struct FieldValue: Hashable, Sendable {
    /// What kind of value it is.
    public let type: FieldType
    /// The value in its type's one spelling.
    public let text: String

    /// Reads a value as a user types it.
    public init(_ typed: String, as type: FieldType) throws {
        let value = typed.trimmed.composed
        let (text, example): (String?, String) =
            switch type {
            case .text: (value, "")
            case .number: (Self.decimal(value[...]), "a number, such as 1234.5 with no separator for thousands")
            case .money: (Self.money(value), "an amount, such as 1234.50 EUR with no separator for thousands")
            case .date: (CalendarDate(value)?.description, "a date, such as 2024-07-31")
            case .boolean: (Self.boolean(value).map(String.init), "yes or no")
            case .url: (Self.url(value), "an address that begins with https://")
            default: (nil, "of a type that Coffer knows: \(FieldType.all.map(\.rawValue).joined(separator: ", "))")
            }
        guard let text else { throw CofferError(.invalid, "\"\(typed)\" is not \(example).") }
        (self.type, self.text) = (type, text)
    }

    /// Each value carries its type, so that it reads the same whatever happens to its field's definition.
    init(stored: String) {
        let bytes = stored.utf8
        let colon = bytes.firstIndex(of: UInt8(ascii: ":"))
        type = colon.map { FieldType(rawValue: String(decoding: bytes[..<$0], as: UTF8.self)) } ?? .text
        text = colon.map { String(decoding: bytes[$0...].dropFirst(), as: UTF8.self) } ?? stored
    }

    var stored: String { "\(type.rawValue):\(text)" }

    package static func boolean(_ text: String) -> Bool? {
        let word = text.lowercased()
        return ["true", "yes", "on", "1"].contains(word)
            ? true : ["false", "no", "off", "0"].contains(word) ? false : nil
    }

    /// A comma is a decimal point unless three digits follow it, when it might separate thousands.
    private static func decimal(_ text: Substring) -> String? {
        let parts = text.dropFirst(text.first == "-" || text.first == "+" ? 1 : 0)
            .split(omittingEmptySubsequences: false) { $0 == "." || $0 == "," }
        guard (1...2).contains(parts.count), parts.last?.isEmpty == false,
            parts.joined().allSatisfy({ $0.isASCII && $0.isNumber }), !(text.contains(",") && parts.last?.count == 3)
        else { return nil }
        let whole = parts[0].drop { $0 == "0" }
        return (text.first == "-" ? "-" : "") + (whole.isEmpty ? "0" : whole) + (parts.count == 2 ? "." + parts[1] : "")
    }

    private static func money(_ text: String) -> String? {
        func isCurrency(_ character: Character) -> Bool { character.isLetter || character.isCurrencySymbol }
        let before = text.prefix(while: isCurrency)
        let after = String(text[before.endIndex...].reversed().prefix(while: isCurrency).reversed())
        guard before.isEmpty || after.isEmpty, before.count + after.count <= 3,
            let amount = decimal(String(text[before.endIndex...].dropLast(after.count)).trimmed[...])
        else { return nil }
        return "\(amount) \((before + after).uppercased())".trimmed
    }

    private static func url(_ text: String) -> String? {
        let hasScheme = ["http://", "https://"].contains { text.lowercased().hasPrefix($0) && text.count > $0.count }
        return hasScheme && !text.contains(where: \.isWhitespace) ? text : nil
    }
}
