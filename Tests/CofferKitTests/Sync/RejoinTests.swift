import CofferStore
import CofferTestSupport
import Testing

@testable import CofferKit

/// What a device brings along when the store had given it only part of the old state.
struct RejoinTests {
    private let phrase = RecoveryPhrase.random()

    private func rejoin(_ device: Fixture) throws -> Space {
        try device.vault.rejoin(Invitation(phrase: phrase), passphrase: Fixture.passphrase).space
    }

    @Test func aDamagedCopyOfAPackIsStillAwaitedWhenItsWriterJoinsLater() throws {
        let writer = try Fixture()
        try writer.space.addRemote("box", location: writer.scratch["box"])
        let (reader, rotator) = (try Fixture(copying: writer), try Fixture(copying: writer))
        let items = try writer.space.add([1, 2].map { try writer.scratch.write("\($0).bin", noise(900, seed: $0)) })
        _ = try writer.space.sync()
        try flipByte(of: writer.scratch["box/packs/" + files(below: writer.scratch["box/packs"])[0]], at: 80)
        #expect(try reader.space.sync().awaited == 1)

        _ = try rotator.vault.rotate(Fixture.passphrase, to: phrase).sync()
        let space = try rejoin(reader)
        #expect(try space.sync().awaited == 0 && space.items().isEmpty)
        _ = try rejoin(writer).verify(remote: "box", repairing: true)
        _ = try space.sync()
        #expect(try items.added.map { try space.original(of: $0.id) } == [1, 2].map { noise(900, seed: $0) })
    }

    @Test func anEditComesAlongThoughItsRescueArrivedWithoutThePurge() throws {
        let editor = try Fixture()
        try editor.space.addRemote("box", location: editor.scratch["box"])
        let id = try editor.add("a.bin", noise(9)).id
        let (purger, rotator) = (try Fixture(copying: editor), try Fixture(copying: editor))
        try editor.edit(id) { $0.title = "kept" }
        try purger.space.purge([id])
        try purger.receive(from: editor)
        let before = Set(purger.paths(in: "segments"))
        try purger.space.withState { state in
            try state.write { try state.index.entry(.item(id)).rescue.forEach($0.merge) }
        }
        for path in Set(purger.paths(in: "segments")).subtracting(before) {
            try editor.scratch.write("vault/segments/\(FilePath(path).lastComponent)", contents(of: path))
        }
        editor.space.tidy()
        #expect(try editor.space.visible().map(\.name) == [nil])

        _ = try rotator.vault.rotate(Fixture.passphrase, to: phrase).sync()
        #expect(try rejoin(editor).visible().map(\.title) == ["kept"])
    }

    @Test func noOneSegmentTakesAnEditAwayWithoutBringingItBack() throws {
        let editor = try Fixture()
        let id = try editor.add("a.bin", noise(9)).id
        let purger = try Fixture(copying: editor)
        try editor.edit(id) { $0.title = "kept" }
        try purger.space.purge([id])
        try purger.receive(from: editor)
        purger.space.tidy()
        for path in purger.paths(in: "segments") {
            let device = try Fixture(copying: editor)
            try device.scratch.write("vault/segments/\(FilePath(path).lastComponent)", contents(of: path))
            device.space.tidy()
            #expect(try device.space.visible().map(\.title) == ["kept"])
        }
    }

    @Test func aPackThatWasFreedBetweenTwoTriesIsNotTakenForDamage() throws {
        let rotator = try Fixture()
        try rotator.space.addRemote("box", location: rotator.scratch["box"])
        let paths = try [1, 2].map { try rotator.scratch.write("\($0).bin", noise(900, seed: $0)) }
        let items = try rotator.space.add(paths).added
        let device = try Fixture(copying: rotator)
        _ = try rotator.vault.rotate(Fixture.passphrase, to: phrase).sync()
        var early = Invitation(phrase: phrase)
        early.heads = [.random()]
        expectError(.failed, "not all arrived") { try device.vault.rejoin(early, passphrase: Fixture.passphrase) }
        try device.space.purge([items[0].id])

        let space = try rejoin(device)
        #expect(try space.verify().problems.map(\.description) == [])
        #expect(try space.sync().awaited == 0 && space.original(of: items[1].id) == noise(900, seed: 2))
    }
}
