/// IPTC's older records (IIM), and the Photoshop resources that carry them. `all` keeps neither.
enum IPTC {
    /// Of record 2: version, title, category, keywords, instructions, dates, program, by-line, headline, credit,
    /// source, copyright, caption and its writer. Places are 26, 27, 90, 92, 95, 100 and 101.
    private static let details: Set<UInt8> = [
        0, 5, 15, 20, 25, 40, 55, 60, 62, 63, 65, 70, 80, 85, 105, 110, 115, 116, 120, 122,
    ]

    /// Nil if nothing is left. Whatever follows damage is dropped.
    static func clean(_ records: [UInt8]) -> [UInt8]? {
        var (rest, kept) = (records[...], [UInt8]())
        while case let header = Array(rest.prefix(5)), header.count == 5, header[0] == 0x1C, header[3] < 0x80 {
            let length = 5 + Int(header[3]) << 8 + Int(header[4])
            guard length <= rest.count else { break }
            let value = rest.prefix(length).dropFirst(5)
            let isCharacterSet = header[1] == 1 && header[2] == 90 && value.count <= 4
            if isCharacterSet
                || header[1] == 2 && details.contains(header[2])
                    && FreeText.isHarmless(value, mayBeBinary: value.count == 2)
            {
                kept += rest.prefix(length)
            }
            rest = rest.dropFirst(length)
        }
        return kept.isEmpty ? nil : kept
    }

    /// Keeps only the IPTC resource. Others hold copies of Exif and XMP, and thumbnails.
    static func cleanResources(_ resources: [UInt8]) -> [UInt8]? {
        var rest = resources[...]
        while case let header = Array(rest.prefix(7)), header.count == 7, header.has("8BIM") {
            rest = rest.dropFirst(6 + (Int(header[6]) + 2) & ~1)
            let length = rest.prefix(4).reduce(0) { $0 << 8 | Int($1) }
            if header.has("\u{4}\u{4}", at: 4), let kept = clean(Array(rest.dropFirst(4).prefix(length))) {
                let start = header.prefix(6) + [0, 0] + [UInt8](kept.count, width: 4)
                return start + kept.padded(to: kept.count + kept.count % 2)
            }
            rest = rest.dropFirst(4 + length + length % 2)
        }
        return nil
    }
}
