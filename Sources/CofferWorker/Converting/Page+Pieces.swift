extension Page {
    enum Piece {
        case paragraph(String)
        /// Rows of equal length.
        case table([[String]])
    }

    /// Word and PowerPoint refuse tables with more columns than 63 and 75.
    private static let widestTable = 63

    /// Its blocks, with rows gathered into tables. A lone row, and a table that is too wide, are lines with tabs.
    var pieces: [Piece] {
        var (pieces, rows) = (name.map { [Piece.paragraph($0)] } ?? [], [[String]]())
        func endTable() {
            let width = rows.map(\.count).max() ?? 0
            if rows.count > 1, width <= Self.widestTable {
                pieces.append(.table(rows.map { $0 + repeatElement("", count: width - $0.count) }))
            } else {
                pieces += rows.map { .paragraph($0.joined(separator: "\t")) }
            }
            rows = []
        }
        for block in blocks {
            switch block {
            case .row(let cells): rows.append(cells.map(\.text))
            case .paragraph(let text):
                endTable()
                pieces.append(.paragraph(text))
            }
        }
        endTable()
        return pieces
    }

    /// Cuts text that has no pages of its own into as much as a slide holds.
    var slides: [Page] {
        var (slides, lines) = ([Page(name: name)], 0)
        for block in blocks {
            let needed = Piece.lines(in: Page(blocks: [block]).text, width: 110)
            if lines > 0, lines + needed > 22 {
                slides.append(Page(name: name))
                lines = 0
            }
            slides[slides.count - 1].blocks.append(block)
            lines += needed
        }
        return slides
    }
}

extension Page.Piece {
    /// About how many lines a text takes at so many characters to the line.
    static func lines(in text: String, width: Int) -> Int {
        text.split(separator: "\n", omittingEmptySubsequences: false).reduce(0) { $0 + 1 + $1.count / max(1, width) }
    }

    /// Shares a width among a table's columns, by their longest texts.
    static func widths(of rows: [[String]], within total: Int) -> [Int] {
        let wanted = (rows.first ?? []).indices.map { column in 3 + min(40, rows.map { $0[column].count }.max() ?? 0) }
        let sum = wanted.reduce(0, +)
        return wanted.map { total * $0 / sum }
    }
}
