import CofferMessages

/// A font whose glyphs are all empty and half an em wide, for text that is found and copied but not seen. It serves
/// every script alike.
struct InvisibleFont {
    private let codes: [Unicode.Scalar: Int]
    private let object: PDFObject

    init(for texts: some Sequence<String>, in file: PDFFile) {
        let scalars = Set(texts.flatMap(\.unicodeScalars) + [" "]).sorted().prefix(0xFFFE)
        codes = Dictionary(uniqueKeysWithValues: zip(scalars, 1...))
        let program = Self.trueType(glyphs: scalars.count + 1)
        let descriptor = file.dictionary(
            """
            /Type /FontDescriptor /FontName /Unseen /Flags 5 /FontBBox [0 -200 500 800] /ItalicAngle 0 /Ascent 800
            /Descent -200 /CapHeight 700 /StemV 80
            """, ["/FontFile2": file.stream(program, "/Length1 \(program.count)")])
        let glyphs = file.dictionary(
            """
            /Type /Font /Subtype /CIDFontType2 /BaseFont /Unseen /DW 500 /CIDToGIDMap /Identity
            /CIDSystemInfo << /Registry (Adobe) /Ordering (Identity) /Supplement 0 >>
            """, ["/FontDescriptor": descriptor.madeIndirect()])
        object = file.dictionary(
            "/Type /Font /Subtype /Type0 /BaseFont /Unseen /Encoding /Identity-H",
            [
                "/DescendantFonts": file.array([glyphs.madeIndirect()]),
                "/ToUnicode": file.stream(Array(Self.unicodeMap(of: Array(scalars)).utf8)),
            ]
        ).madeIndirect()
    }

    func write(_ words: [PlacedWord], on overlay: inout Overlay, pageHeight: Double) {
        guard !words.isEmpty else { return }
        overlay.resources["/Font", default: [:]]["/Unseen"] = object
        overlay.operators += "q BT 3 Tr 0 Tc 0 Tw 0 Ts\n"
        for word in words where word.height > 0 && !word.text.isEmpty {
            var scalars = Array(word.text.unicodeScalars)
            // A page holds glyphs from left to right, and extractors put such scripts back in order.
            if scalars.first(where: \.properties.isAlphabetic)?.runsRightToLeft == true { scalars.reverse() }
            let (x, y): (Double, Double) = [(1, 0), (0, -1), (-1, 0), (0, 1)][word.turns & 3]
            let (back, down) = (word.length / 2, word.height * 0.3)
            let matrix = [
                x, y, -y, x, word.centreX - x * back + y * down, pageHeight - word.centreY - y * back - x * down,
            ]
            let stretch = 200 * word.length / (Double(scalars.count) * word.height)
            if scalars.last?.isUnspaced != true { scalars.append(" ") }
            let string = scalars.map { Self.hex(codes[$0] ?? 0) }.joined()
            overlay.operators +=
                "/Unseen \([word.height].operands) Tf \([stretch].operands) Tz \(matrix.operands) Tm <\(string)> Tj\n"
        }
        overlay.operators += "ET Q\n"
    }

    private static func hex(_ unit: Int) -> String { String(String(0x10000 | unit, radix: 16).suffix(4)) }

    private static func unicodeMap(of scalars: [Unicode.Scalar]) -> String {
        let blocks = stride(from: 0, to: scalars.count, by: 100).map { start in
            let lines = (start..<min(start + 100, scalars.count)).map { index in
                "<\(hex(index + 1))> <\(scalars[index].utf16.map { hex(Int($0)) }.joined())>\n"
            }
            return "\(lines.count) beginbfchar\n\(lines.joined())endbfchar\n"
        }
        return """
            /CIDInit /ProcSet findresource begin 12 dict begin begincmap
            /CIDSystemInfo << /Registry (Adobe) /Ordering (UCS) /Supplement 0 >> def
            /CMapName /Adobe-Identity-UCS def /CMapType 2 def
            1 begincodespacerange <0000> <ffff> endcodespacerange
            \(blocks.joined())endcmap CMapName currentdict /CMap defineresource pop end end

            """
    }

    /// The tables that PDF requires of an embedded TrueType font, in 16-bit words.
    private static func trueType(glyphs: Int) -> [UInt8] {
        func zeros(_ count: Int) -> [Int] { Array(repeating: 0, count: count) }
        let head: [[Int]] = [
            [1, 0, 1, 0, 0, 0, 0x5F0F, 0x3CF5, 3, 1000], zeros(8), [0, -200, 500, 800, 0, 3, 2, 0, 0],
        ]
        let hhea: [[Int]] = [[1, 0, 800, -200, 0, 500, 0, 0, 0, 1], zeros(7), [1]]
        let tables: [(tag: String, words: [Int])] = [
            ("glyf", zeros(2)), ("head", Array(head.joined())), ("hhea", Array(hhea.joined())),
            ("hmtx", [500] + zeros(glyphs)), ("loca", zeros(glyphs + 1)),
            ("maxp", [1, 0, glyphs, 0, 0, 0, 0, 1] + zeros(8)),
        ]
        var (directory, body) = ([1, 0, tables.count, 64, 2, tables.count * 16 - 64], [Int]())
        for (tag, words) in tables {
            let name = tag.utf8.reduce(0) { $0 << 8 | Int($1) }
            let sum = words.enumerated().reduce(0) { $0 + ($1.element & 0xFFFF) << ($1.offset % 2 == 0 ? 16 : 0) }
            let offset = 12 + tables.count * 16 + body.count * 2
            directory += [name, sum, offset, words.count * 2].flatMap { [$0 >> 16, $0] }
            body += words + zeros(words.count % 2)
        }
        return (directory + body).flatMap { [$0 >> 8, $0] }.map(UInt8.init(truncatingIfNeeded:))
    }
}

extension Unicode.Scalar {
    /// A letter of Hebrew, Arabic or a neighbouring script.
    fileprivate var runsRightToLeft: Bool {
        properties.isAlphabetic
            && [0x590...0x8FF, 0xFB1D...0xFDFF, 0xFE70...0xFEFF].contains { $0.contains(Int(value)) }
    }

    /// Chinese and Japanese have no space between words.
    var isUnspaced: Bool { (0x2E80...0x9FFF).contains(value) }
}
