import CofferHTTP
import CofferKit
import FoundationEssentials

/// What a request gives by name: from its query string, or from its JSON object. A wrong type is an error that names it.
struct Parameters {
    indirect enum Value: Decodable {
        case null
        case flag(Bool)
        case number(Double)
        case text(String)
        case list([Value])
        case object([String: Value])

        init(from decoder: any Decoder) throws {
            let value = try decoder.singleValueContainer()
            if value.decodeNil() {
                self = .null
            } else if let text = try? value.decode(String.self) {
                self = .text(text)
            } else if let flag = try? value.decode(Bool.self) {
                self = .flag(flag)
            } else if let number = try? value.decode(Double.self) {
                self = .number(number)
            } else {
                self =
                    try (try? value.decode([Value].self)).map(Value.list) ?? .object(value.decode([String: Value].self))
            }
        }
    }

    private let find: (String) -> Value?

    init(queryOf request: Request) { find = { request.argument($0).map(Value.text) } }

    init(_ members: [String: Value]) { find = { if case .null = members[$0] { nil } else { members[$0] } } }

    init(json: [UInt8]) throws {
        guard let members = json.isEmpty ? [:] : try? JSONDecoder().decode([String: Value].self, from: Data(json))
        else {
            throw CofferError(.invalid, "the request is not a JSON object.")
        }
        self.init(members)
    }

    func text(_ name: String) throws -> String? { try read(name, as: "text", Self.text) }
    func requiredText(_ name: String) throws -> String { try required(name, text(name)) }
    func texts(_ name: String) throws -> [String]? { try list(name, of: "texts", Self.text) }
    func number(_ name: String) throws -> Double? { try read(name, as: "a number", Self.number) }
    func counts(_ name: String) throws -> [Int]? { try list(name, of: "whole numbers", Self.count) }
    func count(_ name: String) throws -> Int? { try read(name, as: "a whole number", Self.count) }
    func object(_ name: String) throws -> Parameters? { try read(name, as: "an object", Self.object) }
    func objects(_ name: String) throws -> [Parameters]? { try list(name, of: "objects", Self.object) }
    func passphrase(_ name: String = "passphrase") throws -> Passphrase { Passphrase(try requiredText(name)) }

    func flag(_ name: String) throws -> Bool? {
        try read(name, as: "true or false") {
            if case .flag(let flag) = $0 { flag } else { Self.text($0).flatMap(FieldValue.boolean) }
        }
    }

    func bytes(_ name: String) throws -> [UInt8]? {
        try read(name, as: "base 64") { Self.text($0).flatMap { Data(base64Encoded: $0) }.map(Array.init) }
    }

    func textsByName(_ name: String) throws -> [String: String] {
        try read(name, as: "an object of texts") { value in
            guard case .object(let members) = value, case let texts = members.compactMapValues(Self.text) else {
                return nil
            }
            return texts.count == members.count ? texts : nil
        } ?? [:]
    }

    func points(_ name: String) throws -> [PageCorners.Point]? {
        try list(name, of: "[x, y] pairs") { value in
            guard case .list(let pair) = value, pair.count == 2, let x = Self.number(pair[0]),
                let y = Self.number(pair[1])
            else { return nil }
            return .init(x: x, y: y)
        }
    }

    func id(_ name: String) throws -> Item.ID { try required(name, read(name, as: "an item's id", Self.id)) }
    func ids(_ name: String) throws -> [Item.ID]? { try list(name, of: "items' ids", Self.id) }

    /// The meaning of one of some words.
    func choice<Meaning>(_ name: String, among words: [String: Meaning]) throws -> Meaning? {
        try read(name, as: "one of " + words.keys.sorted().joined(separator: ", ")) {
            Self.text($0).flatMap { words[$0] }
        }
    }

    func required<Found>(_ name: String, _ found: Found?) throws -> Found {
        guard let found else { throw CofferError(.invalid, "\"\(name)\" is missing.") }
        return found
    }

    private func read<Found>(_ name: String, as type: String, _ convert: (Value) -> Found?) throws -> Found? {
        try find(name).map { value in
            guard let found = convert(value) else { throw CofferError(.invalid, "\"\(name)\" must be \(type).") }
            return found
        }
    }

    private func list<Found>(_ name: String, of type: String, _ convert: (Value) -> Found?) throws -> [Found]? {
        try read(name, as: "a list of \(type)") { value in
            guard case .list(let values) = value, case let found = values.compactMap(convert) else { return nil }
            return found.count == values.count ? found : nil
        }
    }

    private static func text(_ value: Value) -> String? { if case .text(let text) = value { text } else { nil } }
    private static func id(_ value: Value) -> Item.ID? { text(value).flatMap(Item.ID.init) }
    private static func object(_ value: Value) -> Parameters? {
        if case .object(let members) = value { .init(members) } else { nil }
    }
    private static func count(_ value: Value) -> Int? {
        number(value).flatMap { (0...1e15).contains($0) ? Int(exactly: $0) : nil }
    }

    private static func number(_ value: Value) -> Double? {
        if case .number(let number) = value {
            number
        } else {
            text(value).flatMap(Double.init).flatMap { $0.isFinite ? $0 : nil }
        }
    }
}
