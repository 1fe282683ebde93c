import CofferStore
import FoundationEssentials

/// Reads a manifest one item at a time, so that memory does not grow with its size.
///
/// It only finds where each value ends. Foundation's decoder parses and checks the values.
struct ManifestReader {
    private static let largestValue = 256 << 20

    private let file: any ReadableFile
    private var buffer: [UInt8] = []
    private var position = 0
    private var offset = 0
    private var isAtEnd = false

    /// Gives each item's JSON to `body`, and returns the rest of the manifest.
    static func read(_ file: any ReadableFile, body: ([UInt8]) throws -> Void) throws -> Manifest.Header {
        var reader = ManifestReader(file: file)
        try reader.readEncodingMark()
        var others: [[UInt8]] = []
        try reader.readList(from: "{", to: "}") { reader in
            let key = try reader.readValue()
            try reader.expect(":")
            if key.elementsEqual(#""items""#.utf8) {
                try reader.readList(from: "[", to: "]") { try body($0.readValue()) }
            } else {
                others.append(key + ":".utf8 + (try reader.readValue()))
            }
        }
        guard try reader.peek() == nil else { throw reader.malformed }
        return try decode(Array("{".utf8) + others.joined(separator: ",".utf8) + "}".utf8)
    }

    static func decode<Value: Decodable>(_ json: [UInt8]) throws -> Value {
        do {
            return try JSONDecoder().decode(Value.self, from: Data(json))
        } catch DecodingError.typeMismatch(_, let place), DecodingError.valueNotFound(_, let place),
            DecodingError.keyNotFound(_, let place)
        {
            let key = place.codingPath.map(\.stringValue).joined(separator: ".")
            throw CofferError(.failed, "its value\(key.isEmpty ? "" : " for \"\(key)\"") is not of the right kind")
        } catch {
            throw CofferError(.failed, "it is not valid JSON in UTF-8")
        }
    }

    private var malformed: CofferError {
        CofferError(.failed, "it is cut short or not a JSON object, near byte \(offset - buffer.count + position)")
    }

    /// Editors on Windows add a byte order mark, or save as UTF-16.
    private mutating func readEncodingMark() throws {
        let start = try file.bytes(3, at: 0)
        if start == [0xef, 0xbb, 0xbf] { offset = 3 }
        let isLittle = start.starts(with: [0xff, 0xfe]) || start.count == 3 && start[0] != 0 && start[1] == 0
        guard isLittle || start.starts(with: [0xfe, 0xff]) || start.first == 0 else { return }
        let bytes = try file.bytes(min(file.stamp().size, Self.largestValue), at: 0)
        let units = stride(from: 0, to: bytes.count - 1, by: 2).lazy.map {
            UInt16(bytes[isLittle ? $0 + 1 : $0]) << 8 | UInt16(bytes[isLittle ? $0 : $0 + 1])
        }
        buffer = Array(String(decoding: Array(units.drop { $0 == 0xfeff }), as: UTF16.self).utf8)
        (offset, isAtEnd) = (buffer.count, true)
    }

    private mutating func readList(
        from open: Unicode.Scalar, to close: Unicode.Scalar, element: (inout Self) throws -> Void
    ) throws {
        try expect(open)
        while try peek() != UInt8(ascii: close) {
            try element(&self)
            if try peek() != UInt8(ascii: close) { try expect(",") }
        }
        position += 1
    }

    private mutating func expect(_ mark: Unicode.Scalar) throws {
        guard try peek() == UInt8(ascii: mark) else { throw malformed }
        position += 1
    }

    private mutating func readValue() throws -> [UInt8] {
        _ = try peek()
        var (value, depth, isInString, isEscaped) = ([UInt8](), 0, false, false)
        while let byte = try current() {
            if isInString {
                isInString = isEscaped || byte != UInt8(ascii: "\"")
                isEscaped = !isEscaped && byte == UInt8(ascii: "\\")
            } else {
                switch Unicode.Scalar(byte) {
                case "\"": isInString = true
                case "{", "[": depth += 1
                case "}" where depth > 0, "]" where depth > 0: depth -= 1
                case "," where depth > 0, ":" where depth > 0: break
                case "}", "]", ",", ":":
                    guard let last = value.lastIndex(where: { $0 > 0x20 }) else { throw malformed }
                    value.removeSubrange((last + 1)...)
                    return value
                default: break
                }
            }
            guard value.count < Self.largestValue else {
                throw CofferError(.failed, "one of its items is larger than \(Self.largestValue >> 20) MiB")
            }
            value.append(byte)
            position += 1
        }
        throw malformed
    }

    /// The next byte that is not white space.
    private mutating func peek() throws -> UInt8? {
        while let byte = try current(), byte <= 0x20 { position += 1 }
        return try current()
    }

    private mutating func current() throws -> UInt8? {
        if position == buffer.count, !isAtEnd {
            (buffer, position) = (try file.bytes(1 << 18, at: offset), 0)
            offset += buffer.count
            isAtEnd = buffer.isEmpty
        }
        return position < buffer.count ? buffer[position] : nil
    }
}
