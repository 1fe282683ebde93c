/// The text that a PDF page holds as type, and where it lies.
struct TextLayer {
    let text: String
    /// The characters as poppler gave them.
    let scalars: [Unicode.Scalar]
    /// One frame for each character that poppler gave.
    let glyphs: [Frame]
    /// Whether the text can be taken for what the page shows.
    let isTrustworthy: Bool

    init(text raw: String, glyphs: [Frame]) {
        let scalars = Array(raw.unicodeScalars)
        let isAligned = scalars.count == glyphs.count
        (self.scalars, self.glyphs) = (scalars, glyphs)
        text = String(withUnixLines: Array((isAligned ? Self.spaced(scalars, at: glyphs) : raw).utf8))
        isTrustworthy = isAligned && !Self.isGarbled(scalars)
    }

    /// Whether there is room for a space between two glyphs.
    static func areApart(_ last: Frame, _ next: Frame) -> Bool {
        let gap = max(next.left - last.right, last.left - next.right, next.top - last.bottom, last.top - next.bottom)
        return gap > max(last.width, last.height, next.width, next.height) / 5
    }

    /// poppler puts the cells of a table row on one line with nothing between them.
    private static func spaced(_ scalars: [Unicode.Scalar], at glyphs: [Frame]) -> String {
        var text = String.UnicodeScalarView(scalars.prefix(1))
        for index in scalars.indices.dropFirst() {
            if areApart(glyphs[index - 1], glyphs[index]), !scalars[index - 1].properties.isWhitespace,
                !scalars[index].properties.isWhitespace
            {
                text.append(" ")
            }
            text.append(scalars[index])
        }
        return String(text)
    }

    /// Fonts without a character map give control codes and private-use characters instead of what they show.
    private static func isGarbled(_ scalars: [Unicode.Scalar]) -> Bool {
        // Dots and underscores lead the eye across forms and tables of contents, in any number.
        let visible = scalars.filter { !$0.properties.isWhitespace && $0 != "." && $0 != "_" }
        let readable = visible.count { $0.properties.isAlphabetic || $0.properties.numericType != nil }
        let broken = visible.count {
            $0 == "\u{FFFD}" || [.control, .privateUse].contains($0.properties.generalCategory)
        }
        return broken * 10 > visible.count || readable * 3 < visible.count
    }
}
