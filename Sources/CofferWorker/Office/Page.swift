/// A page, slide or sheet, as its text and tables.
struct Page {
    enum Block {
        case paragraph(String)
        /// Rows that follow each other are one table.
        case row([Cell])
    }

    /// A sheet's name.
    var name: String?
    var blocks: [Block] = []

    /// A line for each paragraph and row, with tabs between cells.
    var text: String {
        let lines = blocks.map { block in
            switch block {
            case .paragraph(let text): text
            case .row(let cells): cells.map(\.line).joined(separator: "\t")
            }
        }
        return ((name.map { [$0] } ?? []) + lines).joined(separator: "\n")
    }
}

struct Cell {
    /// What the source says that it is.
    enum Kind {
        case unknown, text
        case number(Double)
    }

    var text = ""
    var kind = Kind.unknown

    fileprivate var line: String {
        guard text.utf8.contains(where: { $0 < 0x20 }) else { return text }
        return String(decoding: text.utf8.map { max($0, 0x20) }, as: UTF8.self)
    }
}
