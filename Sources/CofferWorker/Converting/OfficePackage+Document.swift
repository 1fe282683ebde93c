extension OfficePackage {
    /// A docx, on A4.
    init(document pages: [Page]) {
        self.init(main: "word/document.xml")
        var body = ""
        for (number, page) in pages.enumerated() {
            var pieces = page.pieces
            // A page begins with a paragraph, which carries the break. The body must end with one, too.
            if case .paragraph = pieces.first {} else if number > 0 { pieces.insert(.paragraph(""), at: 0) }
            if case .paragraph = pieces.last {} else if number == pages.count - 1 { pieces.append(.paragraph("")) }
            for (index, piece) in pieces.enumerated() {
                switch piece {
                case .paragraph(let text): body += Self.paragraph(text, startsPage: number > 0 && index == 0)
                case .table(let rows): body += Self.table(rows)
                }
            }
        }
        add(
            "word/document.xml", type: "wordprocessingml.document.main",
            """
            <w:document xmlns:w="\(Self.schemas)/wordprocessingml/2006/main"><w:body>\(body)<w:sectPr>\
            <w:pgSz w:w="11906" w:h="16838"/><w:pgMar w:top="1134" w:right="1134" w:bottom="1134" w:left="1134" \
            w:header="567" w:footer="567" w:gutter="0"/></w:sectPr></w:body></w:document>
            """)
    }

    private static func paragraph(_ text: String, startsPage: Bool = false, spaceAfter: Int = 80) -> String {
        let open = #"<w:t xml:space="preserve">"#
        let content = text.escapedForXML(joiningLinesBy: "</w:t><w:br/>" + open).unicodeScalars
            .split(separator: "\t", omittingEmptySubsequences: false).map(String.init)
            .joined(separator: "</w:t><w:tab/>" + open)
        return """
            <w:p><w:pPr><w:spacing w:after="\(spaceAfter)"/></w:pPr>\
            <w:r>\(startsPage ? #"<w:br w:type="page"/>"# : "")\(open)\(content)</w:t></w:r></w:p>
            """
    }

    private static func table(_ rows: [[String]]) -> String {
        let widths = Page.Piece.widths(of: rows, within: 9638)
        let borders = ["top", "left", "bottom", "right", "insideH", "insideV"].map {
            #"<w:\#($0) w:val="single" w:sz="4" w:color="BFBFBF"/>"#
        }
        let body = rows.map { row in
            let cells = zip(row, widths).map {
                #"<w:tc><w:tcPr><w:tcW w:w="\#($1)" w:type="dxa"/></w:tcPr>\#(paragraph($0, spaceAfter: 0))</w:tc>"#
            }
            return "<w:tr>\(cells.joined())</w:tr>"
        }
        return """
            <w:tbl><w:tblPr><w:tblW w:w="9638" w:type="dxa"/><w:tblBorders>\(borders.joined())</w:tblBorders></w:tblPr>\
            <w:tblGrid>\(widths.map { #"<w:gridCol w:w="\#($0)"/>"# }.joined())</w:tblGrid>\(body.joined())</w:tbl>
            """
    }
}
