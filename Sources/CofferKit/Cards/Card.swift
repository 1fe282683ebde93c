import CofferReader
import CofferStore

/// A loyalty, identity or payment card, with its secrets. Its photos are the attachments `front` and `back`.
public struct Card: Sendable {
    /// What a barcode says, and in which format.
    public struct Barcode: Sendable, Hashable {
        /// The formats that can be read and drawn.
        public static let formats = CofferReader.Barcode.Format.allCases.map(\.rawValue)

        /// One of `formats`, such as `ean13` or `qr`.
        public let format: String
        /// Exactly what is encoded. It can hold control characters.
        public let text: String

        /// The text is checked against the format when it is stored or drawn.
        public init(format: String, text: String) { (self.format, self.text) = (format, text) }
    }

    /// The secret field whose last four characters a list shows.
    public static let numberField = "number"
    static let sides = ["front", "back"]
    static let mask = "••••"

    /// Its details, with the fields that are not secret.
    public let item: Item
    /// Its secret fields, by name.
    public let secrets: [String: String]
    /// What a till scans.
    public let barcode: Barcode?

    private static let secretNames = Cue.list(
        "pin, puk, cvv*, cvc*, security code, card number, password, kartennummer")

    /// Groups of digits that pass Luhn's check.
    static func isPaymentNumber(_ text: some StringProtocol) -> Bool {
        let digits = text.compactMap(\.wholeNumberValue)
        guard (15...16).contains(digits.count), text.allSatisfy({ $0.isNumber || $0 == " " || $0 == "-" }) else {
            return false
        }
        return digits.reversed().enumerated().map { $0 % 2 == 0 ? $1 : $1 * 2 % 10 + $1 / 5 }.reduce(0, +) % 10 == 0
    }

    /// Keeps what is plainly a secret out of the fields that are listed and searched.
    static func requireOpen(_ field: String, value: String, beside record: ItemRecord?) throws {
        let names = [numberField] + (record?.maskedFields.keys.sorted() ?? [])
        guard
            names.contains(where: { $0.folded == field.folded }) || Wording(field).has(anyOf: secretNames)
                || isPaymentNumber(value)
        else { return }
        throw CofferError(
            .invalid,
            "a card's \(field) is a secret. Give it on standard input, to `coffer card add` or `coffer card set`.")
    }
}

/// Changes to a card, or all that a new one has. What is nil or empty here is left as it is.
public struct CardEdit: Sendable {
    /// Its title, type, tags and open fields.
    public var details = ItemEdit()
    /// Secret fields by name. Empty text clears one.
    public var secrets: [String: String] = [:]
    /// Its barcode; `.some(nil)` clears it.
    public var barcode: Card.Barcode??
    /// A format in which to draw its number as its barcode. A barcode that was the old number follows a new one anyway.
    public var numberFormat: String?
    /// The path of a photo of its front.
    public var front: String?
    /// The path of a photo of its back.
    public var back: String?
    /// Photos that are in memory, by side.
    package var photos: [String: [UInt8]] = [:]

    /// An edit that changes nothing.
    public init() {}
}

extension ItemRecord {
    var secrets: [String: String] { entry.members(of: Field.secrets).mapValues(\.text) }
    var barcode: Card.Barcode? { entry.text(.barcode).flatMap(Card.Barcode.init(stored:)) }

    /// Only a number that is at least twice as long shows its last four characters.
    var maskedFields: [String: String] {
        var masked = secrets.mapValues { _ in Card.mask }
        if let number = secrets[Card.numberField]?.filter({ $0.isLetter || $0.isNumber }), number.count >= 8 {
            masked[Card.numberField] = "\(Card.mask) \(number.suffix(4))"
        }
        if barcode != nil { masked[Field.barcode.name] = Card.mask }
        return masked
    }
}

extension Card.Barcode {
    var stored: String { "\(format):\(text)" }

    init?(stored: String) {
        let parts = stored.utf8.split(separator: UInt8(ascii: ":"), maxSplits: 1).map {
            String(decoding: $0, as: UTF8.self)
        }
        guard parts.count == 2 else { return nil }
        self.init(format: parts[0], text: parts[1])
    }
}
