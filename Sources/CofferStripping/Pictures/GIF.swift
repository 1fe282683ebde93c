/// GIF87a and GIF89a.
struct GIF {
    private static let drawing = ["\u{B}NETSCAPE2.0", "\u{B}ANIMEXTS1.0", "\u{B}ICCRGBG1012"]
    private static let xmp = "\u{B}XMP DataXMP"
    /// XMP is not cut into sub-blocks. This follows it, and leads a reader that takes it for some to their end.
    private static let xmpEnding: [UInt8] = [1] + (0...255).reversed() + [0]

    private let sieve: Sieve

    init(_ sieve: Sieve) { self.sieve = sieve }

    func clean() throws {
        var cursor = Cursor(0..<sieve.size, in: sieve)
        try cursor.skip(10)
        try cursor.skip(Self.paletteLength(flags: cursor.number(1)) + 2)
        try sieve.keep(0..<cursor.position)
        // Many files lack the last byte that should end them.
        while !cursor.rest.isEmpty {
            let start = cursor.position
            switch try cursor.number(1) {
            case 0x2C:
                try cursor.skip(8)
                try cursor.skip(Self.paletteLength(flags: cursor.number(1)) + 1)
                _ = try Self.subBlocks(&cursor)
                try sieve.keep(start..<cursor.position)
            case 0x21:
                let (label, blocks) = (try cursor.number(1), try Self.subBlocks(&cursor))
                try cleanExtension(start..<cursor.position, label: label, blocks: blocks)
            case 0x3B:
                try sieve.keep(start..<cursor.position)
                return sieve.cut(cursor.rest)
            default: throw Sieve.damaged
            }
        }
    }

    private func cleanExtension(_ range: Range<Int>, label: Int, blocks: [Range<Int>]) throws {
        let content = try sieve.bytes(range.dropFirst(2))
        switch label {
        case 0xF9 where content.count == 6, 0xFF where Self.drawing.contains { content.has($0) }:
            try sieve.keep(range)
        case 0xFE where try sieve.keepsDetails && FreeText.isHarmless(blocks.flatMap(sieve.bytes)):
            try sieve.keep(range)
        case 0xFF where content.has(Self.xmp):
            let packet = XMP.clean(Array(content.dropFirst(12).dropLast(Self.xmpEnding.count)), level: sieve.level)
            sieve.replace(range, with: packet.map { [0x21, 0xFF] + Array(Self.xmp.utf8) + $0 + Self.xmpEnding } ?? [])
        default: sieve.cut(range)
        }
    }

    private static func paletteLength(flags: Int) -> Int { flags & 0x80 == 0 ? 0 : 3 << (flags & 7 + 1) }

    private static func subBlocks(_ cursor: inout Cursor) throws -> [Range<Int>] {
        var blocks: [Range<Int>] = []
        while case let length = try cursor.number(1), length > 0 { blocks.append(try cursor.skip(length)) }
        return blocks
    }
}
