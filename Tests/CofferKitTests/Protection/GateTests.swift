import CofferStore
import CofferTestSupport
import Testing

@testable import CofferKit

struct GateTests {
    let machine = TestMachine()
    let fixture: Fixture
    let wrong = Passphrase("wrong")

    init() throws { fixture = try Fixture(machine.surroundings) }

    func fail(_ count: Int, sourceLocation: SourceLocation = #_sourceLocation) {
        for _ in 0..<count {
            expectError(.locked, "wrong passphrase", sourceLocation: sourceLocation) { try fixture.vault.unlock(wrong) }
        }
    }

    func expectShut(for wait: String = "", sourceLocation: SourceLocation = #_sourceLocation) {
        expectError(.locked, "too many tries. Try again in \(wait)", sourceLocation: sourceLocation) {
            try fixture.vault.unlock(Fixture.passphrase)
        }
    }

    @Test func theBucketRefillsEverMoreSlowlyWhileFailuresGoOn() {
        var (tries, uptime) = (Tries(), 0)
        var waits: [Int] = []
        for _ in 0..<12 {
            let start = uptime
            while tries.refilled(bootID: [1], uptime: uptime).left == 0 { uptime += 60_000 }
            waits.append((uptime - start) / 60_000)
            tries = tries.refilled(bootID: [1], uptime: uptime)
            tries.spend(asFailure: true, bootID: [1], uptime: uptime)
        }
        #expect(waits == [0, 0, 0, 0, 0, 10, 20, 30, 40, 50, 60, 60])
        #expect(tries.refilled(bootID: [1], uptime: uptime + 300 * 60_000 - 1).left == 4)
        #expect(tries.refilled(bootID: [1], uptime: uptime + 9000 * 60_000).left == 5)
    }

    @Test func successNeitherSpendsNorRefills() throws {
        fail(4)
        for _ in 0..<6 { _ = try fixture.vault.unlock(Fixture.passphrase) }
        fail(1)
        expectShut(for: "10 minutes")
        machine.wait(minutes: 10)
        _ = try fixture.vault.unlock(Fixture.passphrase)
    }

    @Test func neitherARestartNorTheWallClockCreditsATry() throws {
        fail(5)
        machine.now.value += 365 * 86_400_000
        expectShut()
        machine.wait(minutes: 9)
        (machine.bootID.value, machine.uptime.value) = ([2], 120_000)
        expectShut(for: "8 minutes")
    }

    @Test func settingOrTestingAPassphraseSpendsATryWhateverTheOutcome() throws {
        let (vault, duress) = (fixture.vault, Passphrase("duress"))
        let hidden = try fixture.addHiddenSpace()
        try vault.setDuress(Fixture.passphrase, to: duress)
        #expect(try vault.testDuress(Fixture.passphrase, candidate: duress))
        expectError(.failed, "Choose another") {
            try fixture.space.createSpace(phrase: .random(), passphrase: Fixture.hiddenPassphrase)
        }
        try vault.changePassphrase(from: Fixture.passphrase, to: Fixture.passphrase)
        expectShut()
        expectError(.locked, "too many") { try fixture.space.createSpace(phrase: .random(), passphrase: wrong) }
        machine.wait(minutes: 10)
        #expect(try vault.unlock(Fixture.hiddenPassphrase).keys.root == hidden.space.keys.root)
    }

    @Test func aSpaceOfOnesOwnIsNoEndlessWayRoundTheBucket() throws {
        let hidden = try fixture.addHiddenSpace()
        fail(4)
        func guess(_ text: String, with phrase: RecoveryPhrase) throws {
            _ = try fixture.vault.recover(phrase: phrase, newPassphrase: Passphrase(text))
        }
        for number in 1...5 { try guess("guess \(number)", with: hidden.phrase) }
        expectError(.locked, "too many tries") { try guess("guess 6", with: hidden.phrase) }
        try guess("new", with: fixture.phrase)
    }

    @Test func askingAgainAndFolderPasswordsUseTheSameBucket() throws {
        _ = try fixture.addHiddenSpace()
        try fixture.confirmed().setPassword(Passphrase("folder"), ofFolder: "Health")
        expectError(.locked, "wrong passphrase") { try fixture.space.confirm(Fixture.hiddenPassphrase) }
        for _ in 0..<2 {
            expectError(.locked, "wrong password") { try fixture.space.confirm(password: wrong, ofFolder: "Health") }
        }
        expectError(.locked, "too many") {
            try fixture.space.confirm(password: Passphrase("folder"), ofFolder: "Health")
        }
        expectError(.locked, "too many") { try fixture.space.confirm(Fixture.passphrase) }
    }

    @Test func thePhraseGetsPastAnEmptyBucketForItsOwnSpaceAlone() throws {
        _ = try fixture.addHiddenSpace()
        fail(4)
        let new = Passphrase("new")
        _ = try fixture.vault.recover(phrase: fixture.phrase, newPassphrase: new)
        for _ in 0..<2 { _ = try fixture.vault.unlock(new) }
        expectError(.locked, "too many") { try fixture.vault.unlock(Fixture.hiddenPassphrase) }
        // That was a guess, so there are no more at the new passphrase either.
        expectError(.locked, "too many") { try fixture.vault.unlock(new) }
    }

    @Test func aLostRecordLeavesOneTry() throws {
        try flipByte(of: fixture.folder + "/tries")
        _ = try fixture.vault.unlock(Fixture.passphrase)
        fail(1)
        expectShut()
    }

    @Test func aDiskThatCannotBeWrittenGivesNoTriesForNothing() throws {
        let copy = try Fixture(copying: fixture, on: FaultyDisk(.fullDisk, at: 0).disk)
        _ = try copy.vault.unlock(Fixture.passphrase)
        for _ in 0..<5 { expectError(.locked, "wrong passphrase") { try copy.vault.unlock(wrong) } }
        expectError(.locked, "too many") { try copy.vault.unlock(Fixture.passphrase) }
        try Gate(vault: Vault(at: FilePath(copy.folder), surroundings: machine.surroundings)).spend(
            withPhraseOf: .first)
    }

    @Test func failedTriesAreShownOnceAndOnlyInTheFirstSpace() throws {
        _ = try fixture.addHiddenSpace()
        fail(2)
        #expect(fixture.paths(in: "failed").count == 2)
        #expect(try fixture.vault.unlock(Fixture.hiddenPassphrase).notices().value == "")
        let first = try fixture.vault.unlock(Fixture.passphrase)
        #expect(first.notices().value.contains("2 times since the last unlock, at 2023-11-14T22:13:20Z"))
        #expect(try first.events().count { $0 == "failed-try" } == 2)
        #expect(try fixture.vault.unlock(Fixture.passphrase).notices().value == "")
    }

    @Test func theCameraRunsOnlyInTheFolderWhereItWasSet() throws {
        let command = "echo ran >> \(fixture.scratch["log"]); printf zanzibar"
        expectError(.locked, "needed again") { try fixture.space.set("device.camera", to: command) }
        try fixture.confirmed().set("device.camera", to: command)
        let copy = try Fixture(copying: fixture)
        expectError(.locked) { try copy.vault.unlock(wrong) }
        fail(1)
        #expect(try contents(of: fixture.scratch["log"]) == Array("ran\n".utf8))
        try fixture.expectSound()
        let picture = try #require(fixture.space.fileDrops().added.first)
        #expect(
            try picture.folder == "Failed tries" && fixture.space.original(of: picture.id) == Array("zanzibar".utf8))
    }

    @Test func aSpaceOpensOnlyOnItsTrustedNetworksAndAHiddenOneDoesNotSaySo() throws {
        let hidden = try fixture.addHiddenSpace().space
        expectError(.locked) { try fixture.space.set("device.networks", to: "here") }
        _ = try hidden.didConfirm()
        expectError(.failed, "would not open again") { try hidden.set("device.networks", to: "02:00:00:00:00:99") }
        for space in [fixture.space, hidden] {
            _ = try space.didConfirm()
            try space.set("device.networks", to: "here")
        }
        _ = try fixture.vault.unlock(Fixture.hiddenPassphrase)
        for elsewhere in [["02:00:00:00:00:02"], []] {
            machine.gateways.value = elsewhere
            expectError(.refused, "trusted networks") { try fixture.vault.unlock(Fixture.passphrase) }
            expectError(.locked, "wrong passphrase") { try fixture.vault.unlock(Fixture.hiddenPassphrase) }
        }
        _ = try fixture.vault.recover(phrase: fixture.phrase, newPassphrase: Fixture.passphrase)
        #expect(try fixture.vault.unlock(Fixture.passphrase).settings()["device.networks"] == "any")
    }
}
