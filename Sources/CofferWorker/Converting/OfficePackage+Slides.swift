import CofferMessages

extension OfficePackage {
    private static let slideSpaces = """
        xmlns:a="\(schemas)/drawingml/2006/main" xmlns:p="\(schemas)/presentationml/2006/main" xmlns:r="\(relationships)"
        """
    /// In the format's units, of which a point has 12,700.
    private static let point = 12_700, slideWidth = 12_192_000, slideHeight = 6_858_000, margin = 360_000

    /// A pptx of 16:9 slides. Each slide's type is the largest at which its page is likely to fit.
    init(slides pages: [Page]) throws {
        guard pages.count <= Self.mostSlides else { throw ToolRefusal("it would make over \(Self.mostSlides) slides") }
        self.init(main: "ppt/presentation.xml")
        let (master, layout, theme) = (
            "slideMasters/slideMaster1.xml", "slideLayouts/slideLayout1.xml", "theme/theme1.xml"
        )
        let paths = pages.indices.map { "slides/slide\($0 + 1).xml" }
        let list = pages.indices.map { #"<p:sldId id="\#(256 + $0)" r:id="rId\#($0 + 3)"/>"# }
        add(
            "ppt/presentation.xml", type: "presentationml.presentation.main",
            """
            <p:presentation \(Self.slideSpaces)><p:sldMasterIdLst><p:sldMasterId id="2147483648" r:id="rId1"/>\
            </p:sldMasterIdLst><p:sldIdLst>\(list.joined())</p:sldIdLst>\
            <p:sldSz cx="\(Self.slideWidth)" cy="\(Self.slideHeight)"/><p:notesSz cx="6858000" cy="9144000"/>\
            </p:presentation>
            """)
        relate("ppt/presentation.xml", to: [("slideMaster", master), ("theme", theme)] + paths.map { ("slide", $0) })
        for (path, page) in zip(paths, pages) {
            add(
                "ppt/" + path, type: "presentationml.slide",
                "<p:sld \(Self.slideSpaces)>\(Self.shapes(page.pieces))</p:sld>")
            relate("ppt/" + path, to: [("slideLayout", "../" + layout)])
        }
        let accents = (1...6).map { #"accent\#($0)="accent\#($0)""# }.joined(separator: " ")
        add(
            "ppt/" + master, type: "presentationml.slideMaster",
            """
            <p:sldMaster \(Self.slideSpaces)>\(Self.shapes([]))<p:clrMap bg1="lt1" tx1="dk1" bg2="lt2" tx2="dk2" \(accents) \
            hlink="hlink" folHlink="folHlink"/><p:sldLayoutIdLst><p:sldLayoutId id="2147483649" r:id="rId1"/>\
            </p:sldLayoutIdLst></p:sldMaster>
            """)
        relate("ppt/" + master, to: [("slideLayout", "../" + layout), ("theme", "../" + theme)])
        add(
            "ppt/" + layout, type: "presentationml.slideLayout",
            #"<p:sldLayout \#(Self.slideSpaces) type="blank">\#(Self.shapes([]))</p:sldLayout>"#)
        relate("ppt/" + layout, to: [("slideMaster", "../" + master)])
        add("ppt/" + theme, type: "theme", Self.theme)
    }

    /// Each takes two files, and Coffer must be able to read the result.
    private static let mostSlides = ReadingLimits.zipEntries / 2 - 100

    /// Text boxes and tables, one below the other.
    private static func shapes(_ pieces: [Page.Piece]) -> String {
        var groups: [[Page.Piece]] = []
        for piece in pieces {
            if case .paragraph = piece, case .paragraph = groups.last?.last {
                groups[groups.count - 1].append(piece)
            } else {
                groups.append([piece])
            }
        }
        let size = [20, 18, 16, 14, 12, 10, 9, 8, 7, 6, 5].first { size in
            pieces.reduce(0) { $0 + heights(of: $1, size: size).reduce(0, +) } <= slideHeight - 2 * margin
        }
        var (shapes, top) = ("", margin)
        for (index, group) in groups.enumerated() {
            let heights = group.flatMap { Self.heights(of: $0, size: size ?? 4) }
            let height = heights.reduce(0, +)
            let place = #"<a:off x="\#(margin)" y="\#(top)"/><a:ext cx="\#(slideWidth - 2 * margin)" cy="\#(height)"/>"#
            top += height
            if case .table(let rows) = group.first {
                shapes += table(rows, heights: heights, id: index + 2, at: place, size: size ?? 4)
                continue
            }
            let text = group.map { if case .paragraph(let text) = $0 { paragraph(text, size: size ?? 4) } else { "" } }
            shapes += """
                <p:sp><p:nvSpPr><p:cNvPr id="\(index + 2)" name="Text \(index + 1)"/><p:cNvSpPr txBox="1"/><p:nvPr/>\
                </p:nvSpPr><p:spPr><a:xfrm>\(place)</a:xfrm><a:prstGeom prst="rect"><a:avLst/></a:prstGeom></p:spPr>\
                <p:txBody><a:bodyPr wrap="square" lIns="0" tIns="0" rIns="0" bIns="0"/>\(text.joined())</p:txBody></p:sp>
                """
        }
        return """
            <p:cSld><p:spTree><p:nvGrpSpPr><p:cNvPr id="1" name=""/><p:cNvGrpSpPr/><p:nvPr/></p:nvGrpSpPr><p:grpSpPr/>\
            \(shapes)</p:spTree></p:cSld>
            """
    }

    /// Of a paragraph, or of each row. A character is taken to be 0.55 of the type's size wide, and a line 1.25 high.
    private static func heights(of piece: Page.Piece, size: Int) -> [Int] {
        func height(_ text: String, in width: Int) -> Int {
            Page.Piece.lines(in: text, width: width * 100 / (size * point * 55)) * size * point * 5 / 4
        }
        switch piece {
        case .paragraph(let text): return [height(text, in: slideWidth - 2 * margin)]
        case .table(let rows):
            let widths = Page.Piece.widths(of: rows, within: slideWidth - 2 * margin)
            return rows.map { zip($0, widths).map(height).max() ?? 0 }
        }
    }

    private static func paragraph(_ text: String, size: Int) -> String {
        let look = #"sz="\#(size * 100)"/>"#
        let run = "<a:r><a:rPr \(look)<a:t>"
        let content = text.escapedForXML(joiningLinesBy: "</a:t></a:r><a:br><a:rPr \(look)</a:br>" + run)
        return "<a:p>\(text.isEmpty ? "" : run + content + "</a:t></a:r>")<a:endParaRPr \(look)</a:p>"
    }

    private static func table(_ rows: [[String]], heights: [Int], id: Int, at place: String, size: Int) -> String {
        let grid = Page.Piece.widths(of: rows, within: slideWidth - 2 * margin).map { #"<a:gridCol w="\#($0)"/>"# }
        let look = """
            <a:tcPr marL="36000" marR="36000" marT="0" marB="0"><a:lnB w="6350"><a:solidFill><a:srgbClr val="BFBFBF"/>\
            </a:solidFill></a:lnB></a:tcPr>
            """
        let body = zip(rows, heights).map { row, height in
            let cells = row.map { "<a:tc><a:txBody><a:bodyPr/>\(paragraph($0, size: size))</a:txBody>\(look)</a:tc>" }
            return #"<a:tr h="\#(height)">\#(cells.joined())</a:tr>"#
        }
        return """
            <p:graphicFrame><p:nvGraphicFramePr><p:cNvPr id="\(id)" name="Table \(id - 1)"/><p:cNvGraphicFramePr/><p:nvPr/>\
            </p:nvGraphicFramePr><p:xfrm>\(place)</p:xfrm><a:graphic><a:graphicData uri="\(schemas)/drawingml/2006/table">\
            <a:tbl><a:tblPr/><a:tblGrid>\(grid.joined())</a:tblGrid>\(body.joined())</a:tbl></a:graphicData></a:graphic>\
            </p:graphicFrame>
            """
    }

    /// The least that the schema allows: twelve colours, two fonts, and three of each style.
    private static var theme: String {
        let palette: KeyValuePairs = [
            "dk1": "000000", "lt1": "FFFFFF", "dk2": "333333", "lt2": "EEEEEE", "accent1": "336699",
            "accent2": "CC6633",
            "accent3": "669933", "accent4": "CC9900", "accent5": "663399", "accent6": "339999", "hlink": "0000CC",
            "folHlink": "660099",
        ]
        let colours = palette.map { #"<a:\#($0)><a:srgbClr val="\#($1)"/></a:\#($0)>"# }
        let font = #"<a:latin typeface="Arial"/><a:ea typeface=""/><a:cs typeface=""/>"#
        let fill = #"<a:solidFill><a:schemeClr val="phClr"/></a:solidFill>"#
        func list(_ name: String, of style: String) -> String { "<a:\(name)>\(style)\(style)\(style)</a:\(name)>" }
        return """
            <a:theme xmlns:a="\(schemas)/drawingml/2006/main" name="Plain"><a:themeElements>\
            <a:clrScheme name="Plain">\(colours.joined())</a:clrScheme><a:fontScheme name="Plain">\
            <a:majorFont>\(font)</a:majorFont><a:minorFont>\(font)</a:minorFont></a:fontScheme><a:fmtScheme name="Plain">\
            \(list("fillStyleLst", of: fill))\(list("lnStyleLst", of: "<a:ln>\(fill)</a:ln>"))\
            \(list("effectStyleLst", of: "<a:effectStyle><a:effectLst/></a:effectStyle>"))\
            \(list("bgFillStyleLst", of: fill))</a:fmtScheme></a:themeElements></a:theme>
            """
    }
}
