import CofferTestSupport
import Foundation
import Testing

@testable import CofferKit

struct ExportTests {
    func filledVault() throws -> Fixture {
        let vault = try Fixture()
        try vault.space.defineField("amount", as: .money)
        try vault.space.set("ocr.languages", to: "eng+deu")
        let letter = try vault.add("letter.txt", text: "boiler from zanzibar") {
            ($0.title, $0.folder, $0.type, $0.correspondent) = ("A \"letter\" \\ {1}", "Home/Bills", "letter", "Acme")
            ($0.date, $0.isFavourite, $0.addedTags, $0.fields) = (
                CalendarDate("2024-07-31"), true, ["a", "ü"], ["amount": "5 EUR"]
            )
        }
        _ = try vault.space.duplicate(letter.id)
        try vault.add("manifest.json", noise(9))
        try vault.add("Home", [])
        try vault.space.trash([vault.add("old.bin", noise(70_000)).id])
        try vault.space.change {
            try $0.set([Assignment(.type, "one"), Assignment(.type, "two")], on: .item(letter.id))
        }
        return vault
    }

    @Test func importRestoresEverythingThatExportWrote() throws {
        let source = try filledVault()
        let out = source.scratch["out"]
        #expect(try source.space.export(to: out).skipped.isEmpty)
        let names = [
            ".trash/old.bin", "Home (2)", "Home/Bills/letter (2).txt", "Home/Bills/letter.txt", "_manifest.json",
            "manifest.json",
        ]
        #expect(files(below: out) == names)
        #expect(try contents(of: out + "/Home/Bills/letter.txt") == Array("boiler from zanzibar".utf8))

        try withVault { target in
            #expect(try target.space.importExport(at: out).added.count == 5)
            for (new, old) in zip(try target.space.visible(), try source.space.visible()) {
                #expect(new.conflicts.mapValues(Set.init) == old.conflicts.mapValues(Set.init))
                #expect(
                    new == old
                        || !old.conflicts.isEmpty
                            && (new.title, new.fields, new.added) == (old.title, old.fields, old.added)
                )
                #expect(try target.space.original(of: new.id) == source.space.original(of: old.id))
            }
            #expect(try target.titles("zanzibar").count == 2 && target.space.settings() == source.space.settings())
            #expect(try target.space.fieldTypes() == ["amount": .money])
            #expect(try target.space.importExport(at: out).duplicates.count == 5)
        }
    }

    @Test func theLatestOfSeveralExportsIntoOneFolderWins() throws {
        let vault = try Fixture()
        let name = String(repeating: "n", count: 251) + ".bin"
        let id = try vault.add(name, noise(9)).id
        for title in ["one", "two", "one"] {
            try vault.edit(id) { $0.title = title }
            #expect(try vault.space.export(to: vault.scratch["out"]).exported.map(\.file) == [name])
        }
        try withVault { other in
            let report = try other.space.importExport(at: vault.scratch["out"])
            #expect(report.added.map(\.title) == ["one"])
        }
    }

    @Test func aPurgedItemComesBackFromAnExportOnce() throws {
        try withVault { vault in
            let id = try vault.add("a.bin", noise(9)).id
            _ = try vault.space.export(to: vault.scratch["out"])
            try vault.space.purge([id])
            #expect(
                try (0..<2).map { _ in try vault.space.importExport(at: vault.scratch["out"]).added.count } == [1, 0])
        }
    }

    @Test func exportReplacesNothingFollowsNoLinkAndCarriesOn() throws {
        try withVault { vault in
            try vault.add("a.bin", noise(9))
            let id = try vault.add("b.bin", noise(8)) { $0.folder = "link" }.id
            let hostile = try vault.add("c.bin", noise(7)).id
            try vault.space.change {
                try $0.set([Assignment(.name, "../../c"), Assignment(.folder, "../..")], on: .item(hostile))
            }
            for name in ["out/a.bin", "out/manifest.json", "elsewhere/x"] {
                try vault.scratch.write(name, "the user's own")
            }
            symlink(vault.scratch["elsewhere"], vault.scratch["out/link"])

            for _ in 0..<2 { #expect(try vault.space.export(to: vault.scratch["out"]).manifest == "manifest (2).json") }
            let names = [
                "_../_../.._.._c", "a (2).bin", "a.bin", "link (2)/b.bin", "manifest (2).json", "manifest.json",
            ]
            #expect(files(below: vault.scratch["out"]) == names && files(below: vault.scratch["elsewhere"]) == ["x"])
            #expect(try contents(of: vault.scratch["out/a.bin"]) == Array("the user's own".utf8))
            try withVault { other in
                let report = try other.space.importExport(at: vault.scratch["out"])
                #expect(report.added.contains { $0.id == id })
            }
            expectError(.invalid, "inside the vault") { try vault.space.export(to: vault.folder + "/new/out") }
        }
    }

    @Test func noPathInAManifestLeadsOutsideItsFolder() throws {
        try withVault { vault in
            let secret = try vault.scratch.write("secret", "outside")
            try vault.scratch.write("out/good", "inside")
            symlink(secret, vault.scratch["out/link"])
            symlink(vault.scratch.path, vault.scratch["out/up"])
            mkfifo(vault.scratch["out/pipe"], 0o600)
            let lines =
                ["../secret", secret, "link", "up/secret", "pipe", "absent", "good"].map { #"{"file":"\#($0)"}"# }
                + [#"{"file":"good","date":"soon"}"#, #"{"file":7}"#]
            try vault.scratch.write(
                "out/manifest.json", #"{"format":"coffer-export","items":[\#(lines.joined(separator: ","))]}"#)
            let report = try vault.space.importExport(at: vault.scratch["out"])
            #expect(report.added.map(\.name) == ["good"] && report.skipped.count == 8)
        }
    }

    @Test func aManifestThatAnEditorSavedAgainReadsAlikeAndABrokenOneChangesNothing() throws {
        let source = try filledVault()
        _ = try source.space.export(to: source.scratch["out"])
        let clean = try contents(of: source.scratch["out/manifest.json"])
        let pretty = try JSONSerialization.data(
            withJSONObject: JSONSerialization.jsonObject(with: Data(clean)), options: .prettyPrinted)
        let windows = "\u{feff}" + String(decoding: pretty, as: UTF8.self).replacingOccurrences(of: "\n", with: "\r\n")
        for form in [Array(windows.utf8), windows.utf16.flatMap { [UInt8($0 & 255), UInt8($0 >> 8)] }] {
            try source.scratch.write("out/manifest.json", form)
            try withVault { target in
                _ = try target.space.importExport(at: source.scratch["out"], reads: false)
                #expect(try target.space.visible().map(\.title) == source.space.visible().map(\.title))
            }
        }
        try withVault { vault in
            try source.scratch.write("out/manifest.json", clean.dropLast(40))
            expectError(.failed, "cut short") { try vault.space.importExport(at: source.scratch["out"]) }
            try source.scratch.write("out/manifest.json", #"{"format":"coffer-export","version":2}"#)
            expectError(.newerFormat) { try vault.space.importExport(at: source.scratch["out"]) }
            #expect(try vault.space.visible().isEmpty)
        }
    }
}
