import CofferTestSupport
import Foundation
import Testing

struct ConvertTests {
    /// A page with a paragraph of two lines and a table without rules, and a second page.
    private static var statement: String {
        let rows = [
            ["Date", "Payee", "Amount"], ["March", "Garden centre", "45.90"], ["April", "Book shop", "1,250.00"],
        ]
        let words =
            [(50, 260, "Here is the list of all that you have paid during the"), (50, 244, "spring of this year.")]
            + rows.enumerated().flatMap { row, cells in zip([50, 150, 290], cells).map { ($0, 200 - row * 22, $1) } }
        let streams = [words, [(50, 260, "Overleaf")]].map {
            $0.map { "BT /F 13 Tf \($0) \($1) Td (\($2)) Tj ET\n" }.joined()
        }
        let page = "/Type/Page/Parent 2 0 R/MediaBox[0 0 400 300]/Resources<</Font<</F 3 0 R>>>>"
        let objects =
            ["<</Type/Catalog/Pages 2 0 R>>", "<</Type/Pages/Kids[4 0 R 5 0 R]/Count 2>>"]
            + [
                "<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>", "<<\(page)/Contents 6 0 R>>",
                "<<\(page)/Contents 7 0 R>>",
            ]
            + streams.map { "<</Length \($0.utf8.count)>>stream\n\($0)endstream" }
        return "%PDF-1.4\n" + objects.enumerated().map { "\($0 + 1) 0 obj\n\($1)\nendobj\n" }.joined()
            + "trailer\n<</Root 1 0 R/Size 8>>\n%%EOF\n"
    }

    /// Each text with the number that it must become, or nil if it must stay text.
    private static let figures: [(String, String?)] = [
        ("42", "42"), ("-3.50", "-3.5"), ("12,5", "12.5"), ("1.234,56", "1234.56"), ("1,234,567", "1234567"),
        ("0.125", "0.125"), ("$1,000.10", "1000.1"), ("9,90 €", "9.9"), ("1,234", nil), ("1.234", nil), ("007", nil),
        ("+4930123", nil), ("4111111111111111", nil), ("10.100.200.250", nil), ("1.2.2024", nil), ("1e5", nil),
        ("=1+2", nil), ("@SUM(A1)", nil), ("-2+3", nil), ("_x0041_", nil), ("a<b>&c", nil),
    ]

    /// The rows of a flat OpenDocument file. A number is its value after "#".
    private func rows(in path: String) throws -> [[String]] {
        let xml = String(decoding: try contents(of: path), as: UTF8.self)
        #expect(!xml.contains("table:formula="))
        return xml.components(separatedBy: "<table:table-row").dropFirst().map { row in
            row.components(separatedBy: "</table:table-row>")[0].components(separatedBy: "<table:table-cell")
                .dropFirst().map { cell in
                    if let value = cell.components(separatedBy: "office:value=\"").dropFirst().first {
                        return "#" + value.prefix { $0 != "\"" }
                    }
                    return [("(?s)<.*?>", ""), ("&lt;", "<"), ("&gt;", ">"), ("&amp;", "&")].reduce("<" + cell) {
                        $0.replacingOccurrences(of: $1.0, with: $1.1, options: .regularExpression)
                    }.trimmingCharacters(in: .whitespacesAndNewlines)
                }.filter { !$0.isEmpty }
        }.filter { !$0.isEmpty }
    }

    @Test func libreOfficeOpensWhatIsMade() throws {
        let shell = try Shell()
        try shell.scratch.write("typed.pdf", Self.statement)
        try shell.scratch.write("note", "Figures\n\n" + Self.figures.map { "| is | \($0.0) |\n" }.joined())
        try shell.scratch.write("list.csv", "Name,Sum\n\"Wren, \"\"Al\"\"\",7\n")
        try shell.run(
            """
            set -e
            pdftoppm -r 200 -gray -png -singlefile typed.pdf scan
            coffer add typed.pdf scan.png list.csv --no-read
            coffer note new figures < note
            for to in docx xlsx pptx; do coffer convert typed.pdf --to $to --out typed.$to; done
            for item in scan figures list; do coffer convert $item --to xlsx --out $item.xlsx; done
            coffer add typed.pptx figures.xlsx --no-read
            coffer convert typed.pptx --to xlsx --out slides.xlsx
            coffer convert figures.xlsx --to xlsx --out again.xlsx
            """)
        let sheets = ["typed", "scan", "slides", "figures", "again", "list"].map { ("\($0).xlsx", ["\($0).fods"]) }
        try shell.libreOffice(
            Dictionary(
                uniqueKeysWithValues: sheets + [
                    ("typed.docx", ["typed.fodt", "docx.pdf"]), ("typed.pptx", ["typed.fodp"]),
                ]))

        let sentence = "Here is the list of all that you have paid during the spring of this year."
        let table = [
            ["Date", "Payee", "Amount"], ["March", "Garden centre", "#45.9"], ["April", "Book shop", "#1250"],
        ]
        for name in ["typed", "slides"] {
            #expect(try rows(in: shell.scratch["\(name).fods"]) == [[sentence]] + table + [["Overleaf"]])
        }
        #expect(try rows(in: shell.scratch["scan.fods"]) == [[sentence]] + table)
        for name in ["figures", "again"] {
            let expected = Self.figures.map { text, value in ["is", value.map { "#" + $0 } ?? text] }
            #expect(try rows(in: shell.scratch["\(name).fods"]) == [["Figures"]] + expected)
        }
        #expect(try rows(in: shell.scratch["list.fods"]) == [["Name", "Sum"], ["Wren, &quot;Al&quot;", "#7"]])
        for name in ["typed.fodt", "typed.fodp"] {
            #expect(try rows(in: shell.scratch[name]).last == ["April", "Book shop", "1,250.00"])
            try shell.run("grep -qF '\(sentence)' \(name)")
        }
        #expect(try shell.run("grep -c '<draw:page ' typed.fodp").text == "2\n")
        #expect(try shell.run("pdftotext -f 2 docx.pdf - | tr -d '[:space:]'").text == "Overleaf")
    }

    @Test func theResultIsANewItemAndMistakesAreNamed() throws {
        let shell = try Shell()
        try shell.scratch.write("typed.pdf", Self.statement)
        try shell.scratch.write("noise", (0..<255).map { UInt8($0) })
        try shell.run("coffer add typed.pdf noise --folder Bank")
        let item = try shell.run("coffer convert typed.pdf --to pptx --json").object
        #expect(
            item["name"] as? String == "typed.pptx" && item["folder"] as? String == "Bank" && item["pages"] as? Int == 2
        )
        #expect(try shell.names(found: "Overleaf").sorted() == ["typed.pdf", "typed.pptx"])
        try shell.run("coffer convert typed.pdf --to odt", exits: 2, saying: "--to docx")
        try shell.run("coffer convert noise --to docx", exits: 1, saying: "cannot be converted")
        try shell.run("coffer convert typed.pdf --to docx --out vault/plain.docx", exits: 2, saying: "inside the vault")
        try shell.run("! coffer convert typed.pdf --to docx --out noise && coffer cat noise | cmp - noise")
    }

    @Test func aLockedPDFGivesTheTextThatWasReadFromIt() throws {
        let shell = try Shell()
        try shell.scratch.write("typed.pdf", Self.statement)
        try shell.run("qpdf --warning-exit-0 --encrypt open owner 256 -- typed.pdf locked.pdf && coffer add locked.pdf")
        try shell.run("coffer convert locked.pdf --to docx", exits: 1, saying: "needs a password")
        try shell.run("echo open | coffer read --password-file -")
        try shell.run("coffer convert locked.pdf --to docx", saying: "Only the stored text")
        #expect(try shell.pages(of: "locked.docx").last == "Overleaf")
    }
}
