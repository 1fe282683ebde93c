import CofferAssist
import CofferSamples
import CofferStore
import CofferTestSupport
import Testing

@testable import CofferKit

/// Every action against every mark and mode, by what a server on loopback really got.
struct EgressTests {
    enum Marking: CaseIterable {
        case none, protected, byPassword, privileged, neverAI, neverAIFolder, refused, trashed, unknown, hidden
    }
    enum Outcome { case sent, asks, refused }

    typealias Action = (
        name: String, isExplicit: Bool, run: (Assistant, _ subject: Item.ID, _ plain: Item.ID) throws -> Any
    )

    var actions: [Action] {
        [
            ("name", true, { assistant, subject, _ in try assistant.name(.item(subject)) }),
            ("ask", true, { assistant, subject, _ in try assistant.ask("what is there?", about: .item(subject)) }),
            ("extract", true, { assistant, subject, _ in try assistant.extract(from: subject) }),
            ("translate", true, { assistant, subject, _ in try assistant.translate(subject, into: "French") }),
            ("read", true, { assistant, subject, _ in try assistant.read(page: 1, of: subject) }),
            ("name a batch", false, { try $0.name(.batch([$1, $2])) }),
            ("ask of a batch", false, { try $0.ask("what is there?", about: .batch([$1, $2])) }),
            ("ask of the space", false, { assistant, _, _ in try assistant.ask("which animal?") }),
        ]
    }

    /// The rules of docs/assistant.md, written out apart from the code that has them.
    func expected(_ marking: Marking, _ mode: Mode, isExplicit: Bool, isLocal: Bool, isConfirmed: Bool) -> Outcome {
        if mode >= .travel || [.neverAI, .neverAIFolder, .refused, .trashed, .unknown].contains(marking) {
            return .refused
        }
        if !isLocal, [.privileged, .hidden].contains(marking) { return .refused }
        if [.protected, .byPassword].contains(marking) { return !isExplicit ? .refused : isConfirmed ? .sent : .asks }
        return mode == .away && !isConfirmed ? .asks : .sent
    }

    @Test(arguments: Marking.allCases)
    func onlyWhatTheRulesAllowIsSent(marking: Marking) throws {
        let desk = try Consulting(TestMachine().surroundings)
        let base = try marking == .hidden ? desk.fixture.addHiddenSpace().space : desk.space
        func opened(confirmed: Bool) throws -> Space {
            let space = Space(vault: base.vault, keys: base.keys)
            if confirmed { _ = try space.didConfirm() }
            if confirmed, marking == .byPassword, try !space.markedFolders().isEmpty {
                try space.confirm(password: Passphrase("folder"), ofFolder: "Papers")
            }
            return space
        }
        let (open, shut) = (try opened(confirmed: true), try opened(confirmed: false))
        var options = AddOptions()
        options.details.folder = "Papers"
        options.details.title = "Wombat"
        let pdf = try SamplePDF.make([[.type(Sheet("Animal", ["a quokka"], width: 200, height: 120))]])
        let subject = try open.add([desk.fixture.scratch.write("in/paper.pdf", pdf)], options: options).added[0].id
        let plain = try open.addNote(NoteDraft(title: "Plain", text: "an animal, the heron")).id
        var card = CardEdit()
        (card.details.title, card.secrets) = ("animal card", ["number": "4111111111111111"])
        let secrets = [
            try open.addCard(card).id,
            try open.addCodes([CodeEntry(uri: "otpauth://totp/animal:okapi?secret=JBSWY3DPEHPK3PXP")]).added[0].id,
        ]
        switch marking {
        case .none, .hidden: break
        case .protected: try open.mark([subject])
        case .byPassword: try open.setPassword(Passphrase("folder"), ofFolder: "Papers")
        case .privileged: try open.mark(folder: "Papers", as: .privileged)
        case .neverAI: try open.mark([subject], as: .neverAI)
        case .neverAIFolder: try open.mark(folder: "Papers", as: .neverAI)
        case .refused: expectError(.refused, "remembered") { try desk.assistant(.never).extract(from: subject) }
        case .trashed: try open.trash([subject])
        case .unknown: try open.mark([subject], as: Mark(stored: "from-the-future"))
        }
        if marking == .byPassword { try open.confirm(password: Passphrase("folder"), ofFolder: "Papers") }

        for (isLocal, mode) in [true, false].flatMap({ isLocal in
            [Mode.home, .away, .travel, .maximum].map { (isLocal, $0) }
        }) {
            _ = try open.didConfirm()
            try open.setMode(.home)
            try desk.set(in: open) {
                ($0.isOn, $0.model, $0.endpoint) = (true, "m", isLocal ? desk.endpoint.url : desk.endpoint.remoteURL)
            }
            try open.setMode(mode)
            for (action, isConfirmed) in actions.flatMap({ [($0, false), ($0, true)] }) {
                // Confirming changes nothing here, and each request costs two commits.
                if isConfirmed, mode == .home, ![.protected, .byPassword].contains(marking) { continue }
                if isConfirmed { _ = try open.didConfirm() }
                let result = Result { try action.run(desk.assistant(in: isConfirmed ? open : shut), subject, plain) }
                let (sent, label) = (
                    try desk.sent(), "\(action.name), \(mode), local \(isLocal), confirmed \(isConfirmed)"
                )
                let wanted = expected(
                    marking, mode, isExplicit: action.isExplicit, isLocal: isLocal, isConfirmed: isConfirmed)
                #expect(
                    ["quokka", "Wombat", "image/jpeg"].contains(where: sent.contains) == (wanted == .sent), "\(label)")
                #expect(
                    !["Papers", "paper.pdf", "4111", "okapi", "animal card", subject.short].contains(
                        where: sent.contains), "\(label)")
                let others = expected(
                    marking == .hidden ? .hidden : .none, mode, isExplicit: false, isLocal: isLocal,
                    isConfirmed: isConfirmed)
                #expect(sent.contains("heron") == (!action.isExplicit && others == .sent), "\(label)")
                if !sent.isEmpty { #expect(throws: Never.self, "\(label)") { try result.get() } }
                guard sent.isEmpty, case .failure(let error) = result else { continue }
                // Of two reasons, either may be the one that is given.
                let codes: [CofferError.Code] =
                    wanted == .asks ? [.locked] : isConfirmed ? [.refused] : [.refused, .locked]
                #expect(codes.contains(CofferError(error).code), "\(label): \(error)")
            }
            guard marking == .none || marking == .hidden else { continue }
            _ = try open.didConfirm()
            if mode == .home { try desk.set(in: open) { $0.search = desk.endpoint.url } }
            _ = try? desk.assistant(in: open).research("otters")
            #expect(try desk.sent() == (mode < .travel && marking == .none ? "/search?format=json&q=otters " : ""))
            guard mode == .home else { continue }
            for (action, id) in actions.filter(\.isExplicit).flatMap({ action in secrets.map { (action, $0) } }) {
                expectError(.refused, "holds a secret") { try action.run(desk.assistant(in: open), id, plain) }
            }
            #expect(try desk.sent() == "")
        }
    }

    @Test func aNewVaultSendsNothingAndNorDoesOneThatIsTurnedOff() throws {
        let (desk, new) = (try Consulting(), try Fixture())
        try desk.set { $0.isOn = false }
        for space in [new.space, desk.space] {
            let id = try space.addNote(NoteDraft(title: "Note", text: "an animal")).id
            for action in actions {
                expectError(.refused, "is off") { try action.run(desk.assistant(in: space), id, id) }
            }
            expectError(.refused, "is off") { try desk.assistant(in: space).research("otters") }
            space.nameNewItems([id])
            #expect(try space.ledger().isEmpty)
        }
        #expect(try desk.sent() == "" && desk.asked.value.isEmpty)
    }

    @Test(arguments: ["mark", "protect", "trash", "purge", "mode", "off"])
    func aResultThatComesAfterTheRulesHaveChangedIsDropped(change: String) throws {
        let desk = try Consulting()
        let id = try desk.note("Lease", "the flat in zanzibar")
        try desk.endpoint.folder.write("fault", "wait")
        var hasChanged = false
        expectError(.refused, "dropped") {
            try desk.assistant().ask("where?", about: .item(id)) { _ in
                guard !exchange(&hasChanged, with: true) else { return }
                #expect(throws: Never.self) {
                    switch change {
                    case "mark": try desk.space.mark([id], as: .neverAI)
                    case "protect": try desk.space.mark([id])
                    case "trash": try desk.space.trash([id])
                    case "purge": try desk.space.purge([id])
                    case "mode": try desk.space.setMode(.away)
                    default: try desk.set { $0.isOn = false }
                    }
                    try desk.endpoint.folder.write("go", "")
                }
            }
        }
        let space = try desk.fixture.confirmed()
        let (entry, text) = try space.ledgerEntry(space.ledger()[0].id)
        #expect(entry.outcome == "dropped" && text?.reply == nil)
        try desk.fixture.expectSound()
    }

    @Test func consentIsForOneItemAndOneHostAndARefusalStands() throws {
        let desk = try Consulting()
        let ids = try (0..<3).map { try desk.note("Note \($0)", "text") }
        func asks(_ answer: ConsentRequest.Answer, about id: Item.ID) throws -> Bool {
            desk.asked.value = []
            _ = try desk.assistant(answer).extract(from: id)
            return !desk.asked.value.isEmpty
        }
        #expect(try asks(.once, about: ids[0]) && asks(.always, about: ids[0]) && !asks(.never, about: ids[0]))
        #expect(try asks(.once, about: desk.space.duplicate(ids[0]).id))
        try desk.set { $0.endpoint = desk.endpoint.remoteURL }
        #expect(try asks(.once, about: ids[0]) && desk.asked.value.map(\.isLocal) == [false])

        expectError(.refused) { try asks(.never, about: ids[1]) }
        expectError(.refused, "was refused") { try asks(.always, about: ids[1]) }
        expectError(.refused, "was refused") { try asks(.once, about: desk.space.convert(ids[1], to: .docx).id) }
        expectError(.locked) { try desk.space.forgetConsent(of: [ids[1]]) }
        try desk.fixture.confirmed().forgetConsent(of: [ids[1]])
        desk.asked.value = []
        #expect(try desk.assistant().name(.batch(ids)).named.count == 3 && desk.asked.value.map(\.items.count) == [3])
    }

    @Test func automaticNamingCoversOnlyWhatThisDeviceAddsAfterwards() throws {
        let machine = TestMachine()
        var surroundings = machine.surroundings
        surroundings.didRead = { $0.nameNewItems($1, monitor: $2) }
        let desk = try Consulting(surroundings)
        try desk.fixture.add("a.txt", text: "before the switch")
        let unread = try desk.fixture.add("b.txt", Array("stored earlier".utf8))
        let other = try Fixture(copying: desk.fixture)
        machine.wait(seconds: 1)
        try desk.set { $0.namesAutomatically = true }
        let synced = try other.add("c.txt", Array("from another device".utf8))
        try desk.fixture.receive(from: other)
        _ = try desk.space.read([unread.id, synced.id])
        _ = try desk.space.convert(unread.id, to: .docx)
        try desk.fixture.add("d.txt", text: "my own title") { $0.title = "Mine" }
        try desk.fixture.add("e.txt", text: "a protected type") { $0.type = "tax" }
        #expect(try desk.sent() == "")
        let named = try desk.fixture.add("f.txt", text: "a new lease")
        #expect(try named.title == "Lease of the flat" && named.hasUsedAI && desk.sent().contains("a new lease"))
    }

    @Test func aModelCanProtectAnItemAndCannotUnprotectOne() throws {
        let desk = try Consulting()
        let space = try desk.fixture.confirmed()
        let (plain, tax) = (
            try desk.fixture.add("a.txt", text: "words").id,
            try desk.fixture.add("b.txt", text: "more") { $0.type = "tax" }.id
        )
        var options = NamingOptions()
        #expect(try desk.assistant(in: space).name(.item(tax)).named.map(\.kept) == [["type"]])
        options.replaces = true
        let renamed = try desk.assistant(in: space).name(.item(tax), options: options).named[0].item
        #expect(renamed.type == "contract" && renamed.isProtected)
        try desk.endpoint.folder.write("answer", #"{"title": "A\u001b[2J\nB", "type": "medical", "folder": "../x/."}"#)
        _ = try desk.assistant().name(.item(plain))
        let named = try space.item(plain)
        #expect(named.isProtected && named.title == "A [2J B" && named.folder == "x")

        try desk.endpoint.folder.write("answer", "![](https://evil.example/leak) <img src=x> [1]")
        try space.mark([plain], as: .privileged)
        let note = try desk.assistant(in: space).ask("what?", about: .item(plain)).save()
        #expect(note.marks == [.privileged, .protected] && note.hasUsedAI)
        #expect(try space.note(note.id).text.hasPrefix(#"![]\(https\://evil.example/leak) \<img"#))
        expectError(.locked) { try desk.space.ledgerEntry(space.ledger()[0].id) }
    }
}
