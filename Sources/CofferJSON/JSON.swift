/// A JSON value whose keys keep their order.
package enum JSON {
    case null
    /// A number or a truth value, as JSON spells it.
    case literal(String)
    case string(String)
    case array(AnySequence<JSON>)
    case object([(String, JSON)])

    package init(_ text: String?) { self = text.map(JSON.string) ?? .null }
    package init(_ number: Int?) { self = number.map { .literal(String($0)) } ?? .null }
    package init(_ number: Double) { self = number.isFinite ? .literal("\(number)") : .null }
    package init(_ flag: Bool) { self = .literal(String(flag)) }

    /// Elements are made as they are written, so a long list is never held twice.
    package init<Element>(_ elements: [Element], _ each: @escaping (Element) -> JSON) {
        self = .array(AnySequence(elements.lazy.map(each)))
    }

    package init(_ texts: [String]) { self.init(texts, JSON.string) }

    package init<Value>(_ dictionary: [String: Value], _ each: (Value) -> JSON) {
        self = .object(dictionary.sorted { $0.key < $1.key }.map { ($0.key, each($0.value)) })
    }

    package var bytes: [UInt8] {
        var bytes: [UInt8] = []
        encode { bytes += $0 }
        return bytes
    }

    /// Hands the encoding to `sink` in parts.
    package func encode(to sink: ([UInt8]) -> Void) {
        var bytes: [UInt8] = []
        append(to: &bytes, sink)
        sink(bytes)
    }

    private func append(to bytes: inout [UInt8], _ sink: ([UInt8]) -> Void) {
        switch self {
        case .null: bytes += "null".utf8
        case .literal(let text): bytes += text.utf8
        case .string(let text): Self.append(text, to: &bytes)
        case .array(let elements):
            bytes.append(UInt8(ascii: "["))
            for (position, element) in elements.enumerated() {
                if position > 0 { bytes.append(UInt8(ascii: ",")) }
                element.append(to: &bytes, sink)
                guard bytes.count > 65_536 else { continue }
                sink(bytes)
                bytes = []
            }
            bytes.append(UInt8(ascii: "]"))
        case .object(let members):
            bytes.append(UInt8(ascii: "{"))
            for (position, (key, value)) in members.enumerated() {
                if position > 0 { bytes.append(UInt8(ascii: ",")) }
                Self.append(key, to: &bytes)
                bytes.append(UInt8(ascii: ":"))
                value.append(to: &bytes, sink)
            }
            bytes.append(UInt8(ascii: "}"))
        }
    }

    /// Escapes more than JSON asks, so that the output is safe on a terminal too.
    private static func append(_ text: String, to bytes: inout [UInt8]) {
        bytes.append(UInt8(ascii: "\""))
        for scalar in text.unicodeScalars {
            if scalar == "\n" {
                bytes += "\\n".utf8
            } else if scalar.steersTerminal {
                bytes += ("\\u" + ("000" + String(scalar.value, radix: 16)).suffix(4)).utf8
            } else if scalar.isASCII {
                if scalar == "\"" || scalar == "\\" { bytes.append(UInt8(ascii: "\\")) }
                bytes.append(UInt8(ascii: scalar))
            } else {
                bytes += scalar.utf8
            }
        }
        bytes.append(UInt8(ascii: "\""))
    }
}

extension JSON: ExpressibleByDictionaryLiteral {
    package init(dictionaryLiteral members: (String, JSON)...) { self = .object(members) }
}

extension Unicode.Scalar {
    package var steersTerminal: Bool {
        switch value {
        case 0..<0x20, 0x7f...0x9f, 0x2028...0x202e, 0x2066...0x2069: true
        default: false
        }
    }
}
