import CofferMessages

/// The items of a HEIF or AVIF picture (ISO/IEC 23008-12). Every item stays listed, and those that go hold zeros.
struct HEIF {
    private static let coded = Set(words: "hvc1 lhv1 hvt1 av01 avc1 vvc1 unci grid iden iovl tmap")
    private static let properties = Set(
        words: """
            hvcC lhvC av1C avcC vvcC uncC cmpd cmpC icef ispe pixi colr irot imir clap pasp iscl auxC clli mdcv cclv amve
            reve ndwt a1op a1lx lsel rloc oinf tols
            """)
    /// A directory whose one entry says that the picture's resolution is in inches, as it is anyway.
    private static let emptyExif = [UInt8](latin1: "MM\0*\0\0\0\u{8}\0\u{1}\u{1}(\0\u{3}\0\0\0\u{1}\0\u{2}\0\0\0\0\0\0")

    private let meta: Box
    private let file: BoxFile
    private let children: [Box]
    private var sieve: Sieve { file.sieve }

    init(_ meta: Box, in file: BoxFile) throws {
        (self.meta, self.file, children) = (meta, file, try file.sieve.boxes(in: meta.body.dropFirst(4)))
    }

    func clean() throws {
        try sieve.keep(meta.body.prefix(4))
        try sieve.filter(meta, skipping: 4, keeping: ["dinf", "pitm", "iinf", "iref", "iloc", "grpl"]) { box in
            switch box.type {
            case "hdlr": try sieve.keep(box.range.prefix(box.header.count + 12))
            case "idat": try sieve.keep(box.header)
            case "iprp":
                try sieve.filter(box, keeping: ["ipma"]) { list in
                    if list.type == "ipco" { try sieve.filter(list, keeping: Self.properties) }
                    return list.type == "ipco"
                }
            default: return false
            }
            return true
        }
        let types = try types()
        for (id, extents) in try locations() {
            switch types[id] {
            case let type? where Self.coded.contains(type): try extents.forEach(sieve.keep)
            case "jpeg" where extents.count == 1: try JPEG(sieve).clean(extents[0])
            case "Exif": try rewrite(extents, with: cleanExif)
            case "xmp":
                try rewrite(extents) {
                    (XMP.clean($0, level: sieve.level) ?? XMP.empty).padded(to: $0.count, with: 0x20)
                }
            case "mime", "uri ", nil: extents.forEach(sieve.erase)
            default: throw ToolRefusal("it holds a kind of picture that Coffer cannot clean")
            }
        }
    }

    /// An item starts with the offset of its TIFF header, which `Exif` and two zeros usually precede.
    private func cleanExif(_ item: [UInt8]) throws -> [UInt8] {
        let offset = item.prefix(4).reduce(0) { $0 << 8 | Int($1) }
        let cleaned = try TIFF.cleanExif(Array(item.dropFirst(4 + offset)), for: sieve) ?? Self.emptyExif
        return [UInt8](latin1: offset >= 6 ? "\0\0\0\u{6}Exif\0\0" : "\0\0\0\0") + cleaned
    }

    private func rewrite(_ extents: [Range<Int>], with clean: ([UInt8]) throws -> [UInt8]) throws {
        let length = extents.reduce(0) { $0 + $1.count }
        guard length <= sieve.size else { throw Sieve.damaged }
        var rest = try clean(extents.flatMap(sieve.bytes))[...]
        if rest.count > length { rest = [] }
        for extent in extents {
            try sieve.put(Array(rest.prefix(extent.count)), in: extent)
            rest = rest.dropFirst(extent.count)
        }
    }

    /// Each item's type, with `xmp` for that kind of `mime`.
    private func types() throws -> [Int: String] {
        var list = Cursor(try children.only("iinf").body, in: sieve)
        try list.skip(list.number(4) >> 24 == 0 ? 2 : 4)
        var types: [Int: String] = [:]
        for box in try sieve.boxes(in: list.rest) {
            var entry = Cursor(box.body, in: sieve)
            let version = try entry.number(4) >> 24
            guard box.type == "infe", version == 2 || version == 3 else { throw Sieve.damaged }
            let id = try entry.number(version == 2 ? 2 : 4)
            guard try entry.number(2) == 0 else { throw ToolRefusal("it is encrypted") }
            let type = try entry.code()
            let texts = try sieve.bytes(entry.rest).split(separator: 0, omittingEmptySubsequences: false)
            guard FreeText.isHarmless(texts[0]) else {
                throw ToolRefusal("the name of one of its parts may be a position")
            }
            let isXMP = type == "mime" && texts.dropFirst().first?.latin1 == "application/rdf+xml"
            guard types.updateValue(isXMP ? "xmp" : type, forKey: id) == nil else { throw Sieve.damaged }
        }
        return types
    }

    private func locations() throws -> [(id: Int, extents: [Range<Int>])] {
        var cursor = Cursor(try children.only("iloc").body, in: sieve)
        let (version, widths) = (try cursor.number(4) >> 24, try cursor.number(2))
        let idWidth = version < 2 ? 2 : 4
        let items = try (0..<cursor.number(idWidth)).reduce(into: [(id: Int, extents: [Range<Int>])]()) { items, _ in
            let id = try cursor.number(idWidth)
            let method = version == 0 ? 0 : try cursor.number(2) & 15
            guard try cursor.number(2) == 0, method < 2 else { throw Movie.external }
            let base = try cursor.number(widths >> 4 & 15)
            let extents = try (0..<cursor.number(2)).map { _ in
                try cursor.skip(version == 0 ? 0 : widths & 15)
                let (offset, length) = (try base + cursor.number(widths >> 12), try cursor.number(widths >> 8 & 15))
                guard length > 0 else { throw Sieve.damaged }
                return try method == 0
                    ? file.media(at: offset, count: length) : children.only("idat").body.part(at: offset, count: length)
            }
            items.append((id, extents))
        }
        guard !items.isEmpty, cursor.rest.count < 8 else { throw Sieve.damaged }
        return items
    }
}
