import CofferMessages

/// docx, xlsx and pptx (ECMA-376). Parts are found by their relationships, and one outside the file is ignored.
struct OfficeOpenXML {
    struct Relationship {
        let id: String
        /// The last word of its type, which the strict and the transitional form share.
        let kind: Substring
        let path: String
    }

    let container: Container
    let builder: PageBuilder

    /// The parts whose text follows that of the part that refers to them.
    private static let companions: Set<Substring> = [
        "header", "footer", "footnotes", "endnotes", "comments", "notesSlide", "drawing", "chart", "diagramData",
    ]
    /// What repeats other text, was moved away, or only looks like text.
    private static let unread: Set = ["Fallback", "moveFrom", "del", "tabs", "tabLst", "rt", "rPh", "numCache"]

    func read() throws {
        guard let main = try relationships(of: "").first(where: { $0.kind == "officeDocument" })?.path else {
            throw WorkerFault.unknownFormat
        }
        let related = try relationships(of: main)
        if related.contains(where: { $0.kind == "worksheet" }) { return try readWorkbook(main, related: related) }
        guard related.contains(where: { $0.kind == "slide" || $0.kind == "slideMaster" }) else {
            try readText(of: main)
            return try readCompanions(of: main)
        }
        builder.hasFixedPages = true
        for (number, slide) in try list("sldId", in: main, related: related).enumerated() {
            try builder.beginPage(number)
            try readText(of: slide.path)
            try readCompanions(of: slide.path)
        }
    }

    /// The parts that elements of one name refer to, in order.
    func list(_ element: String, in part: String, related: [Relationship]) throws -> [(path: String, name: String?)] {
        let paths = Dictionary(related.map { ($0.id, $0.path) }) { first, _ in first }
        var found: [(path: String, name: String?)] = []
        try XMLReader.read(part, in: container) { event in
            guard case .open(element, let attributes) = event,
                let path = attributes["id", prefixed: true].flatMap({ paths[$0] })
            else { return }
            guard found.count < ReadingLimits.pages else { throw WorkerFault.tooManyPages }
            found.append((path, attributes["name"]))
        }
        return found
    }

    func readCompanions(of part: String, depth: Int = 0) throws {
        var seen: Set = [part]
        for related in try relationships(of: part)
        where Self.companions.contains(related.kind) && seen.insert(related.path).inserted
            && container.has(related.path)
        {
            try readText(of: related.path)
            if related.kind == "drawing", depth == 0 { try readCompanions(of: related.path, depth: 1) }
        }
    }

    /// Word's markup and that of slides and drawings name their paragraphs, text and tables alike.
    private func readText(of part: String) throws {
        var (isInText, isSlideNumber, endsSection, spans) = (false, false, false, [Int]())
        var isInParagraphProperties = false
        try XMLReader.read(part, in: container, skipping: Self.unread) { [builder] event in
            switch event {
            case .text(let bytes): if isInText, !isSlideNumber { try builder.add(bytes) }
            case .open("t", _), .open("v", _), .open("text", _): isInText = true
            case .close("t"): isInText = false
            case .close("v"), .close("text"):
                isInText = false
                try builder.endParagraph()
            case .open("fld", let attributes): isSlideNumber = attributes["type"] == "slidenum"
            case .close("fld"): isSlideNumber = false
            case .open("tab", _), .open("ptab", _): try builder.add("\t")
            case .open("noBreakHyphen", _): try builder.add("-")
            case .open("br", let attributes) where attributes["type"] == "page": try builder.breakPage()
            case .open("br", _), .open("cr", _): try builder.add("\n")
            case .open("pageBreakBefore", let attributes):
                if !["0", "false", "off"].contains(attributes["val"]) { try builder.breakPage() }
            case .open("pPr", _): isInParagraphProperties = true
            case .close("pPr"): isInParagraphProperties = false
            case .open("sectPr", _): endsSection = isInParagraphProperties
            case .open("type", let attributes) where attributes["val"] == "continuous": endsSection = false
            case .close("p"):
                try endsSection ? builder.breakPage() : builder.endParagraph()
                endsSection = false
            case .open("txbxContent", _): builder.asideDepth += 1
            case .close("txbxContent"): builder.asideDepth -= 1
            case .open("tc", _):
                spans.append(1)
                builder.beginCell()
            case .open("gridSpan", let attributes) where !spans.isEmpty:
                spans[spans.count - 1] = attributes.count("val")
            case .close("tc"):
                try builder.endCell()
                builder.skipCells((spans.popLast() ?? 1) - 1)
            case .close("tr"): try builder.endRow()
            case .close("tbl"): builder.endTable()
            default: break
            }
        }
    }

    private func relationships(of part: String) throws -> [Relationship] {
        let names = part.split(separator: "/")
        let path = (names.dropLast() + ["_rels", "\(names.last ?? "").rels"]).joined(separator: "/")
        guard container.has(path) else { return [] }
        var found: [Relationship] = []
        try XMLReader.read(path, in: container) { event in
            guard case .open("Relationship", let attributes) = event, attributes["TargetMode"] != "External",
                let target = attributes["Target"], let kind = attributes["Type"]?.split(separator: "/").last
            else { return }
            guard found.count < ReadingLimits.zipEntries else { throw WorkerFault.tooManyEntries }
            var resolved = target.hasPrefix("/") ? [] : Array(names.dropLast())
            for name in target.split(whereSeparator: { $0 == "/" || $0 == "\\" }) where name != "." {
                if name == ".." { _ = resolved.popLast() } else { resolved.append(name) }
            }
            found.append(Relationship(id: attributes["Id"] ?? "", kind: kind, path: resolved.joined(separator: "/")))
        }
        return found
    }
}
