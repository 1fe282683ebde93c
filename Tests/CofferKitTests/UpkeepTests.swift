import CofferStore
import CofferTestSupport
import Synchronization
import Testing

@testable import CofferKit

struct UpkeepTests {
    @Test func segmentsStayFewAndAnOldOneThatReturnsChangesNothing() throws {
        try withVault { vault in
            let id = try vault.add("zanzibar.bin", noise(10)) { $0.title = "first" }.id
            let early = try Fixture(copying: vault)
            for number in 0..<40 { try vault.edit(id) { $0.title = "title \(number)" } }
            #expect(vault.paths(in: "segments").count < Compaction.fanIn)
            try vault.receive(from: early)
            try remove(vault.folder + "/index")
            #expect(try vault.reopened().items().map { [$0.title] + $0.conflicts.keys } == [["title 39"]])
        }
    }

    @Test func fieldsKindsAndBlobsOfALaterBuildAreKeptAlive() throws {
        try withVault { vault in
            let subject = Subject(kind: .init(code: 9), id: .random())
            let writer = vault.space.storage.packWriter(.derived)
            let (blob, _) = (try writer.seal(noise(700)), try writer.seal(noise(90_000)))
            try vault.space.change { transaction in
                try transaction.include(writer)
                try transaction.set(
                    [Assignment(Field(name: "new", rule: .init(code: 99)), "x", blobs: [blob])], on: subject)
            }
            try vault.space.withState { try $0.replace(Array($0.known.keys)) }
            try remove(vault.folder + "/index")
            #expect(try vault.paths(in: "packs").map { try contents(of: $0).count } == [4096])
            #expect(try vault.reopened().storage.bytes(of: blob) == noise(700))
        }
    }

    @Test func purgingLeavesNoKeyWordOrByteOfTheItem() throws {
        try withVault { vault in
            let paths = [
                try vault.scratch.write(
                    "in/zanzibar.txt", String(repeating: "a xylophone from zanzibar\n", count: 20_000)),
                try vault.scratch.write("in/kept.txt", "a marimba that stays"),
            ]
            let added = try vault.space.add(paths).added
            try vault.edit(added[0].id) { ($0.title, $0.addedTags) = ("zanzibar title", ["zanzibar-tag"]) }
            let blobs = try vault.space.storage.read { try $0.entry(.item(added[0].id)).blobs }
            let needles =
                ["zanzibar", "ylophone"].map { Array($0.utf8) } + blobs.map { $0.key.bytes.withBytes { Array($0) } }
            func openedBytes() throws -> [[UInt8]] {
                let pages = try SealedPages(SealedPages.Files(for: vault.space.keys, in: vault.vault))
                return try vault.space.storedEntries().map(\.encoded)
                    + (0..<pages.pageCount).map { number in
                        var page = [UInt8](repeating: 0, count: SealedPages.pageSize)
                        try pages.read(page: number, into: &page)
                        return page
                    }
            }
            #expect(try needles.allSatisfy { needle in try openedBytes().contains { $0.holds(needle) } })

            #expect(try vault.space.purge([added[0].id]).unfinished == nil)
            for needle in needles { #expect(try !openedBytes().contains { $0.holds(needle) }) }
            #expect(try vault.paths(in: "packs").map { try contents(of: $0).count } == [4096, 4096])
            #expect(try vault.space.original(of: added[1].id) == Array("a marimba that stays".utf8))
            #expect(try vault.titles("marimba") == ["kept"] && vault.titles("xylophone") == [])
        }
    }

    @Test func aReaderGoesOnWhenItsPackIsRepackedUnderIt() throws {
        try withVault { vault in
            let large = noise(9 << 20)
            let items = try vault.space.add([
                vault.scratch.write("a.bin", large), vault.scratch.write("b.bin", noise(9)),
            ]).added
            var bytes: [UInt8] = []
            try vault.space.readOriginal(of: items[0].id) { part in
                if bytes.isEmpty { try vault.reopened().purge([items[1].id]) }
                bytes += part
            }
            #expect(bytes == large)
        }
    }

    @Test func aPackWithADamagedLiveBlobIsNotFreed() throws {
        let vault = try Fixture()
        let items = try vault.space.add((0..<3).map { try vault.scratch.write("\($0).bin", noise(5000, seed: $0)) })
            .added
        let pack = vault.paths(in: "packs")
        try flipByte(of: pack[0], at: 500)
        #expect(try vault.space.purge([items[1].id]).unfinished != nil && vault.paths(in: "packs") == pack)
        #expect(try vault.space.purge([items[0].id]).unfinished == nil && vault.paths(in: "packs") != pack)
        #expect(try vault.space.original(of: items[2].id) == noise(5000, seed: 2))
    }

    final class Clocks: Sendable {
        let days = Mutex((wall: 20_000, uptime: 0, boot: UInt8(0)))

        var surroundings: Surroundings {
            var surroundings = Fixture.surroundings
            surroundings.now = { self.days.withLock { $0.wall } * TrashClock.day }
            surroundings.uptime = { self.days.withLock { $0.uptime } * TrashClock.day }
            surroundings.bootID = { [self.days.withLock { $0.boot }] }
            return surroundings
        }
    }

    /// Each step is the days that the wall clock and the boot clock move, and whether the machine restarts.
    @Test(arguments: [
        ([(29, 29, false)], 1), ([(30, 30, false)], 0), ([(4000, 0, false)], 1), ([(4000, 0, true), (1, 1, false)], 1),
        ([(0, 90, false)], 1), (Array(repeating: (2, 0, true), count: 15), 0),
    ])
    func theTrashEmptiesAfterThirtyDaysByBothClocks(steps: [(Int, Int, Bool)], left: Int) throws {
        let clocks = Clocks()
        let vault = try Fixture(clocks.surroundings)
        try vault.space.trash([vault.add("a.bin", noise(9)).id])
        for (wall, uptime, restarts) in steps {
            clocks.days.withLock {
                $0 = ($0.wall + wall, restarts ? uptime : $0.uptime + uptime, $0.boot + (restarts ? 1 : 0))
            }
            vault.space.storage.tidy()
        }
        #expect(try vault.space.trashed().count == left && vault.paths(in: "packs").count == left)
    }
}
