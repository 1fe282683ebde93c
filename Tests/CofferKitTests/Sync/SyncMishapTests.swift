import CofferStore
import CofferTestSupport
import Testing

@testable import CofferKit

struct SyncMishapTests {
    private func space(of device: Fixture, _ change: (inout Surroundings) -> Void) -> Space {
        var surroundings = Fixture.surroundings
        change(&surroundings)
        return Space(vault: Vault(at: FilePath(device.folder), surroundings: surroundings), keys: device.space.keys)
    }

    @Test(arguments: [-20, 20])
    func aClockThatIsYearsOffDecidesNoMergeAndEmptiesNoTrash(years: Int) throws {
        let first = try Fixture()
        try first.space.addRemote("box", location: first.scratch["box"])
        let (kept, trashed) = (try first.add("a.bin", noise(9)).id, try first.add("b.bin", noise(8)).id)
        try first.space.trash([trashed])
        let second = try Fixture(copying: first)
        let off = space(of: second) { $0.now = { Fixture.surroundings.now() + years * 365 * TrashClock.day } }
        var edit = ItemEdit()
        for (writer, reader, title) in [(first.space, off, "one"), (off, first.space, "two"), (first.space, off, "3")] {
            edit.title = title
            try writer.edit([kept], edit)
            _ = try (writer.sync(), reader.sync())
            #expect(try reader.item(kept).title == title && reader.conflicts().isEmpty)
            #expect(try reader.trashed().map(\.id) == [trashed])
        }
    }

    @Test func aCredentialThatExpiresIsNamedAndTheChangeWaits() throws {
        let device = try Fixture()
        try device.space.addRemote("box", location: device.scratch["box"])
        _ = try device.space.sync()
        try device.add("a.bin", noise(9))
        let expired = space(of: device) {
            $0.openStore = { _, _ in throw StoreError(.denied, "the token has expired") }
        }
        let report = try expired.sync()
        #expect(report.failed.map(\.source) == ["box"] && report.failed[0].reason.contains("expired"))
        #expect(report.unsent >= 2)
        #expect(try device.space.sync().unsent == 0 && device.space.verify(remote: "box").problems.isEmpty)
    }

    @Test func aCommandThatOutlivesARotationIsToldSoAndNotOfDamage() throws {
        let device = try Fixture()
        try device.add("a.bin", noise(9))
        _ = try device.vault.rotate(Fixture.passphrase, to: .random())
        let before = files(below: device.folder)
        expectError(.locked, "key has been changed") { try device.space.items() }
        #expect(files(below: device.folder) == before)
    }
}
