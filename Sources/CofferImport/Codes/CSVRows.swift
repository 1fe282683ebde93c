/// The rows of CSV text (RFC 4180), without blank ones. A quote that is never closed is an ordinary character, so that
/// it does not swallow the rows after it.
struct CSVRows: Sequence, IteratorProtocol {
    /// Later fields of a row are dropped.
    private static let mostFields = 256
    private static let quote = UInt8(ascii: "\"")

    private var rest: ArraySlice<UInt8>
    private let separator: UInt8

    init(_ bytes: [UInt8], separator: Unicode.Scalar) { (rest, self.separator) = (bytes[...], UInt8(ascii: separator)) }

    mutating func next() -> [String]? {
        while !rest.isEmpty {
            var row: [String] = []
            repeat {
                let field = field()
                if row.count < Self.mostFields { row.append(field) }
            } while rest.popFirst() == separator
            if row.contains(where: { !$0.allSatisfy(\.isWhitespace) }) { return row }
        }
        return nil
    }

    private mutating func field() -> String {
        let quoted = quotedText() ?? []
        let bare = rest.prefix { $0 != separator && $0 != 0x0a && $0 != 0x0d }
        rest = rest.dropFirst(bare.count)
        return String(decoding: quoted + bare, as: UTF8.self)
    }

    private mutating func quotedText() -> [UInt8]? {
        guard rest.first == Self.quote else { return nil }
        var (ahead, text) = (rest.dropFirst(), [UInt8]())
        while let byte = ahead.popFirst() {
            if byte == Self.quote {
                guard ahead.first == Self.quote else {
                    rest = ahead
                    return text
                }
                ahead = ahead.dropFirst()
            }
            text.append(byte)
        }
        return nil
    }
}
