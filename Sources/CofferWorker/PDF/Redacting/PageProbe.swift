import Glibc

/// All that copying a page into a redacted file would bring along, shown or not.
struct PageProbe {
    /// The object numbers of its content streams, forms, patterns and images.
    let drawings: Set<Int>
    /// Its text with every layer on, and with what lies beyond its edges.
    let layer: TextLayer
    let hasImages: Bool
    /// Whether it has layers, or text that stands in for what it draws.
    let hasHiddenParts: Bool
    /// The copy, uncompressed and in lower case.
    private let bytes: [UInt8]

    /// Readers take no page larger than 14,400 points.
    private static let surround = 5000.0

    init(page index: Int, of source: PDFSource) throws {
        let (file, original) = (PDFFile(), try source.file.page(index))
        let copier = try PageCopier(pages: [index], of: source, into: file, isBare: true)
        let page = try copier.page(index)
        page["/MediaBox"] = file.parse(PageGeometry(original).media.grown(by: Self.surround).corners)
        page["/CropBox"] = file.parse("null")
        file.append(page: page)

        let drawn = copier.streams.filter { $0["/Subtype"].name == "/Image" || !$0["/BBox"].isNull }
        drawings = Set((drawn + [original["/Contents"]] + original["/Contents"].items).compactMap(\.id))
        let hasImageStreams = drawn.contains { $0["/Subtype"].name == "/Image" }
        let written = try file.written(expanded: !hasImageStreams)
        let shown = try ShownPDF(written).page(0)
        (layer, hasImages) = (shown.textLayer, hasImageStreams || !shown.imageFrames.isEmpty)

        let forms = drawn.filter { $0["/Subtype"].name != "/Image" }
        let uses =
            try [source.resources.use(by: original, isPage: true)] + forms.map { try source.resources.use(by: $0) }
        hasHiddenParts =
            drawn.contains { !$0["/OC"].isNull }
            || uses.contains { use in ["/OC", "/ActualText", "/Alt", "/E"].contains { use?.mentions($0) == true } }
        bytes = hasImages ? [] : Self.lowercased(written)
    }

    /// Whether the phrase is anywhere in the bytes of a page with no images: in a comment, a name or a font, say.
    func spells(_ phrase: String) -> Bool {
        let encodings = [Array(phrase.utf8), phrase.utf16.flatMap { [UInt8($0 >> 8), UInt8($0 & 0xFF)] }]
        let inHex = encodings.map { $0.flatMap { String(0x100 | Int($0), radix: 16).utf8.dropFirst() } }
        return (encodings + inHex).map(Self.lowercased).contains { pattern in
            bytes.withUnsafeBufferPointer { bytes in
                var index = 0
                while index + pattern.count <= bytes.count, let start = bytes.baseAddress {
                    if memcmp(start + index, pattern, pattern.count) == 0 { return true }
                    index += 1
                }
                return false
            }
        }
    }

    private static func lowercased(_ bytes: [UInt8]) -> [UInt8] {
        bytes.map { $0 >= 0x41 && $0 <= 0x5A ? $0 | 0x20 : $0 }
    }
}
