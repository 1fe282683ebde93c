import CofferMessages

/// odt, ods, odp and odg.
final class OpenDocument {
    private let container: Container
    private let builder: PageBuilder
    private var isSpreadsheet = false
    private var pageCount = 0
    private var paragraphDepth = 0
    private var style: String?
    private var stylesThatBreak: Set<String> = []
    private var rowRepeats: [Int] = []
    private var cells: [(kind: Cell.Kind, repeats: Int)] = []
    /// For each open element that may be set aside, whether it was.
    private var asides: [Bool] = []

    /// Deleted text, and what lies in a paragraph without being its words.
    private static let unread: Set = [
        "tracked-changes", "note-citation", "creator", "creator-initials", "date-string", "binary-data", "desc",
        "page-number", "page-count", "ruby-text",
    ]

    init(_ container: Container, into builder: PageBuilder) { (self.container, self.builder) = (container, builder) }

    func read() throws {
        if case let manifest = "META-INF/manifest.xml", container.has(manifest) {
            try XMLReader.read(manifest, in: container) { event in
                if case .open("encryption-data", _) = event { throw WorkerFault.encrypted }
            }
        }
        try XMLReader.read("content.xml", in: container, skipping: Self.unread, take)
        // A text's headers and footers. Those of sheets and slides are mostly placeholders.
        guard pageCount == 0, container.has("styles.xml") else { return }
        try XMLReader.read("styles.xml", in: container, skipping: Self.unread, take)
    }

    private func take(_ event: XMLReader.Event) throws {
        switch event {
        case .text(let bytes): if paragraphDepth > 0 { try builder.add(bytes.lazy.map { max($0, 0x20) }) }
        case .open("p", let attributes), .open("h", let attributes):
            if let style = attributes["style-name"], stylesThatBreak.contains(style) { try builder.breakPage() }
            paragraphDepth += 1
        case .close("p"), .close("h"):
            paragraphDepth -= 1
            try builder.endParagraph()
        case .open("s", let attributes): try builder.add(repeatElement(0x20, count: min(attributes.count("c"), 100)))
        case .open("tab", _): try builder.add("\t")
        case .open("line-break", _): try builder.add("\n")
        case .open("table-cell", let attributes), .open("covered-table-cell", let attributes):
            let number = attributes["value"].flatMap { Double($0) }.flatMap { $0.isFinite ? $0 : nil }
            let kind = number.map(Cell.Kind.number) ?? (isSpreadsheet ? .text : .unknown)
            cells.append((kind, attributes.count("number-columns-repeated")))
            builder.beginCell()
        case .close("table-cell"), .close("covered-table-cell"):
            if let cell = cells.popLast() { try builder.endCell(cell.kind, count: cell.repeats) }
        case .open("table-row", let attributes): rowRepeats.append(attributes.count("number-rows-repeated"))
        case .close("table-row"): try builder.endRow(count: rowRepeats.popLast() ?? 1)
        case .close("table"): builder.endTable()
        case .open("note", _), .open("annotation", _), .open("frame", _), .open("custom-shape", _):
            asides.append(paragraphDepth > 0 || !cells.isEmpty)
            if asides.last == true { builder.asideDepth += 1 }
        case .close("note"), .close("annotation"), .close("frame"), .close("custom-shape"):
            if asides.popLast() == true { builder.asideDepth -= 1 }
        case .open("spreadsheet", _): isSpreadsheet = true
        case .open("table", let attributes) where isSpreadsheet && cells.isEmpty:
            try beginPage(named: attributes["name"])
        case .open("page", _):
            builder.hasFixedPages = true
            try beginPage(named: nil)
        case .open("style", let attributes): style = attributes["name"]
        case .open("paragraph-properties", let attributes):
            if let style, attributes["break-before"] == "page" { stylesThatBreak.insert(style) }
        default: break
        }
    }

    private func beginPage(named name: String?) throws {
        try builder.beginPage(pageCount, named: name)
        pageCount += 1
    }
}
