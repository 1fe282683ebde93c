import CofferStore

/// A text file of any size as UTF-8, a piece at a time. It takes UTF-8, UTF-16, and Latin-1 that says so as XML does.
struct TextStream {
    private enum Encoding: Equatable {
        case utf8, latin1
        case utf16(isBigEndian: Bool)

        init(of start: [UInt8]) {
            if start.starts(with: [0xfe, 0xff]) || start.first == 0 {
                self = .utf16(isBigEndian: true)
            } else if start.starts(with: [0xff, 0xfe]) || start.dropFirst().first == 0 {
                self = .utf16(isBigEndian: false)
            } else {
                let declaration = start.prefix(100).prefix { $0 != .ascii(">") }.text.lowercased()
                self = declaration.hasPrefix("<?xml") && declaration.has("iso-8859-1") ? .latin1 : .utf8
            }
        }

        /// How many bytes are left without a character that is cut in two at the end.
        func wholeLength(of bytes: [UInt8]) -> Int {
            switch self {
            case .latin1: return bytes.count
            case .utf8:
                guard let last = bytes.suffix(3).lastIndex(where: { $0 >= 0xc0 }) else { return bytes.count }
                return last + (~bytes[last]).leadingZeroBitCount > bytes.count ? last : bytes.count
            case .utf16(let isBigEndian):
                let length = bytes.count & ~1
                return length > 0 && bytes[length - (isBigEndian ? 2 : 1)] & 0xfc == 0xd8 ? length - 2 : length
            }
        }
    }

    private static let pieceSize = 65_536

    private let file: File
    private let encoding: Encoding
    private var offset = 0

    init(_ file: File) throws { (self.file, encoding) = (file, Encoding(of: try file.read(100, at: 0))) }

    /// As `TextFile.decode`, for bytes that may stop inside a character.
    static func decode(start bytes: [UInt8]) -> String? {
        TextFile.decode(Array(bytes.prefix(Encoding(of: bytes).wholeLength(of: bytes))))
    }

    /// An editor that saves as Windows-1252 leaves the declaration as it was, so bytes that are not UTF-8 are that. Some
    /// of its pairs, such as `ß“`, pass for UTF-8, so those count as UTF-8 only where they outnumber the rest.
    private static func mended(_ bytes: [UInt8]) -> [UInt8] {
        func legacy(_ bytes: ArraySlice<UInt8>) -> String.UTF8View {
            String(decoding: bytes.map(TextFile.windows1252), as: UTF16.self).utf8
        }
        var (parser, input, rest, result) = (UTF8.ForwardParser(), bytes.makeIterator(), bytes[...], [UInt8]())
        var (sequences, strays) = (0, 0)
        while true {
            switch parser.parseScalar(from: &input) {
            case .emptyInput: return sequences > strays ? result : Array(legacy(bytes[...]))
            case .valid(let scalar):
                result += scalar
                rest = rest.dropFirst(scalar.count)
                sequences += scalar.count > 1 ? 1 : 0
            case .error(let length):
                result += legacy(rest.prefix(length))
                rest = rest.dropFirst(length)
                strays += 1
            }
        }
    }

    /// Nil at the end. In UTF-16, what is no character becomes U+FFFD.
    mutating func next() throws -> [UInt8]? {
        var bytes = try file.read(Self.pieceSize, at: offset)
        bytes.removeLast(bytes.count - encoding.wholeLength(of: bytes))
        guard !bytes.isEmpty else { return nil }
        offset += bytes.count
        switch encoding {
        case .utf8: return String(validating: bytes, as: UTF8.self) == nil ? Self.mended(bytes) : bytes
        case .latin1: return Array(String(decoding: bytes.map(UInt16.init), as: UTF16.self).utf8)
        case .utf16(let isBigEndian):
            let units = stride(from: 0, to: bytes.count, by: 2).map { UInt16(bytes[$0]) << 8 | UInt16(bytes[$0 + 1]) }
            return Array(String(decoding: isBigEndian ? units : units.map(\.byteSwapped), as: UTF16.self).utf8)
        }
    }
}
