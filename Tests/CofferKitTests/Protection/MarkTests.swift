import CofferStore
import CofferTestSupport
import Testing

@testable import CofferKit

struct MarkTests {
    let machine = TestMachine()
    let fixture: Fixture
    var space: Space { fixture.space }

    init() throws { fixture = try Fixture(machine.surroundings) }

    @Test func thePassphraseOpensProtectedItemsForAMinuteAndAnUnlockDoesNot() throws {
        let id = try fixture.add("passport.txt", text: "zanzibar") { $0.type = "ID" }.id
        let unlocked = try fixture.vault.unlock(Fixture.passphrase)
        expectError(.locked, "needed again to open \"passport\"") { try unlocked.text(of: id) }
        try unlocked.confirm(Fixture.passphrase)
        machine.wait(seconds: 59)
        #expect(try unlocked.text(of: id) == ["zanzibar"])
        machine.wait(seconds: 1)
        expectError(.locked) { try unlocked.text(of: id) }

        try space.set("protect.time", to: "5s")
        try unlocked.confirm(Fixture.passphrase)
        machine.wait(seconds: 5)
        #expect(try unlocked.item(id).isWithheld)
    }

    @Test func searchMatchesOnlyTheTitleAndSaysTheSameWhateverTheQuery() throws {
        try fixture.add("letter.txt", text: "zanzibar statement")
        try fixture.add("scan.txt", text: "zanzibar") {
            ($0.title, $0.type, $0.folder) = ("Bank statement", "bank", "Money")
        }
        #expect(try fixture.titles("statement") == ["Bank statement", "letter"])
        #expect(try fixture.titles("kind:document stat*") == ["Bank statement", "letter"])
        for query in [
            "scan", "money", "type:bank", "folder:Money", "bank zanzibar", "bank -zanzibar", "bank -absent",
            "bank -tag:x",
        ] {
            #expect(try fixture.titles(query) == [] && space.search(query).withheld == 1, "\(query)")
        }
        try fixture.confirmed().set("protect.types", to: "letter")
        #expect(try fixture.titles("money") == ["Bank statement"] && space.search("absent").withheld == 0)
    }

    @Test func anyEditThatTakesProtectionAwayAsksFirst() throws {
        let ids = try ["own", "typed", "filed"].enumerated().map { try fixture.add("\($1).bin", noise(9, seed: $0)).id }
        try space.mark([ids[0]])
        try fixture.edit(ids[1]) { $0.type = "medical" }
        try fixture.edit(ids[2]) { $0.folder = "Private/Old" }
        try space.mark(folder: "Private")
        let ways: [(Space) throws -> Any] = [
            { try $0.unmark([ids[0]]) }, { _ in try fixture.edit(ids[1]) { $0.type = "" } },
            { _ in try fixture.edit(ids[2]) { $0.folder = "" } }, { try $0.renameFolder("Private/Old", to: "Open") },
            { try $0.unmark(folder: "Private") }, { try $0.set("protect.types", to: "none") },
        ]
        for way in ways { expectError(.locked, "needed again") { try way(space) } }
        #expect(try space.items().allSatisfy(\.isWithheld))
        #expect(try fixture.edit(ids[2]) { $0.title = "renamed" }.title == "renamed")

        let open = try fixture.confirmed()
        expectError(.refused, "from its type") { try open.unmark([ids[1]]) }
        expectError(.refused, "from its folder") { try open.unmark([ids[2]]) }
        #expect(try open.renameFolder("Private", to: "Mine").map(\.marks) == [[.protected]])
        #expect(try open.unmark([ids[0]])[0].marks == [] && open.events().last == "unmark")
    }

    @Test func aSecondReadingThatFindsAnotherTypeTakesNoProtectionAway() throws {
        let id = try fixture.add(
            "scan.txt", text: "Bank statement\nIBAN DE89\nOpening balance 10.00\nClosing balance 12.00"
        ).id
        #expect(try fixture.confirmed().item(id).type == "bank")
        try space.change { try $0.file(id, pages: ["Invoice\nInvoice number 7\nAmount due 12.00"]) }
        #expect(try fixture.confirmed().item(id).type == "invoice" && space.item(id).isWithheld)
    }

    @Test(arguments: [
        ("lock.idle", "5m", "2h"), ("protect.time", "10s", "2m"), ("protect.types", "id,tax,bank,medical,will", "id"),
        ("export.strip", "all", "location"), ("filing.auto", "on", "off"), ("device.audit", "on", "off"),
        ("device.mode", "travel", "away"),
    ])
    func looseningASettingTakesThePassphraseEachTime(name: String, stricter: String, looser: String) throws {
        try space.set(name, to: stricter)
        let strict = try space.settings()
        expectError(.locked, "needed again") { try space.set(name, to: looser) }
        #expect(try space.settings() == strict)
        let open = try fixture.confirmed()
        try open.set(name, to: looser)
        #expect(try space.settings() != strict && space.auditEntries().last?.details["name"] == name)
        try open.set(name, to: stricter)
        expectError(.locked, "needed again") { try open.set(name, to: looser) }
    }

    @Test func theAwayModeAsksForEveryExport() throws {
        try space.setMode(.away)
        let open = try fixture.confirmed()
        try open.backUp(to: fixture.scratch["one"])
        expectError(.locked, "away mode") { try open.backUp(to: fixture.scratch["two"]) }
    }

    @Test func anImportLoosensNothing() throws {
        try fixture.confirmed().set("protect.types", to: "none")
        try space.mark(folder: "Private")
        try fixture.add("a.bin", noise(9))
        _ = try space.export(to: fixture.scratch["export"])
        let other = try Fixture()
        _ = try other.space.importExport(at: fixture.scratch["export"])
        #expect(try other.space.settings()["protect.types"] == "bank,id,medical,tax")
        #expect(try other.confirmed().markedFolders() == ["Private": [.protected]])
    }

    @Test func aFoldersPasswordIsNotReplacedByThePassphraseButGoesWithThePhrase() throws {
        let id = try fixture.add("a.bin", noise(9)) { $0.folder = "Health" }.id
        expectError(.locked, "needed again") { try space.setPassword(Passphrase("folder"), ofFolder: "Health") }
        let open = try fixture.confirmed()
        try open.setPassword(Passphrase("folder"), ofFolder: "Health")
        let ways: [() throws -> Any] = [
            { try open.original(of: id) }, { try open.removePassword(ofFolder: "Health") },
            { try open.setPassword(Passphrase("other"), ofFolder: "Health") },
            { try open.renameFolder("Health", to: "") },
        ]
        for way in ways { expectError(.locked, "password of the folder", way) }
        expectError(.locked, "not this space's") { try open.removePassword(ofFolder: "Health", phrase: .random()) }
        try space.removePassword(ofFolder: "Health", phrase: fixture.phrase)
        #expect(try space.original(of: id) == noise(9))
    }

    @Test func ofTwoDevicesChoicesTheStricterHolds() throws {
        let ids = try (0..<3).map { try fixture.add("\($0).bin", noise(9, seed: $0)).id }
        try space.mark([ids[0]])
        let second = try Fixture(copying: fixture)
        try second.confirmed().unmark([ids[0]])
        try fixture.confirmed().unmark([ids[0]])
        try space.mark([ids[0]])
        for (device, type, types) in [(fixture, "tax", "tax,will"), (second, "letter", "zoo")] {
            try device.edit(ids[1]) { $0.type = type }
            try device.confirmed().set("protect.types", to: types)
        }
        try second.edit(ids[2]) { $0.type = "will" }
        try second.receive(from: fixture)
        #expect(try second.space.items().map(\.isWithheld) == [true, true, true])
    }

    @Test(arguments: [true, false])
    func textThatOutlivesAPurgeKeepsItsMark(isMarkedWherePurged: Bool) throws {
        let note = try space.addNote(NoteDraft(title: "Diary", text: "one"))
        let second = try Fixture(copying: fixture)
        try second.space.setText("zanzibar", of: note.id)
        try (isMarkedWherePurged ? space : second.space).mark([note.id])
        try space.purge([note.id])
        try fixture.receive(from: second)
        space.tidy()
        let rescued = try #require(space.trashed().first)
        #expect(try rescued.isWithheld && fixture.confirmed().note(rescued.id).text == "zanzibar")
    }

    @Test func aPrivilegedFileThatCanHaveNoWatermarkStaysAndEditsAreAudited() throws {
        try space.mark(folder: "Law", as: .privileged)
        let (binary, text) = (
            try fixture.add("a.bin", noise(999)) { $0.folder = "Law" },
            try fixture.add("b.txt", text: "words") { $0.folder = "Law" }
        )
        let plain = try fixture.add("c.bin", noise(9))
        let report = try space.export(to: fixture.scratch["out"])
        #expect(
            report.exported.map(\.id) == [text.id, plain.id]
                && report.skipped[0].reason.contains("cannot be watermarked"))
        #expect(try contents(of: fixture.scratch["out/Law/b.txt"]) == Array("PRIVILEGED 2023-11-14\n\nwords".utf8))
        for item in [binary, plain] { try fixture.edit(item.id) { $0.title = "new" } }
        #expect(try space.auditEntries().filter { $0.event == "edit" }.map(\.items) == [[binary.id]])
    }
}
