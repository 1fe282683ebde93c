import CofferTestSupport
import Foundation
import Testing

/// PDFs that keep words wherever the format lets them.
enum PDFFixtures {
    /// Three small pages that share one resource dictionary. All that belongs to page 2 says "Zebra", and so do the
    /// metadata, an attachment and an object that is no longer used. Page 2 shows it at 20,35 and in a form field.
    static let hoard: [UInt8] = {
        let page = "/Type /Page /Parent 2 0 R"
        let field = "/Type /Annot /Subtype /Widget /F 4 /Parent 12 0 R /Rect [20 20 200 45]"
        return file(
            [
                """
                << /Type /Catalog /Pages 2 0 R /Outlines 15 0 R /StructTreeRoot 18 0 R /Metadata 20 0 R
                /AcroForm << /Fields [12 0 R] /NeedAppearances true /DA (/F 14 Tf 0 g) /DR << /Font << /F 9 0 R >> >> >>
                /Names << /Dests << /Names [(Zebra) [4 0 R /Fit] (end) [5 0 R /Fit]] >>
                /EmbeddedFiles << /Names [(Zebra.txt) << /Type /Filespec /F (Zebra.txt) /EF << /F 21 0 R >> >>] >> >> >>
                """,
                """
                << /Type /Pages /Kids [3 0 R 4 0 R 5 0 R] /Count 3 /MediaBox [0 0 300 200]
                /Resources << /Font << /F 9 0 R >> /XObject << /One 10 0 R /Two 11 0 R >> >> >>
                """,
                """
                << \(page) /Contents 6 0 R /Annots [13 0 R << /Subtype /Link /Rect [0 0 9 9] /Dest (Zebra) >>
                << /Subtype /Link /Rect [9 0 19 9] /A << /S /GoTo /D (end) >> >>] >>
                """,
                """
                << \(page) /Contents 7 0 R /StructParents 0
                /Annots [14 0 R << /Subtype /Text /Rect [270 170 290 190] /Contents (ask Zebra) >>] >>
                """,
                "<< \(page) /Contents 8 0 R >>",
                stream("/One Do"), stream("/Two Do " + text("Harbour dues are payable", at: 100)),
                stream(text("Lantern festival", at: 150)),
                "<< /Type /Font /Subtype /Type1 /BaseFont /Helvetica >>",
                stream(text("Apricot orchard", at: 150), form), stream(text("Zebra crossing", at: 150), form),
                "<< /T (person) /FT /Tx /Kids [13 0 R 14 0 R] >>",
                "<< \(field) /P 3 0 R /T (first) /V (Walnut) >>", "<< \(field) /P 4 0 R /T (second) /V (Zebra) >>",
                "<< /First 16 0 R /Last 17 0 R >>",
                "<< /Title (About Zebra) /Parent 15 0 R /Next 17 0 R /Dest [4 0 R /Fit] >>",
                "<< /Title (Finale) /Parent 15 0 R /Prev 16 0 R /Dest (end) >>",
                "<< /Type /StructTreeRoot /K 19 0 R >>",
                "<< /Type /StructElem /S /P /P 18 0 R /Pg 4 0 R /Alt (Zebra) >>",
                stream("<x:xmpmeta xmlns:x='adobe:ns:meta/'>Zebra</x:xmpmeta>", "/Type /Metadata /Subtype /XML"),
                stream("Zebra"), "<< /Title (Zebra) >>", stream("An earlier Zebra"),
            ], trailer: "/Info 22 0 R")
    }()

    /// One page for each content stream, with Helvetica as `/F`.
    static func pages(_ contents: [String], entries: String = "") -> [UInt8] {
        let kids = contents.indices.map { "\(3 + $0 * 2) 0 R" }.joined(separator: " ")
        let tree = """
            << /Type /Pages /Kids [\(kids)] /Count \(contents.count) /MediaBox [0 0 300 200]
            /Resources << /Font << /F << /Type /Font /Subtype /Type1 /BaseFont /Helvetica >> >> >> >>
            """
        return file(
            ["<< /Type /Catalog /Pages 2 0 R >>", tree]
                + contents.enumerated().flatMap {
                    ["<< /Type /Page /Parent 2 0 R /Contents \(4 + $0 * 2) 0 R \(entries) >>", stream($1)]
                })
    }

    /// A line 20 points from the left edge, with its baseline `height` above the lower one.
    static func text(_ words: String, at height: Int) -> String { "BT /F 18 Tf 20 \(height) Td (\(words)) Tj ET\n" }

    private static let form = "/Type /XObject /Subtype /Form /BBox [0 0 300 200]"

    private static func stream(_ content: String, _ entries: String = "") -> String {
        "<< \(entries) /Length \(content.utf8.count) >>\nstream\n\(content)\nendstream"
    }

    private static func file(_ objects: [String], trailer: String = "") -> [UInt8] {
        var (body, table) = ("%PDF-1.7\n", "xref\n0 \(objects.count + 1)\n0000000000 65535 f \n")
        for (index, object) in objects.enumerated() {
            table += String(format: "%010d 00000 n \n", body.utf8.count)
            body += "\(index + 1) 0 obj\n\(object)\nendobj\n"
        }
        let end =
            "trailer\n<< /Root 1 0 R /Size \(objects.count + 1) \(trailer) >>\nstartxref\n\(body.utf8.count)\n%%EOF\n"
        return Array((body + table + end).utf8)
    }
}

extension Shell {
    /// Runs a `coffer pdf` command, and puts the new item's file at `out.pdf` once qpdf has found it sound.
    @discardableResult
    func makePDF(_ arguments: String, saying words: String = "") throws -> [String: Any] {
        let item = try run("coffer pdf \(arguments) --json", saying: words).object
        try run("coffer cat \(item["id"] ?? "") > out.pdf && qpdf --check out.pdf")
        return item
    }

    /// The words on each page, by pdftotext.
    func pageTexts(of file: String = "out.pdf") throws -> [String] {
        try run("pdftotext \(file) -").text.split(separator: "\u{C}", omittingEmptySubsequences: false).dropLast()
            .map { $0.split(whereSeparator: \.isWhitespace).joined(separator: " ") }
    }

    /// All that pdftotext, qpdf, and Tesseract on its images get out of `out.pdf`, in lower case.
    func everythingExtracted() throws -> String {
        try run(
            """
            pdftotext out.pdf - && qpdf --json out.pdf && qpdf --qdf --preserve-unreferenced out.pdf - | strings &&
            rm -f image-* && pdfimages out.pdf image &&
            for image in $(ls | grep ^image-); do OMP_THREAD_LIMIT=1 tesseract $image - || exit; done
            """
        ).text.lowercased()
    }

    /// The left, top, right and bottom of a word, by pdftotext.
    func box(of word: String, in file: String) throws -> [Double] {
        let line = try run("pdftotext -cropbox -bbox \(file) - | grep '>\(word)<'").text
        return line.split(separator: "\"").compactMap { Double($0) }
    }

    /// The darkest and the lightest level in a part of a page of `out.pdf`.
    func levels(page: Int = 1, x: Int, y: Int, width: Int, height: Int) throws -> [UInt8?] {
        let pixels = try run(
            "pdftoppm -cropbox -gray -r 72 -f \(page) -l \(page) -x \(x) -y \(y) -W \(width) -H \(height) out.pdf"
        ).bytes.suffix(width * height)
        return [pixels.min(), pixels.max()]
    }
}
