import CofferMessages

extension OfficePackage {
    private static let sheetSpace = schemas + "/spreadsheetml/2006/main"
    /// What Excel opens.
    private static let mostRows = 1 << 20, mostColumns = 1 << 14, longestCell = 32_767

    /// An xlsx. It never has a formula: every cell is a number, or a string that stays one when it is edited.
    init(workbook pages: [Page]) throws {
        self.init(main: "xl/workbook.xml")
        var (formats, names, list) = ([String](), Set<String>(), "")
        let sheets = try pages.map { try Self.sheet($0, formats: &formats) }
        for (index, page) in pages.enumerated() {
            let name = Self.sheetName(page.name ?? "Page \(index + 1)", avoiding: &names).escapedForXML
            list += #"<sheet name="\#(name)" sheetId="\#(index + 1)" r:id="rId\#(index + 1)"/>"#
        }
        add(
            "xl/workbook.xml", type: "spreadsheetml.sheet.main",
            #"<workbook xmlns="\#(Self.sheetSpace)" xmlns:r="\#(Self.relationships)"><sheets>\#(list)</sheets></workbook>"#
        )
        let paths = sheets.indices.map { "worksheets/sheet\($0 + 1).xml" }
        relate("xl/workbook.xml", to: paths.map { ("worksheet", $0) } + [("styles", "styles.xml")])
        for (path, sheet) in zip(paths, sheets) { add("xl/" + path, type: "spreadsheetml.worksheet", sheet) }
        add("xl/styles.xml", type: "spreadsheetml.styles", Self.styles(formats))
    }

    private static func sheet(_ page: Page, formats: inout [String]) throws -> String {
        var (rows, widths) = ("", [Int]())
        for (index, block) in page.blocks.enumerated() {
            let cells: [Cell]
            switch block {
            case .paragraph(let text): cells = [Cell(text: text)]
            case .row(let row):
                cells = row
                widths += repeatElement(10, count: max(0, row.count - widths.count))
                for (column, cell) in row.enumerated() {
                    widths[column] = max(widths[column], min(60, cell.text.count + 3))
                }
            }
            guard index < mostRows, cells.count <= mostColumns, cells.allSatisfy({ $0.text.utf16.count <= longestCell })
            else {
                throw ToolRefusal(
                    "a sheet holds \(mostRows) rows of \(mostColumns) cells, each of \(longestCell) characters at most")
            }
            rows += #"<row r="\#(index + 1)">"#
            for (column, cell) in cells.enumerated() where !cell.text.isEmpty {
                rows += #"<c r="\#(letters(column))\#(index + 1)"\#(content(of: cell, formats: &formats))</c>"#
            }
            rows += "</row>"
        }
        let columns = widths.enumerated().map {
            #"<col min="\#($0 + 1)" max="\#($0 + 1)" width="\#($1)" customWidth="1"/>"#
        }
        let layout = columns.isEmpty ? "" : "<cols>\(columns.joined())</cols>"
        return #"<worksheet xmlns="\#(sheetSpace)">\#(layout)<sheetData>\#(rows)</sheetData></worksheet>"#
    }

    /// The rest of a cell's start tag, and what is in it. Style 1 is text, and those from 2 on are `formats`.
    private static func content(of cell: Cell, formats: inout [String]) -> String {
        if case .number(let value) = cell.kind { return "><v>\(value)</v>" }
        if case .unknown = cell.kind, let figure = Figure(cell.text) {
            if !formats.contains(figure.format) { formats.append(figure.format) }
            return #" s="\#(2 + (formats.firstIndex(of: figure.format) ?? 0))"><v>\#(figure.value)</v>"#
        }
        // Text that reads as one of the format's escapes has its own underscore escaped.
        let bytes = Array(cell.text.escapedForXML.utf8)
        let literal = bytes.indices.flatMap { index in
            bytes[index] == 0x5F && OfficeOpenXML.escape(at: bytes[index...]) != nil
                ? Array("_x005F_".utf8) : [bytes[index]]
        }
        return
            #" s="1" t="inlineStr"><is><t xml:space="preserve">\#(String(decoding: literal, as: UTF8.self))</t></is>"#
    }

    private static func styles(_ formats: [String]) -> String {
        // The ids below 164 are built in.
        let codes = formats.enumerated().map { #"<numFmt numFmtId="\#(164 + $0)" formatCode="\#($1.escapedForXML)"/>"# }
        let plain = #"fontId="0" fillId="0" borderId="0""#
        let styles = formats.indices.map { #"<xf numFmtId="\#(164 + $0)" \#(plain) xfId="0" applyNumberFormat="1"/>"# }
        return """
            <styleSheet xmlns="\(sheetSpace)">\(codes.isEmpty ? "" : "<numFmts>\(codes.joined())</numFmts>")\
            <fonts><font><sz val="11"/><name val="Calibri"/></font></fonts>\
            <fills><fill><patternFill patternType="none"/></fill><fill><patternFill patternType="gray125"/></fill></fills>\
            <borders><border/></borders><cellStyleXfs><xf numFmtId="0" \(plain)/></cellStyleXfs>\
            <cellXfs><xf numFmtId="0" \(plain) xfId="0"/><xf numFmtId="0" \(plain) xfId="0" quotePrefix="1"/>\
            \(styles.joined())</cellXfs><cellStyles><cellStyle name="Normal" xfId="0" builtinId="0"/></cellStyles>\
            </styleSheet>
            """
    }

    /// At most 31 characters, none that a reference uses, and unlike the others in any case.
    private static func sheetName(_ wanted: String, avoiding taken: inout Set<String>) -> String {
        var stem = String(wanted.prefix(31).map { "[]:*?/\\'".contains($0) || $0 < " " ? " " : $0 })
        while stem.utf16.count > 31 { stem.removeLast() }
        var (name, number) = (stem.allSatisfy(\.isWhitespace) ? "Sheet" : stem, taken.count)
        while !taken.insert(name.lowercased()).inserted {
            number += 1
            name = "Sheet \(number)"
        }
        return name
    }

    private static func letters(_ column: Int) -> String {
        (column < 26 ? "" : letters(column / 26 - 1)) + String(Unicode.Scalar(UInt8(0x41 + column % 26)))
    }
}
