import CofferStore

/// As much of XML as S3 and WebDAV use. Names lose their namespace prefix, and attributes are dropped.
struct XMLElement {
    let name: String
    var text = ""
    var children: [XMLElement] = []

    subscript(name: String) -> XMLElement? { children.first { $0.name == name } }

    func all(_ name: String) -> [XMLElement] { children.filter { $0.name == name } }

    /// Nil unless the bytes are one whole document.
    static func parse(_ bytes: [UInt8]) -> XMLElement? {
        var scanner = XMLScanner(bytes)
        return try? scanner.document()
    }
}

/// One pass, bounded in depth and in elements. A document type is refused, so there are no entities to expand or fetch.
private struct XMLScanner {
    private struct Malformed: Error {}

    private static let deepest = 32
    private let bytes: [UInt8]
    private var position = 0
    private var elementsLeft = 2_000_000

    init(_ bytes: [UInt8]) { self.bytes = bytes }

    mutating func document() throws -> XMLElement {
        _ = take("\u{feff}")
        repeat { skipSpace() } while try skipRemark()
        guard take("<") else { throw Malformed() }
        let root = try element(depth: 0)
        repeat { skipSpace() } while try skipRemark()
        guard position == bytes.count else { throw Malformed() }
        return root
    }

    /// Starts after the opening `<`.
    private mutating func element(depth: Int) throws -> XMLElement {
        elementsLeft -= 1
        guard depth < Self.deepest, elementsLeft >= 0 else { throw Malformed() }
        let tag = try name()
        var element = XMLElement(name: tag.cut(at: ":")?.after ?? tag)
        try skipAttributes()
        if take("/>") { return element }
        guard take(">") else { throw Malformed() }
        while !take("</") {
            if take("<![CDATA[") {
                element.text += try text(through: "]]>")
            } else if try skipRemark() {
                continue
            } else if take("<") {
                element.children.append(try self.element(depth: depth + 1))
            } else if take("&") {
                element.text.unicodeScalars.append(try reference())
            } else {
                element.text += try run { $0 != 0x3c && $0 != 0x26 }  // Up to "<" or "&".
            }
        }
        guard try name() == tag else { throw Malformed() }
        skipSpace()
        guard take(">") else { throw Malformed() }
        return element
    }

    private mutating func skipAttributes() throws {
        skipSpace()
        while position < bytes.count, bytes[position] != UInt8(ascii: ">"), bytes[position] != UInt8(ascii: "/") {
            _ = try name()
            skipSpace()
            guard take("=") else { throw Malformed() }
            skipSpace()
            guard let quote: StaticString = take("\"") ? "\"" : take("'") ? "'" : nil else { throw Malformed() }
            _ = try text(through: quote)
            skipSpace()
        }
    }

    private mutating func reference() throws -> Unicode.Scalar {
        let name = try text(through: ";")
        let named: [String: Unicode.Scalar] = ["lt": "<", "gt": ">", "amp": "&", "quot": "\"", "apos": "'"]
        let code =
            name.after(prefix: "#x").flatMap { UInt32($0, radix: 16) } ?? name.after(prefix: "#").flatMap { UInt32($0) }
        guard let scalar = named[name] ?? code.flatMap({ Unicode.Scalar($0) }) else { throw Malformed() }
        return scalar
    }

    /// A comment or a processing instruction, if one is next.
    private mutating func skipRemark() throws -> Bool {
        guard let end: StaticString = take("<!--") ? "-->" : take("<?") ? "?>" : nil else { return false }
        _ = try text(through: end)
        return true
    }

    private mutating func skipSpace() {
        while position < bytes.count, bytes[position] <= 32 { position += 1 }
    }

    private mutating func name() throws -> String {
        try run { $0.isLetterOrDigit || $0 >= 128 || ":-_.".utf8.contains($0) }
    }

    /// At least one byte.
    private mutating func run(of belongs: (UInt8) -> Bool) throws -> String {
        let start = position
        while position < bytes.count, belongs(bytes[position]) { position += 1 }
        guard position > start else { throw Malformed() }
        return String(decoding: bytes[start..<position], as: UTF8.self)
    }

    private mutating func text(through end: StaticString) throws -> String {
        let start = position
        while !take(end) {
            guard position < bytes.count else { throw Malformed() }
            position += 1
        }
        return String(decoding: bytes[start..<position - end.utf8CodeUnitCount], as: UTF8.self)
    }

    private mutating func take(_ literal: StaticString) -> Bool {
        var matched = 0
        while matched < literal.utf8CodeUnitCount {
            guard position + matched < bytes.count, bytes[position + matched] == literal.utf8Start[matched]
            else { return false }
            matched += 1
        }
        position += matched
        return true
    }
}
