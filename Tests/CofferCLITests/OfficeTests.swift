import CofferTestSupport
import Foundation
import Testing

struct OfficeTests {
    @Test(.enabled(if: SharedSamples.arePresent, "../shared/samples is absent"))
    func everySampleIsFoundByItsWords() throws {
        let expected = try #require(SharedSamples.json("documents/expected.json") as? [String: [String: Any]])
            .filter { ["doc", "docx", "xlsx", "pptx", "odt"].contains(URL(fileURLWithPath: $0.key).pathExtension) }
        let shell = try Shell()
        let added = try shell.added(
            expected.keys.map { "\(SharedSamples.folder)/documents/\($0)" }.joined(separator: " "))
        #expect(added.count >= 5)
        for (name, sample) in expected {
            #expect(added[name]?["pages"] as? Int == sample["pages"] as? Int, "\(name)")
            #expect(added[name]?["text_problem"] == nil)
            let words = try #require(sample["words"] as? [String])
            let text = try shell.pages(of: name).joined().lowercased()
            #expect(words.filter { !text.contains($0.lowercased()) } == [])
            #expect(try shell.names(found: words.joined(separator: " ")).contains(name))
        }
    }

    @Test func whatLibreOfficeWritesIsReadInEveryFormat() throws {
        let shell = try Shell()
        let letters = ["docx", "odt", "doc", "rtf"].map { "letter.\($0)" }
        let locked = ["docx", "odt", "doc"].map { "locked.\($0)" }
        try shell.libreOffice([
            Shell.officeFixtures + "/letter.fodt": letters + locked,
            Shell.officeFixtures + "/ledger.fods": ["ledger.xlsx", "ledger.ods", "ledger.xls"],
            Shell.officeFixtures + "/talk.fodp": ["talk.pptx", "talk.odp"],
        ])
        try shell.run("mv ledger.xlsx ledger.txt && head -c 3000 letter.docx > cut.docx")
        let added = try shell.added("letter.* locked.* ledger.* talk.* cut.docx")
        for name in letters {
            let pages = try shell.pages(of: name)
            let lines = pages.joined(separator: "\n").components(separatedBy: "\n")
            let wanted = [
                "Grüße aus Łódź, Привет, 日本語 and 🎉 for 5 €", "One unbroken word", "See our terms", "Beside a box",
                "Copper kettle\t007\t1,234.50", "Teapot\t\t=1+2", "Masthead", "Colophon", "Smallprint", "Marginalia",
                "Sidebar",
            ]
            for line in wanted { #expect(lines.count { $0.hasSuffix(line) } == 1, "\(name): \(line) in \(lines)") }
            #expect(!pages.joined().contains("hiddentarget"), "\(name)")
        }
        for name in ["ledger.txt", "ledger.ods"] {
            #expect(
                try shell.pages(of: name).map { $0.components(separatedBy: "\n").prefix(3).joined(separator: "\n") }
                    .first?
                    .hasPrefix("Income\nSalary\t\t\t1200.5\t2024-02-29\t2401\t90210") == true, "\(name)")
            let last = try #require(shell.pages(of: name).dropFirst().first)
            #expect(last.hasPrefix("Costs\nMiete für März\n") && last.contains("Marginalia"), "\(name)")
        }
        for name in ["talk.pptx", "talk.odp"] {
            #expect(try shell.pages(of: name) == ["Welcome\nBreathe", "", "Farewell"])
            #expect(added[name]?["pages"] as? Int == 3)
        }
        let problems = added.compactMapValues { $0["text_problem"] as? String }
        #expect(Set(problems.filter { $1.contains("encrypted") }.keys) == Set(locked))
        #expect(problems["ledger.xls"]?.contains("not one of the office formats") == true)
        #expect(problems["cut.docx"]?.contains("damaged") == true)
        #expect(problems.count == 5)
    }

    @Test func richTextFollowsItsCodePages() throws {
        let shell = try Shell()
        try shell.scratch.write(
            "pages.rtf",
            #"""
            {\rtf1\ansi\ansicpg1251{\fonttbl{\f0 Arial;}{\f1\fcharset128 Mincho;}{\f2\fcharset238 Arial CE;}}
            \'c4\'ee\'ec {\f1 \'93\'fa\'96\'7b} {\f2 \'a3\'f3d\'9f} \uc2\u8364\'88?x {\deleted gone}
            {\pict\bin3 }}}}{\*\unknown hidden}\{end\}\par}
            """#)
        try shell.run("coffer add pages.rtf")
        #expect(try shell.pages(of: "pages.rtf") == ["Дом 日本 Łódź €x {end}"])
    }

    @Test func bombsAreRefusedByALimitAndStillStored() throws {
        let shell = try Shell()
        let secret = try shell.scratch.write("secret", "swordfish")
        func workbook(_ rows: String) -> String {
            "<document><spreadsheet><table>\(rows)</table></spreadsheet></document>"
        }
        let cases = [
            "entity": (#"<!DOCTYPE d [<!ENTITY e SYSTEM "file://\#(secret)">]><p>&e;</p>"#, "declares entities"),
            "laughs": (#"<!DOCTYPE d [<!ENTITY a "ha"><!ENTITY b "&a;&a;&a;">]><p>&b;</p>"#, "declares entities"),
            "deep": (String(repeating: "<p>", count: 1000), "nested more than 256"),
            "large": ("<p>" + String(repeating: " ", count: 40 << 20) + "</p>", "200 times its size"),
            "repeats": (
                workbook(
                    #"<table-row><table-cell number-columns-repeated="\#(Int.max)"/><table-cell><p>x</p></table-cell></table-row>"#
                ),
                "4000000 cells"
            ),
        ]
        for (name, (xml, _)) in cases.merging(
            ["dtd": (#"<!DOCTYPE d SYSTEM "\#(secret)"><p>fine</p>"#, "")], uniquingKeysWith: { $1 })
        {
            try shell.scratch.write("\(name)/mimetype", "application/vnd.oasis.opendocument.text")
            try shell.scratch.write("\(name)/content.xml", Data(xml.utf8))
            try shell.run("cd \(name) && zip -qX ../\(name).odt mimetype content.xml")
        }
        try shell.scratch.write("deep.rtf", #"{\rtf1 "# + String(repeating: "{", count: 1000))
        let added = try shell.added("*.odt deep.rtf")
        for (name, (_, reason)) in cases {
            #expect((added["\(name).odt"]?["text_problem"] as? String)?.contains(reason) == true, "\(name)")
        }
        #expect((added["deep.rtf"]?["text_problem"] as? String)?.contains("nested") == true)
        #expect(try shell.pages(of: "dtd.odt") == ["fine"])
        #expect(try shell.names(found: "swordfish") == [])
        try shell.run("coffer cat large.odt | cmp - large.odt")
    }
}
