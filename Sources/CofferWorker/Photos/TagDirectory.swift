/// One directory of a TIFF structure, which EXIF, most RAW files and Apple's maker note all are.
struct TagDirectory {
    private let bytes: UnsafeRawBufferPointer
    private let isBigEndian: Bool
    private let start: Int

    /// The first directory of bytes that begin with a TIFF header.
    init?(tiff bytes: UnsafeRawBufferPointer) {
        guard bytes.starts(with: "II".utf8) || bytes.starts(with: "MM".utf8) else { return nil }
        let header = TagDirectory(bytes, isBigEndian: bytes[0] == UInt8(ascii: "M"), start: 0)
        guard let start = header.number(at: 4, size: 4) else { return nil }
        self.init(bytes, isBigEndian: header.isBigEndian, start: start)
    }

    init(_ bytes: UnsafeRawBufferPointer, isBigEndian: Bool, start: Int) {
        (self.bytes, self.isBigEndian, self.start) = (bytes, isBigEndian, start)
    }

    func directory(_ tag: Int) -> TagDirectory? {
        range(of: tag).flatMap { number(at: $0.lowerBound, size: 4) }.map {
            TagDirectory(bytes, isBigEndian: isBigEndian, start: $0)
        }
    }

    func value(_ tag: Int) -> UnsafeRawBufferPointer? { range(of: tag).map { .init(rebasing: bytes[$0]) } }

    func text(_ tag: Int) -> String? { value(tag).flatMap { String(metadata: $0) } }

    /// Up to three. One that is divided by zero is not a number.
    func fractions(_ tag: Int) -> [Double] {
        guard let range = range(of: tag) else { return [] }
        return (0..<min(3, range.count / 8)).map { range.lowerBound + 8 * $0 }.map {
            Double(number(at: $0, size: 4) ?? 0) / Double(number(at: $0 + 4, size: 4) ?? 0)
        }
    }

    /// Bytes in one value of each of TIFF's types.
    private static let sizes = [0, 1, 1, 2, 4, 8, 1, 1, 2, 4, 8, 4, 8, 4]

    private func range(of tag: Int) -> Range<Int>? {
        let entries = (0..<(number(at: start, size: 2) ?? 0)).lazy.map { start + 2 + 12 * $0 }
        guard let entry = entries.first(where: { number(at: $0, size: 2) == tag }),
            let type = number(at: entry + 2, size: 2), let count = number(at: entry + 4, size: 4),
            case let length = count * (type < Self.sizes.count ? Self.sizes[type] : 1),
            let offset = length <= 4 ? entry + 8 : number(at: entry + 8, size: 4), offset + length <= bytes.count
        else { return nil }
        return offset..<offset + length
    }

    private func number(at offset: Int, size: Int) -> Int? {
        guard offset + size <= bytes.count else { return nil }
        return (0..<size).reduce(0) { $0 << 8 | Int(bytes[offset + (isBigEndian ? $1 : size - 1 - $1)]) }
    }
}

extension String {
    /// Text up to a zero byte, in UTF-8 or else Latin-1, without the blanks around it. Nil if nothing is left.
    init?(metadata bytes: some Collection<UInt8>) {
        let kept = Array(
            bytes.prefix(1 << 16).prefix { $0 != 0 }.drop { $0 <= 0x20 }.reversed().drop { $0 <= 0x20 }.reversed())
        guard !kept.isEmpty else { return nil }
        self = String(validating: kept, as: UTF8.self) ?? String(UnicodeScalarView(kept.map { Unicode.Scalar($0) }))
    }
}
