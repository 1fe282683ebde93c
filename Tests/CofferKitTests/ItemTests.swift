import CofferStore
import CofferTestSupport
import Foundation
import Synchronization
import Testing

@testable import CofferKit

struct ItemTests {
    @Test func duplicatesAreRecognisedByAllOfTheirBytes() throws {
        try withVault { vault in
            var almost = noise(3 << 20)
            almost[100_000] ^= 1  // Between the fingerprint's samples.
            let files = ["a": noise(3 << 20), "b": noise(3 << 20), "c": almost, "d": noise(9), "e": noise(9)]
            for (name, bytes) in files { try vault.scratch.write("in/\(name)", bytes) }
            let report = try vault.space.add([vault.scratch["in"]])
            #expect(report.added.map(\.title) == ["a", "c", "d"] && report.duplicates.map(\.item.title) == ["a", "d"])
            #expect(
                try vault.space.add([vault.scratch["in"]]).duplicates.map(\.item.title) == ["a", "a", "c", "d", "d"])
            // The trash will be emptied, so what is in it counts for nothing.
            try vault.space.trash([report.added[2].id])
            #expect(try vault.space.add([vault.scratch["in/d"]]).added.count == 1)
        }
    }

    @Test func aFileThatChangesWhileItIsReadIsSkippedAndLeavesNothing() throws {
        try withVault { vault in
            let paths = [try vault.scratch.write("a", noise(9)), try vault.scratch.write("b", noise(5 << 20))]
            let monitor = Monitor { if $0.done > 1000 { truncate(paths[1], 4 << 20) } }
            let report = try vault.space.add(paths, monitor: monitor)
            #expect(
                report.added.map(\.title) == ["a"]
                    && report.skipped.map(\.reason) == ["it changed while it was being read"])
            #expect(try vault.paths(in: "packs").map { try contents(of: $0).count } == [4096])
        }
    }

    @Test func cancellingKeepsWhatWasFinishedAndTheSameCallCarriesOn() throws {
        try withVault { vault in
            let paths = try (0..<4).map { try vault.scratch.write("\($0)", noise(2 << 20, seed: $0)) }
            let done = Mutex(0.0)
            let monitor = Monitor { progress in
                done.withLock { $0 = progress.done }
            } isCancelled: {
                done.withLock { $0 > 5e6 }
            }
            let first = try vault.space.add(paths, monitor: monitor)
            #expect(first.wasCancelled && first.added.count == 2 && first.skipped.map(\.source) == Array(paths[2...]))
            let second = try vault.space.add(paths)
            #expect(second.duplicates.count == 2 && second.added.count == 2)
        }
    }

    @Test func aWorkerThatCrashesCostsOnlyTheReadingWhichCanBeTriedAgain() throws {
        var surroundings = Fixture.surroundings
        surroundings.workerPath = { "/bin/false" }
        let vault = try Fixture(surroundings)
        let item = try vault.add("a.txt", text: "boiler")
        #expect(
            item.isUnread && item.textProblem != nil && (try? vault.space.original(of: item.id)) == Array("boiler".utf8)
        )
        #expect(try vault.reopened().read().read.map(\.textProblem) == [nil] && vault.titles("boiler") == ["a"])
    }

    @Test func namesAreResolvedAndAnAmbiguousOneListsItsCandidates() throws {
        try withVault { vault in
            let first = try vault.add("Café.bin", noise(1)) { $0.folder = "x" }
            let second = try vault.add("b.bin", noise(2)) { $0.title = "Café" }
            for name in [first.id.description, first.id.short.uppercased(), "cafe.bin"] {
                #expect(try vault.space.item(named: name) == first)
            }
            #expect(
                expectError(.ambiguous, "\(first.id)") { try vault.space.item(named: "café") }?.description.contains(
                    "\(second.id)") == true)
            try vault.space.trash([first.id])
            #expect(
                try vault.space.item(named: "café") == second
                    && vault.space.item(named: "café", preferringTrash: true).id == first.id)
            expectError(.notFound) { try vault.space.item(named: "") }
        }
    }

    @Test func renamingReachesSubfoldersAndTheTrashWithoutRevivingIt() throws {
        try withVault { vault in
            let ids = try ["Bills", "Bills/2024", "Billsworth"].enumerated().map { number, folder in
                try vault.add("\(number)", noise(9, seed: number)) {
                    ($0.folder, $0.addedTags) = (folder, ["tax", "t\(number)"])
                }.id
            }
            try vault.space.trash([ids[1]])
            try vault.space.renameFolder("bills/", to: "Home/Bills")
            try vault.space.renameTag("TAX", to: "t0")
            #expect(try ids.map { try vault.space.item($0).folder } == ["Home/Bills", "Home/Bills/2024", "Billsworth"])
            #expect(
                try vault.space.tags() == ["t0": 2, "t2": 1] && vault.space.trashed().map(\.tags) == [["t0", "t1"]])
            #expect(try vault.space.folders() == ["Home": 1, "Home/Bills": 1, "Billsworth": 1])
        }
    }

    @Test func typedFieldsCheckTheirValuesAndAnEditIsAllOrNothing() throws {
        try withVault { vault in
            let id = try vault.add("a", noise(9)).id
            for type in FieldType.all { try vault.space.defineField(type.rawValue, as: type) }
            let typed = [
                "Number": "-007,5", "money": "eur 12.50", "date": "31.7.2024", "boolean": "Yes",
                "url": "https://a.example", "free": "a:b",
            ]
            let stored = [
                "number": "-7.5", "money": "12.50 EUR", "date": "2024-07-31", "boolean": "true",
                "url": "https://a.example", "free": "a:b",
            ]
            #expect(try vault.edit(id) { $0.fields = typed }.fields.mapValues(\.text) == stored)
            for bad in [
                ["number": "1,234"], ["number": "1e5"], ["date": "01/02/2024"], ["date": "2023-02-29"],
                ["url": "javascript:x"],
            ] {
                expectError(.invalid) { try vault.edit(id) { ($0.title, $0.fields) = ("changed", bad) } }
            }
            #expect(
                try vault.edit(id) { $0.fields = ["free": ""] }.fields["free"] == nil
                    && vault.space.item(id).title == "a")
        }
    }

    @Test func anItemThatLeftTheTrashMeanwhileIsNotPurgedWithIt() throws {
        try withVault { vault in
            let id = try vault.add("a.bin", noise(9)).id
            expectError(.failed, "out of the trash") { try vault.space.purge([id], expectingInTrash: [id]) }
            #expect(try vault.space.items().count == 1)
        }
    }

    @Test func aLinkToAFolderAboveTakesInNothingBesideWhatWasGiven() throws {
        try withVault { vault in
            for name in ["home/secret", "home/docs/ odd /a"] { try vault.scratch.write(name, name) }
            symlink("..", vault.scratch["home/docs/up"])
            let report = try vault.space.add([vault.scratch["home/docs"]])
            #expect(report.added.map(\.folder) == ["docs/odd"] && report.skipped.count == 1)
        }
    }

    @Test func aCopyOutlivesThePurgeOfItsSource() throws {
        try withVault { vault in
            let source = try vault.add("zanzibar.txt", text: String(repeating: "boiler ", count: 200_000)) {
                $0.addedTags = ["t"]
            }
            let copy = try vault.space.duplicate(source.id)
            try vault.space.purge([source.id])
            #expect(try copy.tags == ["t"] && vault.titles("boiler") == ["zanzibar (copy)"])
            #expect(try vault.space.original(of: copy.id) == contents(of: vault.scratch["in/zanzibar.txt"]))
        }
    }

    @Test func aMarkThatThisBuildDoesNotKnowClosesEveryWayOut() throws {
        try withVault { vault in
            let id = try vault.add("a.txt", text: "boiler in zanzibar").id
            try vault.space.change { try $0.set([Assignment(Field.marks["later"], true)], on: .item(id)) }
            expectError(.refused) { try vault.space.original(of: id) }
            expectError(.refused) { try vault.space.text(of: vault.space.duplicate(id).id) }
            #expect(try vault.space.search("boiler").hits.allSatisfy { $0.snippet.text.isEmpty })
            expectError(.refused, "Nothing was written") { try vault.space.export(to: vault.scratch["out"]) }
        }
    }
}
