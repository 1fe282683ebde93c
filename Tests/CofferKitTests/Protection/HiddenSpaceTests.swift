import CofferStore
import CofferTestSupport
import Testing

@testable import CofferKit

struct HiddenSpaceTests {
    @Test func aHiddenSpaceLeavesTheFirstOnesFilesAsTheyWere() throws {
        try withVault { fixture in
            try fixture.add("zanzibar.txt", text: "boiler")
            _ = try fixture.vault.drop([fixture.scratch.write("dropped.txt", "dropped")])
            let before = try snapshot(of: fixture.folder)
            let (hidden, phrase) = try fixture.addHiddenSpace()
            try hidden.addRemote("box", location: fixture.scratch["box"])
            _ = try (hidden.sync(), hidden.fileDrops(), hidden.repair())
            _ = try fixture.vault.recover(phrase: phrase, newPassphrase: Fixture.hiddenPassphrase)
            let rotated = try fixture.vault.rotate(Fixture.hiddenPassphrase, to: .random())
            #expect(try rotated.items().map(\.title) == ["hidden"] && rotated.verify().problems.isEmpty)

            let after = try snapshot(of: fixture.folder)
            #expect(before.filter { after[$0.key] != $0.value }.map(\.key) == ["tries"])
            let folders = Set(after.keys.filter { before[$0] == nil }.map { $0.prefix { $0 != "/" } })
            #expect(folders == ["local", "segments", "packs"])
        }
    }

    @Test func movedItemsKeepEverythingAndLeaveNothing() throws {
        try withVault { fixture in
            let (space, hidden) = (try fixture.confirmed(), try fixture.addHiddenSpace().space)
            let file = try fixture.add("zanzibar.txt", text: "boiler warranty") { $0.addedTags = ["house"] }
            let note = try space.addNote(NoteDraft(title: "Diary", text: "one"))
            try space.name(version: space.note(note.id).version, of: note.id, as: "first")
            try space.setText("two", of: note.id)
            try space.mark(folder: "Law", as: .privileged)
            try fixture.edit(note.id) { $0.folder = "Law" }
            try space.trash([file.id])

            let moved = try space.move([file.id, note.id], to: hidden).purged
            #expect(try space.visible().isEmpty && Set(moved.map(\.id)).isDisjoint(with: [file.id, note.id]))
            #expect(try !space.storedEntries().contains { $0.encoded.holds("Diary".utf8) })
            #expect(try space.events().last == "purge")
            #expect(try hidden.search("boiler tag:house", inTrash: true).hits.map(\.item.id) == [moved[0].id])
            let history = try hidden.history(of: moved[1].id)
            #expect(try history.map { try hidden.text(of: moved[1].id, version: $0.id) } == ["one", "two"])
            #expect(history.map(\.name) == ["first", nil] && moved[1].marks == [.privileged])
            #expect(try hidden.verify().problems.isEmpty)
            expectError(.locked) { try hidden.move([moved[1].id], to: space) }
            _ = try hidden.didConfirm()
            let back = try hidden.move([moved[1].id], to: space).purged
            #expect(try space.note(back[0].id).text == "two")
        }
    }

    @Test(arguments: [FaultyDisk.Fault.kill, .powerCut])
    func aCrashLeavesAMovedItemInBothSpacesAndNeverInNeither(fault: FaultyDisk.Fault) throws {
        let base = try Fixture()
        let (item, keys) = (try base.add("zanzibar.bin", noise(9000)), try base.addHiddenSpace().space.keys)
        var wasInBoth = false
        try CrashTests().atEveryStep(fault, atLeast: 50) { disk, step in
            let copy = try Fixture(copying: base, on: disk.disk)
            _ = try? copy.space.move([item.id], to: Space(vault: copy.vault, keys: keys))
            try disk.settle()
            let (source, target) = (copy.reopened(), Space(vault: copy.reopened().vault, keys: keys))
            func copies(in space: Space) throws -> [Bool] {
                try space.items().filter { $0.title == item.title }.map { try space.original(of: $0.id) == noise(9000) }
            }
            let found = try copies(in: source) + copies(in: target)
            #expect(found == [true] || found == [true, true], "step \(step)")
            wasInBoth = wasInBoth || found.count == 2
            try source.move(source.items().map(\.id), to: target)
            #expect(try copies(in: source) == [] && copies(in: target) == [true], "step \(step)")
        }
        #expect(wasInBoth)
    }

    @Test func erasingRemovesOnlyTheOpenSpaceAndItComesBackFromItsRemote() throws {
        try withVault { fixture in
            try fixture.add("zanzibar.bin", noise(99))
            let before = Set(files(below: fixture.folder))
            let (old, _) = try fixture.addHiddenSpace()
            #expect(try old.unsyncedItems() == 1)
            let phrase = RecoveryPhrase.random()
            let hidden = try fixture.vault.rotate(Fixture.hiddenPassphrase, to: phrase)
            try hidden.addRemote("box", location: fixture.scratch["box"])
            _ = try hidden.sync()
            let later = try fixture.vault.unlock(Fixture.hiddenPassphrase)
            #expect(try later.unsyncedItems() == 0 && later.syncStatus().remotes.map(\.unsent) == [0])
            try hidden.addNote(NoteDraft(title: "Unsynced", text: "x"))
            #expect(try hidden.unsyncedItems() == 1)
            let remote = try snapshot(of: fixture.scratch["box"])

            expectError(.locked, "needed again") { try hidden.erase() }
            try hidden.confirm(Fixture.hiddenPassphrase)
            try hidden.erase()
            #expect(try Set(files(below: fixture.folder)) == before && snapshot(of: fixture.scratch["box"]) == remote)
            expectError(.locked, "erased") { try hidden.items() }
            let back = try fixture.vault.recover(
                phrase: phrase, from: Remote(name: "box", location: fixture.scratch["box"]),
                newPassphrase: Passphrase("again"))
            _ = try back.receive(monitor: Monitor())
            #expect(
                try back.original(of: back.item(named: "hidden").id) == noise(5000, seed: 7) && !back.storage.isFirst())
        }
    }
}
