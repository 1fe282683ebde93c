import CofferAssist
import CofferCrypto
import CofferStore
import CofferTestSupport
import Foundation
import Testing

@testable import CofferKit

/// What the gate keeps, replaces, warns of and counts.
struct LedgerTests {
    @Test func aCrossingIsKeptVerbatimUntilAnyOfItsItemsIsPurgedAnywhere() throws {
        let desk = try Consulting()
        let ids = [try desk.note("One", "zanzibar \"lease\""), try desk.note("Two", "zanzibar rent")]
        let other = try Fixture(copying: desk.fixture)
        try desk.set { $0.newKey = "sk-secret" }
        _ = try desk.assistant().ask("where?", about: .batch(ids))
        let request = try desk.endpoint.takeRequests()[0]
        let (entry, text) = try desk.space.ledgerEntry(String(desk.space.ledger()[0].id.suffix(8)))
        #expect(text?.request == Array(request.body.utf8) && text?.reply?.holds("[DONE]".utf8) == true)
        #expect(entry.hash == SHA256.hash((text?.salt ?? []) + request.body.utf8).hex && entry.tokens == 123)
        let audit = try desk.space.auditEntries().map { "\($0)" }.joined()
        #expect(audit.contains(entry.hash) && !audit.contains("where"))

        let body = try #require(try JSONSerialization.jsonObject(with: Data(request.body.utf8)) as? [String: Any])
        #expect(
            Set(body.keys) == ["model", "messages", "store", "stream", "stream_options", "max_tokens", "temperature"])
        #expect(body["store"] as? Bool == false && request.headers["authorization"] == "Bearer sk-secret")
        #expect(
            Set(request.headers.keys) == [
                "host", "accept", "authorization", "content-type", "content-length", "user-agent",
            ])

        // The other device has not heard of the crossing.
        let share = try #require(
            try desk.space.storage.read { try $0.entry(.item(ids[1])) }[Field.crossingShares[entry.id]]
        ).value
        try other.space.purge([ids[1]])
        try desk.fixture.receive(from: other)
        desk.space.tidy()
        let cleared = try desk.space.ledgerEntry(entry.id)
        #expect(cleared.text == nil && cleared.entry.isCleared && cleared.entry.hash == entry.hash)
        #expect(
            try !desk.space.storedEntries().flatMap(\.facts).contains { $0.value == share }
                && desk.space.trashed().isEmpty)
        try desk.fixture.expectSound()

        try desk.set { $0.endpoint = desk.endpoint.remoteURL }
        _ = try desk.assistant().extract(from: ids[0])
        #expect(try desk.endpoint.takeRequests()[0].headers["authorization"] == nil, "a key is for one host")
    }

    @Test func destroyingAnAttachmentClearsWhatWasSentOfItsNote() throws {
        let desk = try Consulting()
        let id = try desk.note("Memo", "text")
        _ = try desk.space.attach([desk.fixture.scratch.write("a.txt", "zanzibar")], to: id)
        _ = try desk.assistant().ask("where?", about: .item(id))
        #expect(try desk.sent().contains("zanzibar"))
        _ = try desk.space.detach(["a.txt"], from: id)
        #expect(try desk.space.ledger().map(\.isCleared) == [true])
    }

    @Test func protectedNamesStayHereAndComeBackInTheAnswer() throws {
        let desk = try Consulting()
        try desk.space.changeProtectedNames(adding: ["Zoë Ångström", "Bank of Orkney", "王小明"])
        let id = try desk.note(
            "For ZOE ANGSTROM",
            "Ms Ångström, Zoë\nÅngström or Ång-\nström; zoeangstrom@x.example, zangstrom@x.example, zoe2024, Zoës, Angstroem. 给王小明的. The bank is Bank of Orkney. [NAME_1]"
        )
        try desk.endpoint.folder.write("answer", "[NAME_2] owes NAME_2's bank [NAME_1] [1]")
        var pieces: [String] = []
        let answer = try desk.assistant().ask("what does Zoë Ångström owe?", about: .item(id)) { pieces.append($0) }
        let sent = try desk.sent().folded
        #expect(
            !["zoe", "angstr", "strom", "orkney", "小明"].contains(where: sent.contains) && sent.contains("example"))
        #expect(answer.text == "Zoë Ångström owes Zoë Ångström's bank [NAME_1] [1]" && pieces.joined() == answer.text)
        #expect(pieces.count > 3 && answer.sources.map(\.isCited) == [true])
        _ = try desk.assistant().research("Zoë Ångström divorce")
        try desk.endpoint.folder.write("answer", #"{"rent of [NAME_1]": null}"#)
        let fields = try desk.assistant().extract(from: desk.note("Bare", "text"), fields: ["rent of Zoë"]).fields
        #expect(fields.map(\.name) == ["rent of Zoë"])
        #expect(try !desk.sent().folded.contains("zo"))
    }

    @Test func theLeakCheckWarnsOfOverlapAloneTogetherAndByParaphrase() throws {
        let desk = try Consulting()
        try desk.space.mark(folder: "Lawyer", as: .privileged)
        let advice = try desk.note(
            "Advice", "Our firm will purchase the rival Kestrel next spring for forty million, case 7712345.",
            in: "Lawyer")
        func warnings(_ query: String) throws -> [String] { try desk.assistant().research(query).warnings }
        #expect(try warnings("how does a firm value a rival?") == [] && desk.asked.value.isEmpty)
        #expect(
            try warnings("firm purchase rival Kestrel next spring") == [
                "the text overlaps the privileged item \(advice.short)"
            ])
        #expect(try warnings("court case 7712345").count == 1 && desk.asked.value.count == 2)

        var details = ItemEdit()
        details.fields = ["account": "GB29 NWBK 6016 1331 9268 19"]
        try desk.space.edit([advice], details)
        #expect(try warnings("whose is GB29NWBK60161331926819").count == 1)
        try desk.space.changeProtectedNames(adding: ["Kestrel"])
        #expect(try warnings("purchase rival Kestrel next spring forty").count == 1)
        try desk.space.changeProtectedNames(removing: ["Kestrel"])
        let opaque = try desk.fixture.add("old.bin", noise(100), reads: true) { $0.folder = "Lawyer" }.id
        #expect(try warnings("otters").map { $0.contains("does not have all the text") } == [true])
        try desk.space.purge([opaque])

        try desk.set { $0.search = desk.endpoint.remoteURL }
        #expect(try warnings("firm purchase rival") == [])
        #expect(try warnings("spring forty million").map { $0.hasPrefix("together with earlier") } == [true])

        let paraphrase = "our company will acquire the competitor Kestrel, forty million in April"
        #expect(try warnings(paraphrase) == [])
        try desk.set { ($0.embeddingEndpoint, $0.embeddingModel) = (desk.endpoint.url, "e") }
        #expect(try warnings(paraphrase) == ["the text may paraphrase the privileged item \(advice.short)"])
        _ = try desk.sent()
        #expect(
            try warnings("opening hours of the library") == [] && !desk.sent().contains("Kestrel"),
            "its vectors are kept")

        try desk.endpoint.folder.write("fault", "malformed ok")
        #expect(try warnings("opening hours").map { $0.contains("could not run") } == [true])
        #expect(try desk.space.ledger()[0].warnings.count == 1)
        try desk.space.mark([advice], as: .neverAI)
        try desk.set { $0.embeddingModel = "another" }
        #expect(
            try warnings("opening hours").map { $0.contains("could not run") } == [true]
                && !desk.sent().contains("Kestrel"))
        expectError(.invalid, "loopback") { try desk.set { $0.embeddingEndpoint = desk.endpoint.remoteURL } }
    }

    @Test func budgetsReserveTheWorstCaseAndSettleOnWhatIsReported() throws {
        let machine = TestMachine()
        let desk = try Consulting(machine.surroundings)
        let id = try desk.note("Lease", "text")
        func used() throws -> Int { try desk.space.assistantBudgets().day.tokens }
        var reserved = 0
        _ = try desk.assistant().ask("when?", about: .item(id)) { _ in reserved = (try? used()) ?? 0 }
        let oneTry = reserved / 3
        #expect(try oneTry > 2048 && used() == 123)
        for (faults, cost) in [
            ("no-usage", oneTry), ("429 503 ok", 2 * oneTry + 123), ("500", 3 * oneTry), ("cut", oneTry),
            ("not-http", oneTry),
        ] {
            try desk.endpoint.folder.write("fault", faults)
            let before = try used()
            _ = try? desk.assistant().ask("when?", about: .item(id))
            #expect(try used() - before == cost, "\(faults)")
        }
        #expect(try desk.endpoint.takeRequests().count == 10)
        try desk.endpoint.folder.write("fault", "ok")

        try desk.space.set("ai.tokens-per-day", to: "\(used() + reserved - 1)")
        expectError(.refused, "day's budget of tokens") { try desk.assistant().ask("when?", about: .item(id)) }
        expectError(.locked) { try desk.space.set("ai.tokens-per-day", to: nil) }
        machine.wait(minutes: 24 * 60)
        try desk.space.set("ai.actions-per-month", to: "7")
        _ = try desk.assistant().ask("when?", about: .item(id))
        expectError(.refused, "month's budget of actions") { try desk.assistant().research("otters") }
        #expect(try desk.endpoint.takeRequests().count == 1)
    }

    @Test func aBadReplyIsNamedAndChangesNothing() throws {
        let desk = try Consulting()
        let id = try desk.fixture.add("scan.txt", text: "zanzibar").id
        let faults = [
            "429": "too many requests", "503": "busy or failing", "401": "refused the key",
            "redirect": "no redirect is followed",
            "malformed": "malformed", "empty": "empty reply", "blank": "empty answer", "html": "OpenAI-compatible",
            "length": "before the answer was whole", "long": "too long for the model",
        ]
        for (fault, words) in faults {
            try desk.endpoint.folder.write("fault", fault)
            expectError(.failed, words) { try desk.assistant().name(.item(id)) }
        }
        #expect(try !desk.sent().contains("elsewhere"))
        try desk.endpoint.folder.write("fault", "cut")
        expectError(.failed, "cut its answer short") { try desk.assistant().translate(id, into: "French") }
        try desk.endpoint.folder.write("fault", "ok")
        for answer in [
            "Sure!", #"{"title": "A", "type": "weapon", "folder": ""}"#, #"{"title": 7, "type": "tax", "folder": ""}"#,
        ] {
            try desk.endpoint.folder.write("answer", answer)
            expectError(.failed, "not in the form") { try desk.assistant().name(.item(id)) }
        }
        try desk.endpoint.folder.write("fault", "wait")
        try desk.set { $0.deadline = 1 }
        expectError(.failed, "did not finish within") { try desk.assistant().name(.item(id)) }
        let item = try desk.space.item(id)
        #expect(try item.title == "scan" && item.folder == "" && Set(desk.space.ledger().map(\.outcome)) == ["failed"])
        try desk.fixture.expectSound()
    }

    @Test func aLongTextIsTranslatedInPartsAndIsTooLongToExtractFrom() throws {
        let desk = try Consulting()
        let lines = (0..<60).map { "Zeile \($0) über die Miete, 日本語." }
        let id = try desk.note("Vertrag", lines.joined(separator: "\n"))
        try desk.set { $0.context = 1024 }
        expectError(.failed, "too long for the model") { try desk.assistant().extract(from: id) }
        try desk.endpoint.folder.write("answer", "<think>hm</think>\n\nPart")
        let made = try desk.assistant().translate(id, into: "English")
        let requests = try desk.endpoint.takeRequests()
        #expect(requests.count > 5 && made.text == requests.map { _ in "Part" }.joined(separator: "\n"))
        #expect(lines.allSatisfy { line in requests.count { $0.body.contains(line) } == 1 })
        #expect(try desk.space.assistantBudgets().day.actions == 1 && desk.asked.value.count == 1)
    }
}
