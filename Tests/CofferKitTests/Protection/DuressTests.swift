import CofferStore
import CofferTestSupport
import Testing

@testable import CofferKit

struct DuressTests {
    let duress = Passphrase("hand it over")

    @Test(arguments: [FaultyDisk.Fault.kill, .powerCut])
    func aCrashAtAnyStepLeavesNothingChangedOrNothingElseToOpen(fault: FaultyDisk.Fault) throws {
        // The survivor is the hidden one, which has the most to do.
        let base = try Fixture()
        try base.add("zanzibar.bin", noise(9000))
        let keys = try base.addHiddenSpace().space.keys
        try base.vault.setDuress(Fixture.hiddenPassphrase, to: duress)
        let (secret, doomed) = (
            try contents(of: base.folder + "/device.key"), try base.belongings(of: base.space.keys).own
        )
        let others = try [Fixture.passphrase, Fixture.hiddenPassphrase].map {
            try base.vault.header().costs[0].function.stretch($0.bytes, salt: base.vault.header().salt)
        }
        try CrashTests().atEveryStep(fault, atLeast: 50) { disk, step in
            let copy = try Fixture(copying: base, on: disk.disk)
            let hasShown = (try? copy.vault.unlock(duress)) != nil
            if hasShown { try? copy.vault.finishSweep() }
            try disk.settle()
            let vault = copy.reopened().vault
            func opening() throws -> [Bool] {
                try others.map {
                    try Slot.file(for: $0, under: vault.deviceSecret(), in: vault).read(Slot.init).value != nil
                }
            }
            let isSwapped = try contents(of: copy.folder + "/device.key") != secret
            #expect(try (isSwapped || !hasShown) && opening() == [!isSwapped, !isSwapped], "step \(step)")
            if !isSwapped {
                try vault.finishSweep()
                #expect(Set(doomed).isSubset(of: files(below: copy.folder)), "step \(step)")
            }

            let space = try vault.unlock(duress)
            try vault.finishSweep()
            #expect(
                try opening() == [false, false] && Set(doomed).isDisjoint(with: files(below: copy.folder)),
                "step \(step)")
            #expect(try space.keys.root == keys.root && space.storage.isFirst(), "step \(step)")
            #expect(try space.original(of: space.item(named: "hidden").id) == noise(5000, seed: 7), "step \(step)")
            #expect(
                try space.verify().problems.map(\.description) == [] && space.verifyAudit().problem == nil,
                "step \(step)")
        }
    }

    @Test func itStaysAsTheOrdinaryPassphraseAndErasedSpacesComeBackFromTheirRemotes() throws {
        let machine = TestMachine()
        var surroundings = machine.surroundings
        surroundings.writesFiller = true
        let fixture = try Fixture(surroundings)
        let item = try fixture.add("zanzibar.bin", noise(9000))
        let (vault, (hidden, phrase)) = (fixture.vault, try fixture.addHiddenSpace())
        try hidden.addRemote("box", location: fixture.scratch["box"])
        _ = try hidden.sync()
        try vault.setDuress(Fixture.passphrase, to: duress)
        // Its packs are now named by a key that it no longer has.
        let keys = try vault.rotate(Fixture.passphrase, to: .random()).keys
        let (remote, foreign) = (try snapshot(of: fixture.scratch["box"]), try fixture.belongings(of: keys).foreign)

        #expect(try vault.unlock(duress).notices().value == "")
        for old in [Fixture.passphrase, Fixture.hiddenPassphrase] {
            expectError(.locked, "wrong") { try vault.unlock(old) }
        }
        machine.wait(minutes: 60)
        // The sweep has not run. Recovery must finish it first, or it would delete what comes back.
        let back = try vault.recover(
            phrase: phrase, from: Remote(name: "box", location: fixture.scratch["box"]),
            newPassphrase: Passphrase("again"))
        let fresh = try Set(fixture.belongings(of: keys).foreign).subtracting(fixture.belongings(of: back.keys).own)
        #expect(fresh.count >= 8 && fresh.isDisjoint(with: foreign))
        _ = try back.receive(monitor: Monitor())
        try vault.finishSweep()
        #expect(try snapshot(of: fixture.scratch["box"]) == remote)
        #expect(try vault.unlock(duress).original(of: item.id) == noise(9000))
        #expect(try vault.unlock(Passphrase("again")).verify().problems.isEmpty && back.items().count == 1)
    }

    @Test(arguments: ["confirm", "passphrase", "rotate", "phrase", "test", "folder"])
    func itActsAtEveryPrompt(prompt: String) throws {
        let fixture = try Fixture()
        let (vault, hidden) = (fixture.vault, try fixture.addHiddenSpace().space)
        try vault.setDuress(Fixture.passphrase, to: duress)
        switch prompt {
        case "confirm": expectError(.locked, "wrong") { try hidden.confirm(duress) }
        case "passphrase": try vault.changePassphrase(from: duress, to: duress)
        case "rotate": _ = try vault.rotate(duress, to: .random())
        case "phrase": #expect(try vault.unlockWithPhrase(duress).phrase == fixture.phrase)
        case "test": #expect(try !vault.testDuress(duress, candidate: duress))
        default:
            try fixture.confirmed().setPassword(Passphrase("folder"), ofFolder: "Health")
            expectError(.locked, "wrong") { try fixture.space.confirm(password: duress, ofFolder: "Health") }
        }
        expectError(.locked, "wrong") { try vault.unlock(Fixture.hiddenPassphrase) }
    }

    @Test func settingTestingAndRemovingOneLeaveNoTraceAndEraseNothing() throws {
        let (with, without) = (try Fixture(), try Fixture())
        for fixture in [with, without] { _ = try fixture.addHiddenSpace() }
        try with.vault.setDuress(Fixture.passphrase, to: duress)
        #expect(try with.vault.testDuress(Fixture.passphrase, candidate: duress))
        #expect(try !with.vault.testDuress(Fixture.passphrase, candidate: Fixture.hiddenPassphrase))
        for _ in 0..<3 { _ = try without.vault.unlock(Fixture.passphrase) }
        #expect(try with.space.settings() == without.space.settings() && with.space.events() == without.space.events())
        let sizes = try [with, without].map { try $0.paths(in: "local").map { try contents(of: $0).count } }
        #expect(sizes[0] == sizes[1])

        try with.vault.removeDuress(Fixture.passphrase)
        expectError(.locked, "wrong") { try with.vault.unlock(duress) }
        try with.expectSound()
    }

    @Test func itCanBeNoOtherPassphraseOfTheVault() throws {
        let fixture = try Fixture()
        _ = try fixture.addHiddenSpace()
        for taken in [Fixture.passphrase, Fixture.hiddenPassphrase] {
            expectError(.failed, "Choose another") { try fixture.vault.setDuress(Fixture.passphrase, to: taken) }
        }
        try fixture.vault.setDuress(Fixture.passphrase, to: duress)
        expectError(.failed, "Choose another") {
            try fixture.vault.changePassphrase(from: Fixture.passphrase, to: duress)
        }
    }

    @Test func aDamagedSegmentKeepsEveryPackThatMightBeTheSurvivors() throws {
        let fixture = try Fixture()
        let item = try fixture.add("zanzibar.bin", noise(9000))
        try fixture.vault.setDuress(Fixture.passphrase, to: duress)
        _ = try fixture.vault.rotate(Fixture.passphrase, to: .random())
        let segments = try fixture.paths(in: "segments").map { ($0, try contents(of: $0)) }
        for (path, _) in segments { try flipByte(of: path) }
        _ = try fixture.vault.unlock(duress)
        try fixture.vault.finishSweep()
        for (path, bytes) in segments { try overwrite(path, with: bytes) }
        #expect(try fixture.vault.unlock(duress).original(of: item.id) == noise(9000))
    }
}
