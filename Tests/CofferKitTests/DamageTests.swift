import CofferStore
import CofferTestSupport
import Testing

@testable import CofferKit

enum Harm: CaseIterable {
    case flipFirst, flipMiddle, flipLast, cut, empty, grow, reorder, swap, remove

    func apply(to path: String, other: String) throws {
        let bytes = try contents(of: path)
        switch self {
        case .flipFirst: try flipByte(of: path, at: 0)
        case .flipMiddle: try flipByte(of: path)
        case .flipLast: try flipByte(of: path, at: bytes.count - 1)
        case .cut: try overwrite(path, with: bytes.dropLast(bytes.count / 3))
        case .empty: try overwrite(path, with: [])
        case .grow: try overwrite(path, with: bytes + [1])
        case .reorder: try overwrite(path, with: Array(bytes[(bytes.count / 2)...] + bytes[..<(bytes.count / 2)]))
        case .swap:
            try overwrite(path, with: contents(of: other))
            try overwrite(other, with: bytes)
        case .remove: try CofferTestSupport.remove(path)
        }
    }
}

struct DamageTests {
    @Test(arguments: Harm.allCases, [false, true])
    func harmToAnyObjectIsReportedAndNeverGivesWrongData(harm: Harm, withoutIndex: Bool) throws {
        let base = try Fixture()
        let originals = [noise(200_000), noise(50), Array("a letter from zanzibar".utf8)]
        let items = try originals.enumerated().map { try base.add("item\($0)", $1, reads: true) }
        let targets = files(below: base.folder).filter { !$0.hasPrefix("index/") && $0 != Gate.fileName }
        #expect(targets.count == 18)
        for (position, target) in targets.enumerated() {
            let vault = try Fixture(copying: base)
            let other = targets[(position + 1) % targets.count]
            try harm.apply(to: "\(vault.folder)/\(target)", other: "\(vault.folder)/\(other)")
            if withoutIndex { try remove(vault.folder + "/index") }

            let problems = try vault.space.verify().problems
            #expect(!problems.isEmpty, "\(target)")
            var unreadable = 0
            for (item, bytes) in zip(items, originals) {
                do {
                    #expect(try vault.space.original(of: vault.space.item(named: item.title).id) == bytes, "\(target)")
                } catch let error as CofferError {
                    unreadable += 1
                    #expect(error.code == .damaged && error.description.contains(item.title), "\(target): \(error)")
                    #expect(problems.contains { $0.item?.id == item.id || $0.description.contains("may be missing") })
                }
            }
            #expect(unreadable <= (harm == .swap ? 2 : 1), "\(target)")
        }
    }

    @Test(arguments: Harm.allCases)
    func aDamagedIndexIsRebuilt(harm: Harm) throws {
        try withVault { vault in
            try vault.add("zanzibar.txt", text: "boiler warranty")
            for position in 0..<2 {
                let paths = vault.paths(in: "index")
                try harm.apply(to: paths[position], other: paths[1 - position])
                #expect(try vault.reopened().search("boiler").hits.map(\.item.title) == ["zanzibar"])
            }
        }
    }

    @Test func noPageOfTheIndexCanBePutBackToAnOlderVersion() throws {
        let base = try Fixture()
        let id = try base.add("a.bin", noise(9)) { $0.title = "before" }.id
        let path = SealedPages.Files(for: base.space.keys, in: base.vault).pages.description
        let old = try contents(of: path)
        try base.edit(id) { $0.title = "after" }
        let new = try contents(of: path)
        let changed = stride(from: 0, to: old.count, by: 4096).map { $0..<$0 + 4096 }.filter { old[$0] != new[$0] }
        #expect(changed.count > 5)
        for page in changed {
            let vault = try Fixture(copying: base)
            var mixed = new
            mixed[page] = old[page]
            try overwrite("\(vault.folder)/index/\(FilePath(path).lastComponent)", with: mixed)
            #expect(
                try vault.space.item(named: "after").id == id && vault.titles("before") == []
                    && vault.titles("after") == ["after"])
        }
    }

    @Test func anOlderIndexCatchesUp() throws {
        try withVault { vault in
            let id = try vault.add("a.bin", noise(9)).id
            let early = try Fixture(copying: vault)
            for number in 0..<12 { try vault.edit(id) { $0.title = "title \(number)" } }
            try remove(vault.folder + "/index")
            try copyNewFiles(from: early.folder + "/index", to: vault.folder + "/index")
            #expect(try vault.space.item(id).title == "title 11")
        }
    }

    @Test func aDamagedSegmentStopsWritesUntilItIsMendedFromTheIndex() throws {
        try withVault { vault in
            let item = try vault.add("zanzibar.bin", noise(9))
            for path in vault.paths(in: "segments") { try flipByte(of: path) }
            #expect(try vault.space.items() == [item] && vault.space.status().damage != nil)
            let before = try snapshot(of: vault.folder)
            expectError(.damaged, "verify --repair") { try vault.add("b.bin", noise(8)) }
            #expect(try snapshot(of: vault.folder) == before)

            #expect(try vault.space.repair().problems.isEmpty)
            try remove(vault.folder + "/index")
            #expect(try vault.reopened().original(of: item.id) == noise(9))
        }
    }

    @Test func aRemovedNewestSegmentIsMissedAndCanBePutBackOrGivenUp() throws {
        try withVault { vault in
            let id = try vault.add("a.bin", noise(9)).id
            let before = Set(vault.paths(in: "segments"))
            try vault.edit(id) { $0.title = "edited" }
            let newest = try #require(vault.paths(in: "segments").first { !before.contains($0) })
            let bytes = try contents(of: newest)
            try [newest, vault.folder + "/index"].forEach(remove)

            expectError(.damaged, "may be missing") { try vault.space.requireComplete() }
            #expect(try vault.space.repair().lostSegments == 1)
            #expect(try vault.space.repair(givingUpLostSegments: true).problems.isEmpty)
            try vault.edit(id) { $0.folder = "goes on" }
            try overwrite(newest, with: bytes)
            #expect(try vault.space.item(id).title == "edited")
        }
    }

    @Test func anAlteredSegmentIsDamageEvenOnADeviceThatNeverHeldIt() throws {
        let vault = try Fixture()
        try vault.add("a.bin", noise(9))
        try flipByte(of: vault.paths(in: "segments")[0])
        for name in ["local", "index"] { try remove("\(vault.folder)/\(name)") }
        let space = try vault.vault.recover(phrase: vault.phrase, newPassphrase: Fixture.passphrase)
        expectError(.damaged, "may be missing") { try space.requireComplete() }
    }

    @Test func purgingReachesIntoASegmentThatWasGivenUp() throws {
        let vault = try Fixture()
        for number in 0..<400 { try vault.scratch.write("in/file-\(number)-", noise(9, seed: number)) }
        _ = try vault.space.add([vault.scratch["in"]])
        let largest = try #require(
            vault.paths(in: "segments").max { try contents(of: $0).count < contents(of: $1).count })
        try flipByte(of: largest, at: 100_000)
        try remove(vault.folder + "/index")
        _ = try vault.space.repair(givingUpLostSegments: true)
        let survivors = try vault.space.items()
        #expect((200..<400).contains(survivors.count))
        #expect(try vault.space.purge([survivors[0].id]).unfinished == nil)
        #expect(try !vault.space.storedEntries().contains { $0.encoded.holds(survivors[0].title.utf8) })
        #expect(try vault.space.items().count == survivors.count - 1)
    }

    @Test func repairRewritesPaddingReadsTextAgainAndReplacesTheDeviceRecord() throws {
        try withVault { vault in
            let id = try vault.add("a.txt", text: "boiler from zanzibar").id
            for (blob, offset) in [(\ItemRecord.original, 4000), (\ItemRecord.text, 70)] {
                let pack = try vault.space.storage.read {
                    try $0.locations(of: #require($0.record(id)?[keyPath: blob]).id)[0].pack
                }
                try flipByte(of: vault.vault.store.path(of: pack, as: .pack).description, at: offset)
            }
            try flipByte(of: DeviceRecord.file(for: vault.space.keys, in: vault.vault).path.description)
            try remove(vault.folder + "/index")
            #expect(try vault.space.search("boiler").unsearchable == 1)

            #expect(try vault.space.repair().problems.map(\.description) == [])
            #expect(try vault.titles("boiler") == ["a"])
            #expect(vault.paths(in: "local").count { $0.contains(".damaged-") } == 1)
        }
    }

    @Test func aFileIsStoredAgainIfItsStoredCopyIsDamaged() throws {
        let vault = try Fixture()
        try vault.add("passport.bin", noise(9000))
        try flipByte(of: vault.paths(in: "packs")[0], at: 100)
        #expect(try vault.space.original(of: vault.add("passport.bin", noise(9000)).id) == noise(9000))
    }

    @Test func aSegmentOfANewerFormatIsRefusedByNameWithNothingWritten() throws {
        let vault = try Fixture()
        try vault.add("a.bin", noise(9))
        let name = vault.space.keys.names.name(for: .segment)
        let file = try vault.vault.store.stage(name, as: .segment)
        let records = try RecordWriter(
            to: file, key: vault.space.keys.segments, context: .init("segment", id: name.bytes))
        try records.append([1, 2, 0xff])
        try records.finish()
        try file.place()
        let before = try snapshot(of: vault.folder)
        expectError(.newerFormat, "version 2") { try vault.reopened().items() }
        expectError(.newerFormat) { try vault.vault.recover(phrase: vault.phrase, newPassphrase: Passphrase("new")) }
        #expect(try snapshot(of: vault.folder) == before)
    }
}
