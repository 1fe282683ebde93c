import CofferTestSupport
import Testing

@testable import CofferKit

struct SearchTests {
    @Test func wordsPhrasesAndFiltersFindTheRightItems() throws {
        try withVault { vault in
            try vault.add(
                "boiler.txt", text: "Gas boiler warranty from zanzibar. Invoice INV-2024/07 for O’Brien, a@b.c"
            ) {
                ($0.addedTags, $0.folder, $0.type, $0.date) = (
                    ["Home Office"], "House/Heizöl", "Invoice", CalendarDate("2024-07-31")
                )
            }
            try vault.add(
                "oil.txt", text: "The warranty of the oil boiler: Crème BRÛLÉE, Straße, Łódź, ﬁle, guar-\nantee"
            ) {
                ($0.folder, $0.date, $0.correspondent, $0.isFavourite) = (
                    "Housework", CalendarDate("2023-12-31"), "Acme Ltd", true
                )
            }
            try vault.add("east.txt", text: "東京都の電気料金について。中华人民共和国护照。대한민국 여권을 발급. ガス ｶｰﾄﾞ")
            let expected: [String: [String]] = [
                "boiler warranty": ["boiler", "oil"], "\"boiler warranty\"": ["boiler"], "“oil boiler”": ["oil"],
                "warr": [],
                "warr*": ["boiler", "oil"], "\"gas boi\"*": ["boiler"], "boiler -oil": ["boiler"],
                "-\"gas boiler\"": ["east", "oil"],
                "o'brien": ["boiler"], "INV-2024/07": ["boiler"], "INV-2024/08": [], "a@b.c": ["boiler"],
                "guarantee": ["oil"],
                "creme brulee": ["oil"], "CRE\u{300}ME": ["oil"], "strasse lodz file": ["oil"],
                "電気": ["east"], "京都": ["east"], "気電": [], "护照": ["east"], "여권": ["east"], "ガス": ["east"], "カス": [],
                "カード": ["east"],
                "tag:\"home office\"": ["boiler"], "tag:home": [], "-tag:\"Home Office\" boiler": ["oil"],
                "type:invoice": ["boiler"],
                "-type:invoice": ["east", "oil"], "kind:document gas": ["boiler"], "kind:photo": [],
                "folder:house": ["boiler"],
                "folder:house/heizol/": ["boiler"], "year:2024": ["boiler"], "after:2023": ["boiler"],
                "after:2024-07-31": [],
                "after:2023-12-30 before:2024-07": ["oil"], "before:2024-07-31": ["oil"], "correspondent:acme": ["oil"],
                "is:favourite": ["oil"], "acme": ["oil"], "": [], "!!! *": [],
            ]
            for (query, titles) in expected { #expect(try vault.titles(query).sorted() == titles, "\(query)") }
        }
    }

    @Test func noQueryIsAnError() throws {
        try withVault { vault in
            try vault.add("a.txt", text: "near and or not 5\" nail")
            var random = SeededGenerator(seed: 3)
            let parts = [
                "\"", "'", "*", "-", " ", ":", "(", ")", "^", "{", "\\", "%", "\0", "NEAR", "AND", "tag:", "year:",
                "after:", "é", "\u{301}", "東", "9",
            ]
            for _ in 0..<400 {
                let query = (0...random.number(below: 7)).map { _ in random.pick(parts) }.joined()
                #expect(try vault.space.search(query).total <= 1, "\(query)")
            }
            #expect(try vault.titles("NEAR(AND OR) NOT 5\"") == ["a"])
        }
    }

    @Test func aTitleOutranksTextAndFrequentOutranksRare() throws {
        try withVault { vault in
            let filler = String(repeating: "lorem ipsum ", count: 30)
            try vault.add("rare.txt", text: "lease \(filler)")
            try vault.add("lease.txt", text: filler)
            try vault.add("frequent.txt", text: "lease lease lease \(filler)")
            #expect(try vault.titles("lease") == ["lease", "frequent", "rare"])
            #expect(
                try vault.space.search("lease", limit: 1).hits.count == 1
                    && vault.space.search("lease", limit: 1).total == 3)
        }
    }

    @Test func amongEqualsTheLatestComesFirstWhateverTheLimit() throws {
        let machine = TestMachine()
        let vault = try Fixture(machine.surroundings)
        for name in "bdface" {
            machine.wait(minutes: 1)
            try vault.add("\(name).txt", text: "boiler \(name == "d" ? "boiler" : "\(name)\(name)")")
        }
        for query in ["boiler", "boiler kind:document"] {
            for limit in 1...7 {
                let titles = try vault.space.search(query, limit: limit).hits.map(\.item.title)
                #expect(titles.joined() == "decafb".prefix(limit), "\(query), \(limit)")
            }
        }
    }

    @Test func theSnippetIsTheLineWithMostOfTheQuery() {
        let filler = String(repeating: "lörem ", count: 60)
        let text = "a boiler\u{c}nothing\u{c}\(filler)the Boiler’s\n  warranty ends \(filler)"
        let summary = Matches(of: Query("boiler warr*").phrases, in: Array(text.utf8)).summary()
        #expect(summary.page == 3 && summary.pages == [1, 3])
        #expect(summary.snippet.parts.filter(\.isMatch).map(\.text) == ["Boiler", "warranty"])
        #expect(summary.snippet.text.hasPrefix("…lörem") && summary.snippet.text.hasSuffix("lörem…"))
        #expect(summary.snippet.text.contains("the Boiler’s warranty ends"))
    }

    @Test func aLongTextIsSearchedToItsEndAndPurgedWhole() throws {
        try withVault { vault in
            let filler = String(repeating: "lörem ipsum dolor\n", count: 35_000)
            let id = try vault.add("long.txt", text: "boiler \(filler) zanzibar middle \(filler) gas warranty").id
            try vault.edit(id) { $0.addedTags = ["t"] }
            for query in ["boiler warranty", "\"gas warr\"* tag:t", "long middle"] {
                #expect(try vault.titles(query) == ["long"])
            }
            for query in ["boiler -warranty", "warranty absent", "warranty tag:other"] {
                #expect(try vault.titles(query) == [])
            }
            #expect(try vault.space.search("warranty").hits.first?.snippet.text.hasSuffix("dolor gas warranty") == true)
            try vault.space.purge([id])
            let pages = try SealedPages(SealedPages.Files(for: vault.space.keys, in: vault.vault))
            var page = [UInt8](repeating: 0, count: SealedPages.pageSize)
            for number in 0..<pages.pageCount where (try? pages.read(page: number, into: &page)) != nil {
                #expect(!page.holds("anzibar".utf8))
            }
        }
    }

    @Test func searchFollowsEditsAndTheTrash() throws {
        try withVault { vault in
            let id = try vault.add("a.txt", text: "boiler") { $0.title = "first" }.id
            try vault.edit(id) { $0.title = "second" }
            #expect(try vault.titles("first") == [] && vault.titles("second boiler") == ["second"])
            try vault.space.trash([id])
            #expect(try vault.titles("boiler") == [] && vault.space.search("boiler", inTrash: true).total == 1)
        }
    }
}
