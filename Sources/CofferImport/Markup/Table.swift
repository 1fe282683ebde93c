import CofferStore

/// An HTML table as one of Markdown, whose first row is the header.
struct Table {
    /// Merged cells are padded with empty ones up to this column.
    private static let widestPadding = 64

    private(set) var rows: [[String]] = []
    /// What is in the table and in no cell, such as its caption.
    private(set) var strays: [Markup] = []
    /// For each column, the first row that no cell above reaches into.
    private var freeFrom: [Int: Int] = [:]

    /// Nil if it only lays out a page: it has one cell, or holds what a cell of Markdown cannot.
    init?(_ table: Markup.Element) {
        guard !table.holds(where: { $0.name == "table" || $0.isCodeBlock }) else { return nil }
        add(table.children)
        rows.removeAll(where: \.isEmpty)
        guard rows.count != 1 || rows[0].count > 1 else { return nil }
    }

    var markdown: String {
        let width = rows.map(\.count).max() ?? 0
        let header = rows.prefix(1).map { $0 + repeatElement("", count: width - $0.count) }
        return (header + [Array(repeating: "---", count: width)] + rows.dropFirst())
            .map { "| " + $0.joined(separator: " | ") + " |" }.joined(separator: "\n")
    }

    private mutating func add(_ children: [Markup]) {
        for child in children {
            guard let element = child.element, element.name != "caption" else {
                strays.append(child)
                continue
            }
            let isCell = { (element: Markup.Element) in element.name == "td" || element.name == "th" }
            if element.name == "tr" || (rows.isEmpty && isCell(element)) { rows.append([]) }
            if isCell(element) {
                add(cell: element, to: rows.count - 1)
            } else if element.name == "tr" || element.holds(where: isCell) {
                add(element.children)
            } else {
                strays.append(child)
            }
        }
    }

    private mutating func add(cell: Markup.Element, to row: Int) {
        func span(_ name: String, atMost most: Int) -> Int {
            min(max(cell.attributes[name].flatMap { Int($0) } ?? 1, 1), most)
        }
        while freeFrom[rows[row].count] ?? 0 > row { rows[row].append("") }
        let lines = MarkdownWriter.markdown(of: .element(cell)).parts(between: "\n").filter { !$0.isEmpty }
        let start = rows[row].count
        let width = span("colspan", atMost: max(Self.widestPadding - start, 1))
        rows[row] += [lines.joined(separator: "<br>").swapping("|", for: "\\|")] + repeatElement("", count: width - 1)
        for column in start..<start + width where column < Self.widestPadding {
            freeFrom[column] = row + span("rowspan", atMost: 1000)
        }
    }
}
