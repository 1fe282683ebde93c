import CofferKit
import CofferReader

extension ShareSheet {
    /// One A4 page, whose content also fits US Letter. It has only text in the standard fonts and rectangles, so it is
    /// written here and needs no library.
    func pdf(with code: BarcodeImage) -> [UInt8] {
        let words = numberedWords
        let half = (words.count + 1) / 2
        let page = [
            Self.show([title], font: "Bold 22", x: 60, y: 750, leading: 0),
            Self.show(introduction, font: "Plain 12", x: 60, y: 720, leading: 17),
            Self.show(Array(words[..<half]), font: "Fixed 14", x: 60, y: 628, leading: 23),
            Self.show(Array(words[half...]), font: "Fixed 14", x: 185, y: 628, leading: 23),
            Self.draw(code, x: 310, top: 645),
            Self.show(instructions, font: "Plain 12", x: 60, y: 360, leading: 17),
        ].joined(separator: "\n")
        let fonts = [("Plain", "Helvetica"), ("Bold", "Helvetica-Bold"), ("Fixed", "Courier-Bold")].map {
            "/\($0) << /Type /Font /Subtype /Type1 /BaseFont /\($1) /Encoding /WinAnsiEncoding >>"
        }
        return Self.file(objects: [
            "<< /Type /Catalog /Pages 2 0 R >>",
            "<< /Type /Pages /Kids [3 0 R] /Count 1 >>",
            "<< /Type /Page /Parent 2 0 R /MediaBox [0 0 595 842] /Contents 4 0 R /Resources << /Font 5 0 R >> >>",
            "<< /Length \(page.utf8.count) >>\nstream\n\(page)\nendstream",
            "<< \(fonts.joined(separator: "\n")) >>",
        ])
    }

    /// - Parameter lines: ASCII, with no brackets or backslashes.
    private static func show(_ lines: [String], font: String, x: Int, y: Int, leading: Int) -> String {
        "BT /\(font) Tf \(leading) TL \(x) \(y) Td\n\(lines.map { "(\($0)) Tj T*\n" }.joined())ET"
    }

    /// One path, since separate fills would show seams between the modules.
    private static func draw(_ code: BarcodeImage, x: Int, top: Int) -> String {
        let squares = code.modules.enumerated().flatMap { row, modules in
            modules.indices.filter { modules[$0] }.map { "\($0) \(row) 1 1 re\n" }
        }
        return "q 4 0 0 -4 \(x) \(top) cm\n\(squares.joined())f Q"
    }

    private static func file(objects: [String]) -> [UInt8] {
        var (file, table) = ("%PDF-1.4\n", "xref\n0 \(objects.count + 1)\n0000000000 65535 f \n")
        for (index, object) in objects.enumerated() {
            table += "\(zeroPadded(file.utf8.count, 10)) 00000 n \n"
            file += "\(index + 1) 0 obj\n\(object)\nendobj\n"
        }
        let trailer = "trailer\n<< /Size \(objects.count + 1) /Root 1 0 R >>\nstartxref\n\(file.utf8.count)\n%%EOF\n"
        return Array((file + table + trailer).utf8)
    }
}
