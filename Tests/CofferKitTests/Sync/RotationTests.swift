import CofferStore
import CofferTestSupport
import Testing

@testable import CofferKit

struct RotationTests {
    @Test(arguments: [FaultyDisk.Fault.kill, .powerCut])
    func aRotationSurvivesACrashAtEveryStep(fault: FaultyDisk.Fault) throws {
        let base = try Fixture()
        let item = try base.add("zanzibar.bin", noise(9000))
        let slot = try base.vault.open(Fixture.passphrase).opened.slot
        try CrashTests().atEveryStep(fault, atLeast: 60) { disk, step in
            let (copy, phrase) = (try Fixture(copying: base, on: disk.disk), RecoveryPhrase.random())
            let isDone = (try? copy.vault.rotate(copy.space.storage, slot: slot, to: phrase, removing: nil)) != nil
            try disk.settle()
            let stale = copy.reopened()
            let current = try #require(try slot.phrase(in: stale.vault))
            #expect(current == phrase || !isDone && current == base.phrase, "step \(step)")
            // An agent that still has the old key must not take writes that the new one would never see.
            if current == phrase { expectError(.locked, "key has been changed") { try stale.trash([item.id]) } }
            let space = Space(vault: stale.vault, keys: SpaceKeys(current))
            #expect(
                try space.original(of: item.id) == noise(9000) && space.verify().problems.map(\.description) == [],
                "step \(step)")
            #expect(
                try stale.vault.store.list(.segment).allSatisfy { space.keys.names.owns($0.name, as: .segment) },
                "step \(step)")
        }
    }

    @Test func factsThatOnlyClaimToBeADevicesOwnAreLeftBehind() throws {
        let first = try Fixture()
        let id = try first.add("a.bin", noise(9)).id
        try first.space.addRemote("box", location: first.scratch["box"])
        let second = try Fixture(copying: first)
        try second.edit(id) { $0.addedTags = ["own"] }
        let own = try #require(second.space.storage.read { try $0.entry(.item(id))[Field.tags["own"]] })
        let forged = [(Field.tags["forged"], own.version), (Field.tags["made up"], .random()), (.tombstone, .random())]
            .map { field, version in
                Fact(
                    version: version, field: field.name, rule: field.rule, isAutomatic: false, time: own.time,
                    writer: own.writer, value: [1], blobs: [])
            }
        let other = try first.add("b.bin", noise(8)).id
        try second.space.storage.write { $0.merge(Entry(.item(other), facts: forged + [own])) }

        let phrase = RecoveryPhrase.random()
        _ = try first.vault.rotate(Fixture.passphrase, to: phrase).sync()
        let (space, carried) = try second.vault.rejoin(Invitation(phrase: phrase), passphrase: Fixture.passphrase)
        #expect(try carried == 1 && space.item(id).tags == ["own"] && space.item(other).tags == [])
    }

    @Test func aNewcomerAwaitsTheHeadsThatPairingNamed() throws {
        let (first, scratch) = (try Fixture(), try Scratch())
        try first.space.addRemote("box", location: first.scratch["box"])
        _ = try first.space.sync()
        try first.add("a.bin", noise(9))
        var invitation = Invitation(phrase: first.phrase)
        (invitation.heads, invitation.source) = (
            try first.space.withState { $0.heads }, try first.space.remote(named: "box")
        )
        let second = try Vault(at: scratch["v"]).join(invitation, passphrase: Fixture.passphrase, cost: Fixture.cost)
        #expect(try second.sync().awaited == 1)
        _ = try first.space.sync()
        #expect(try second.sync().awaited == 0 && second.items().count == 1)
    }

    @Test func aSyncClearsAwayWhatKilledCommandsLeftOnARemote() throws {
        let vault = try Fixture()
        try vault.space.addRemote("box", location: vault.scratch["box"])
        try vault.add("a.bin", noise(9))
        let own = files(below: vault.folder).filter { $0.hasPrefix("packs/") || $0.hasPrefix("segments/") }.map {
            $0 + ".1234.tmp"
        }
        let foreign = "segments/\(ObjectName.random()).1234.tmp"
        for name in own + [foreign, "pairing/old", "pairing/new"] { try vault.scratch.write("box/\(name)", "half") }
        try vault.space.expire(["pairing/old"], on: vault.space.remote(named: "box"), inMilliseconds: -1)
        try vault.space.expire(["pairing/new"], on: vault.space.remote(named: "box"), inMilliseconds: 900_000)
        _ = try vault.space.sync()
        #expect(
            try snapshot(of: vault.scratch["box"]).filter { $1.count == 4 }.keys.sorted() == ["pairing/new", foreign])
    }

    @Test func aRemoteIsMendedWhenNoOneCopyOfAPackIsWhole() throws {
        let vault = try Fixture()
        try vault.space.addRemote("box", location: vault.scratch["box"])
        try vault.add("a.bin", noise(99))
        _ = try vault.space.sync()
        let path = vault.scratch["box/packs/" + files(below: vault.scratch["box/packs"])[0]]
        let whole = try contents(of: path)
        try overwrite(path + " (copy)", with: whole)
        try flipByte(of: path, at: 80)
        try flipByte(of: path + " (copy)", at: 3000)
        #expect(try vault.space.verify(remote: "box").problems.count == 1)
        #expect(try vault.space.verify(remote: "box", repairing: true).problems.isEmpty)
        #expect(try snapshot(of: vault.scratch["box/packs"]).values.contains(whole))
    }

    @Test func anotherSpaceCannotBeJoinedOverThisOne() throws {
        let (own, other) = (try Fixture(), try Fixture())
        let item = try own.add("a.bin", noise(9))
        try other.space.addRemote("box", location: other.scratch["box"])
        _ = try other.space.sync()
        var invitation = Invitation(phrase: other.phrase)
        invitation.source = try other.space.remote(named: "box")
        expectError(.failed, "another space") { try own.vault.rejoin(invitation, passphrase: Fixture.passphrase) }
        #expect(try own.vault.unlock(Fixture.passphrase).items() == [item])
    }
}
