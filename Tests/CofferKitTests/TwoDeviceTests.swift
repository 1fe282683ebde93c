import CofferStore
import CofferTestSupport
import Testing

@testable import CofferKit

/// A copied vault folder is a second device. These are the merge rules, as its user sees them.
struct TwoDeviceTests {
    /// Changes one item on two devices at once, lets each hear of the other, and checks both.
    func diverge(
        _ left: (Fixture, Item.ID) throws -> Any, elsewhere right: (Fixture, Item.ID) throws -> Any,
        check: (Space, Item.ID) throws -> Void
    ) throws {
        let first = try Fixture()
        let id = try first.add("zanzibar.bin", noise(5000)) { $0.addedTags = ["old", "both"] }.id
        let second = try Fixture(copying: first)
        _ = try (left(first, id), right(second, id))
        for _ in 0..<2 {
            for (one, other) in [(first, second), (second, first)] { try one.receive(from: other) }
            for device in [first, second] { device.space.storage.tidy() }
        }
        #expect(try first.space.visible() == second.space.visible())
        for device in [first, second] {
            try check(device.space, id)
            try device.expectSound()
        }
    }

    @Test func repackingOnBothDevicesAgainAndAgainLeavesTwoCopiesAtMost() throws {
        let first = try Fixture()
        let paths = try (0..<9).map { try first.scratch.write("file\($0).bin", noise(3000, seed: $0)) }
        var ids = try first.space.add(paths).added.map(\.id)
        let second = try Fixture(copying: first)
        while ids.count > 1 {
            for device in [first, second] { try device.space.purge([ids.removeLast()]) }
            for (one, other) in [(first, second), (second, first)] { try one.receive(from: other) }
            for device in [first, second] { device.space.storage.tidy() }
        }
        for device in [first, second] {
            let copies: [BlobLocation] = try device.space.storage.read { index in
                guard let blob = try index.record(ids[0])?.original else { return [] }
                return try index.locations(of: blob.id, includingDead: false)
            }
            #expect((1...2).contains(copies.count))
            try device.expectSound()
        }
    }

    @Test func differentFieldsBothApplyAndTagsMergeAsSets() throws {
        try diverge {
            try $0.edit($1) { ($0.title, $0.addedTags, $0.removedTags) = ("Lease", ["a"], ["old"]) }
        } elsewhere: {
            try $0.edit($1) { ($0.folder, $0.addedTags) = ("Home", ["b"]) }
        } check: { (space, id) throws in
            let item = try space.item(id)
            #expect(
                item.title == "Lease" && item.folder == "Home" && item.tags == ["a", "b", "both"]
                    && item.conflicts.isEmpty)
        }
    }

    @Test func twoTitlesAreBothKeptUntilTheUserChooses() throws {
        try diverge {
            try $0.edit($1) { $0.title = "One" }
        } elsewhere: {
            try $0.edit($1) { $0.title = "Two" }
        } check: { (space, id) throws in
            #expect(try space.item(id).conflicts["title"]?.sorted() == ["One", "Two"])
            var edit = ItemEdit()
            edit.title = "Two"
            #expect(try space.edit([id], edit).map(\.conflicts) == [[:]])
        }
    }

    @Test func aUsersValueBeatsAnAutomaticOne() throws {
        try diverge {
            try $0.edit($1) { $0.title = "Mine" }
        } elsewhere: { device, id in
            try device.space.change { try $0.set([Assignment(.title, "Guess").automatic], on: .item(id)) }
        } check: { (space, id) throws in
            #expect(try space.item(id).title == "Mine" && space.item(id).conflicts.isEmpty)
        }
    }

    @Test func anEditOutlivesAMoveToTheTrash() throws {
        try diverge {
            try $0.space.trash([$1])
        } elsewhere: {
            try $0.edit($1) { $0.removedTags = ["old"] }
        } check: { (space, id) throws in
            #expect(try space.items().map(\.tags) == [["both"]])
        }
    }

    @Test func anEditOfAPurgedItemLandsInTheTrashOnce() throws {
        try diverge {
            try $0.space.purge([$1])
        } elsewhere: {
            try $0.edit($1) { $0.title = "Typed meanwhile" }
        } check: { (space, id) throws in
            #expect(try space.items().isEmpty && space.trashed().map(\.title) == ["Typed meanwhile"])
            expectError(.notFound) { try space.item(id) }
            #expect(try space.vault.store.list(.pack).isEmpty)
        }
    }

    @Test func automaticFactsReviveNothing() throws {
        try diverge {
            try $0.space.purge([$1])
        } elsewhere: { device, id in
            try device.space.change { try $0.set([Assignment(.title, "zanzibar").automatic], on: .item(id)) }
        } check: { (space, _) throws in
            #expect(try space.visible().isEmpty)
            #expect(try !space.storedEntries().contains { $0.encoded.holds("zanzibar".utf8) })
        }
    }

    @Test func purgingAnEditWhoseItemHasNotArrivedDestroysNoFile() throws {
        let first = try Fixture()
        let second = try Fixture(copying: first)
        let id = try first.add("a.bin", noise(9)).id
        let early = Set(first.paths(in: "segments"))
        try first.edit(id) { $0.title = "zanzibar" }
        let late = try #require(first.paths(in: "segments").first { !early.contains($0) })
        try overwrite("\(second.folder)/segments/\(FilePath(late).lastComponent)", with: contents(of: late))
        #expect(try second.space.purge([id]).purged.map(\.title) == ["zanzibar"] && second.space.visible().isEmpty)
        try second.receive(from: first)
        #expect(try second.space.items().map(\.title) == ["a"] && second.space.original(of: id) == noise(9))
    }

    @Test func aCopiedFolderBecomesANewDevice() throws {
        let first = try Fixture()
        let writers = try [first, first, Fixture(copying: first)].map { try $0.space.withState { try $0.author().id } }
        #expect(writers[0] == writers[1] && writers[0] != writers[2])
    }

    @Test func nothingIsFreedWhileASegmentIsAwaited() throws {
        let first = try Fixture()
        let id = try first.add("a.bin", noise(9000)).id
        let second = try Fixture(copying: first)
        try second.edit(id) { $0.addedTags = ["early"] }
        let early = Set(second.paths(in: "segments"))
        try second.edit(id) { $0.addedTags = ["late"] }
        let late = try #require(second.paths(in: "segments").first { !early.contains($0) })
        try overwrite("\(first.folder)/segments/\(FilePath(late).lastComponent)", with: contents(of: late))

        #expect(try first.space.status().awaited == 1 && first.space.item(id).tags == ["late"])
        #expect(
            try first.space.purge([id]).unfinished?.contains("awaited") == true && first.paths(in: "packs").count == 1)
        try first.receive(from: second)
        #expect(try first.space.purge([]).unfinished == nil && first.paths(in: "packs").isEmpty)
    }

    @Test(arguments: 0..<6)
    func seededHistoriesConvergeAndCompactionChangesNothingVisible(seed: Int) throws {
        var random = SeededGenerator(seed: seed)
        let first = try Fixture()
        let devices = try [first, Fixture(copying: first), Fixture(copying: first)]
        var (contents, purged): ([Item.ID: [UInt8]], Set<Item.ID>) = ([:], [])
        for step in 0..<60 {
            let device = random.pick(devices)
            let ids = try device.space.visible().sorted { $0.added < $1.added }.map(\.id)
            switch ids.isEmpty ? 0 : random.number(below: 10) {
            case 0, 1:
                let batch = (0..<2).map { noise(100 + random.number(below: 90_000), seed: step * 2 + $0) }
                let paths = try batch.enumerated().map { try device.scratch.write("\(step)-\($0).bin", $1) }
                for (item, bytes) in zip(try device.space.add(paths).added, batch) { contents[item.id] = bytes }
            case 2, 3: try device.edit(random.pick(ids)) { $0.title = "title \(step)" }
            case 4:
                try device.edit(random.pick(ids)) {
                    ($0.addedTags, $0.removedTags) = (["t\(step % 3)"], ["t\(step % 2)"])
                }
            case 5:
                _ =
                    try step % 2 == 0
                    ? device.space.trash([random.pick(ids)]) : device.space.restore([random.pick(ids)])
            case 6: purged.formUnion(try device.space.purge([random.pick(ids)]).purged.map(\.id))
            default: try device.receive(from: random.pick(devices))
            }
        }
        for _ in 0..<2 {
            for device in devices { device.space.storage.tidy() }
            for device in devices { for other in devices { try device.receive(from: other) } }
        }
        let expected = try first.space.visible()
        #expect(Set(expected.filter { $0.name != nil }.map(\.id)) == Set(contents.keys).subtracting(purged))
        for device in devices {
            #expect(try device.space.visible() == expected)
            try device.space.withState { try $0.replace(Array($0.known.keys)) }
            device.space.storage.tidy()
            try remove(device.folder + "/index")
            #expect(try device.reopened().visible() == expected)
            for item in expected where item.name != nil {
                #expect(try device.space.original(of: item.id) == contents[item.id])
            }
            try device.expectSound()
        }
    }
}
