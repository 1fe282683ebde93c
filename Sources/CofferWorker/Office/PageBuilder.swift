import CofferMessages

/// Gathers pages from a parser's events, and throws once they pass a limit. A table in a cell is that cell's text.
final class PageBuilder {
    private(set) var pages = [Page()]
    /// Whether each page is one that a reader would count, as a slide is.
    var hasFixedPages = false
    /// While it is above 0, text is a footnote, comment or text box, and is held until the page ends.
    var asideDepth = 0 {
        didSet { if aside.last ?? 0x0A != 0x0A { aside.append(0x0A) } }
    }

    private var text: [UInt8] = []
    private var aside: [UInt8] = []
    private var row: [Cell] = []
    /// Empty cells are made only once a full one follows them.
    private var emptyCells = 0
    private var cellDepth = 0
    /// The margin is for the line ends between asides, and for a character that the limit cuts in two.
    private var bytesLeft = ReadingLimits.textBytes - (64 << 10)
    private var cellsLeft = ReadingLimits.cells

    func add(_ string: String) throws { try add(string.utf8) }

    func add(_ bytes: some Collection<UInt8>) throws {
        let fitting = bytes.prefix(max(0, bytesLeft))
        if asideDepth > 0 { aside += fitting } else { text += fitting }
        try spend(bytes.count)
    }

    func endParagraph() throws {
        if asideDepth > 0 || cellDepth > 0 {
            if (asideDepth > 0 ? aside : text).last ?? 0x0A != 0x0A { try add("\n") }
            return
        }
        let paragraph = takeText()
        if paragraph.isEmpty { return endTable() }
        append(.paragraph(paragraph))
        try spend(1)
    }

    func beginCell() { if asideDepth == 0 { cellDepth += 1 } }

    /// Makes `count` cells of the text so far.
    func endCell(_ kind: Cell.Kind = .unknown, count: Int = 1) throws {
        if asideDepth == 0 { cellDepth = max(0, cellDepth - 1) }
        guard asideDepth == 0, cellDepth == 0 else { return try endParagraph() }
        let cell = Cell(text: takeText(), kind: kind)
        guard !cell.text.isEmpty else { return skipCells(count) }
        let count = min(max(1, count), ReadingLimits.cells)
        try spend(emptyCells + count + (count - 1) * cell.text.utf8.count, cells: emptyCells + count)
        row += repeatElement(Cell(), count: emptyCells)
        row += repeatElement(cell, count: count)
        emptyCells = 0
    }

    func skipCells(_ count: Int) {
        if asideDepth == 0, cellDepth == 0 { emptyCells += min(max(0, count), ReadingLimits.cells) }
    }

    /// Where in its row the next cell goes, from 0.
    var column: Int { row.count + emptyCells }

    func endRow(count: Int = 1) throws {
        guard asideDepth == 0, cellDepth == 0 else { return }
        let cells = row
        (row, emptyCells) = ([], 0)
        guard !cells.isEmpty else { return }
        append(.row(cells))
        let size = cells.reduce(0) { $0 + $1.text.utf8.count + 1 }
        for _ in 1..<max(1, count) {
            try spend(size, cells: cells.count)
            append(.row(cells))
        }
    }

    /// Keeps the next row apart from the last.
    func endTable() {
        if asideDepth == 0, cellDepth == 0, case .row = pages.last?.blocks.last, (try? spend(1)) != nil {
            append(.paragraph(""))
        }
    }

    /// Starts a new page, unless this one is still empty.
    func breakPage() throws {
        try endParagraph()
        guard asideDepth == 0, cellDepth == 0, pages.last?.blocks.isEmpty == false, pages.count < ReadingLimits.pages
        else { return }
        finishPage()
        pages.append(Page())
    }

    /// Starts a slide or sheet, which counts even if it stays empty.
    func beginPage(_ number: Int, named name: String? = nil) throws {
        guard number < ReadingLimits.pages else { throw WorkerFault.tooManyPages }
        finishPage()
        try spend((name?.utf8.count ?? 0) + 1)
        if number > 0 { pages.append(Page()) }
        pages[pages.count - 1].name = name
    }

    /// Places all that is held, which was counted as it came.
    func finishPage() {
        if !row.isEmpty { append(.row(row)) }
        if case let rest = takeText(), !rest.isEmpty { append(.paragraph(rest)) }
        for line in aside.split(separator: 0x0A) { append(.paragraph(String(decoding: line, as: UTF8.self))) }
        if case .paragraph("") = pages.last?.blocks.last { pages[pages.count - 1].blocks.removeLast() }
        (row, aside, emptyCells) = ([], [], 0)
    }

    private func append(_ block: Page.Block) { pages[pages.count - 1].blocks.append(block) }

    private func takeText() -> String {
        while let last = text.last, last <= 0x20 { text.removeLast() }
        defer { text.removeAll(keepingCapacity: true) }
        return String(decoding: text.drop { $0 <= 0x20 }, as: UTF8.self)
    }

    private func spend(_ bytes: Int, cells: Int = 0) throws {
        (bytesLeft, cellsLeft) = (bytesLeft - bytes, cellsLeft - cells)
        guard cellsLeft >= 0 else { throw WorkerFault.tooManyCells }
        guard bytesLeft >= 0 else { throw WorkerFault.tooMuchText }
    }
}
