import CofferMessages

/// A page for each sheet. A formula gives the value that was saved with it, and is never worked out.
extension OfficeOpenXML {
    func readWorkbook(_ main: String, related: [Relationship]) throws {
        func part(_ kind: Substring) -> String? { related.first { $0.kind == kind && container.has($0.path) }?.path }
        let strings = try part("sharedStrings").map(sharedStrings) ?? []
        let formats = try SheetFormats(styles: part("styles"), workbook: main, in: container)
        for (number, sheet) in try list("sheet", in: main, related: related).enumerated() {
            try builder.beginPage(number, named: sheet.name)
            try readSheet(sheet.path, strings: strings, formats: formats)
            try readCompanions(of: sheet.path)
        }
    }

    private func sharedStrings(in part: String) throws -> [String] {
        var (strings, text, isInText) = ([String](), [UInt8](), false)
        try XMLReader.read(part, in: container, skipping: ["rPh"]) { event in
            switch event {
            case .open("t", _): isInText = true
            case .close("t"): isInText = false
            case .text(let bytes): if isInText { text += bytes }
            case .close("si"):
                guard strings.count < ReadingLimits.cells else { throw WorkerFault.tooManyCells }
                strings.append(Self.unescaped(text))
                text = []
            default: break
            }
        }
        return strings
    }

    private func readSheet(_ part: String, strings: [String], formats: SheetFormats) throws {
        var (text, isInText, type, style, lastRow) = ([UInt8](), false, "n", 0, 0)
        try XMLReader.read(part, in: container, skipping: ["rPh", "extLst"]) { [builder] event in
            switch event {
            case .text(let bytes): if isInText { text += bytes }
            case .open("v", _), .open("t", _): isInText = true
            case .close("v"), .close("t"): isInText = false
            case .open("c", let attributes):
                (text, type, style) = ([], attributes["t"] ?? "n", attributes["s"].flatMap { Int($0) } ?? 0)
                let letters = (attributes["r"] ?? "").utf8.prefix(3).prefix { (0x41...0x5A).contains($0) }
                builder.skipCells(letters.reduce(0) { $0 * 26 + Int($1) - 0x40 } - 1 - builder.column)
            case .close("c"):
                var cell = Cell(text: Self.unescaped(text), kind: .text)
                switch type {
                case "s": cell.text = Int(cell.text).flatMap { strings.indices.contains($0) ? strings[$0] : nil } ?? ""
                case "b" where !text.isEmpty: cell.text = cell.text == "0" ? "FALSE" : "TRUE"
                case "n": cell = Double(cell.text).map { formats.cell($0, style: style) } ?? cell
                default: break
                }
                try builder.add(cell.text)
                try builder.endCell(cell.kind)
            case .open("row", let attributes):
                let number = attributes["r"] == nil ? lastRow + 1 : attributes.count("r")
                if number > lastRow + 1 { builder.endTable() }
                lastRow = number
            case .close("row"): try builder.endRow()
            case .open("headerFooter", _): (text, isInText) = ([], true)
            case .close("headerFooter"): isInText = false
            case .close(let name) where name.hasSuffix("Header") || name.hasSuffix("Footer"):
                try builder.add(Self.withoutCodes(String(decoding: text, as: UTF8.self)))
                try builder.endParagraph()
                text = []
            default: break
            }
        }
    }

    /// `_x000D_` stands for a character that XML cannot hold.
    private static func unescaped(_ bytes: [UInt8]) -> String {
        guard bytes.contains(UInt8(ascii: "_")) else { return String(decoding: bytes, as: UTF8.self) }
        var (rest, plain) = (bytes[...], [UInt8]())
        while let byte = rest.first {
            if let scalar = escape(at: rest) {
                if scalar != "\r" { plain += String(scalar).utf8 }
                rest = rest.dropFirst(7)
            } else {
                plain.append(byte)
                rest = rest.dropFirst()
            }
        }
        return String(decoding: plain, as: UTF8.self)
    }

    /// The character whose escape the bytes begin with.
    static func escape(at bytes: ArraySlice<UInt8>) -> Unicode.Scalar? {
        guard bytes.starts(with: "_x".utf8), bytes.dropFirst(6).first == UInt8(ascii: "_") else { return nil }
        return UInt16(String(decoding: bytes.dropFirst(2).prefix(4), as: UTF8.self), radix: 16).flatMap { .init($0) }
    }

    /// In a header, `&` leads a font in quotes, a size, a colour, or a letter such as P for the page's number.
    private static func withoutCodes(_ header: String) -> String {
        var (rest, plain) = (header[...], "")
        while let character = rest.popFirst() {
            guard character == "&", let code = rest.popFirst(), code != "&" else {
                plain.append(character)
                continue
            }
            switch code {
            case "\"": rest = rest.drop { $0 != "\"" }.dropFirst()
            case "0"..."9": rest = rest.drop(while: \.isNumber)
            case "K": rest = rest.dropFirst(6)
            case "L", "C", "R": plain.append(" ")
            default: break
            }
        }
        return plain
    }
}
