import CofferPeers
import CofferSamples
import CofferTestSupport
import Testing

@testable import CofferKit
@testable import CofferWeb

struct AppTests {
    let machine = TestMachine()
    let fixture: Fixture

    init() throws { fixture = try Fixture(machine.surroundings) }

    func receiver() throws -> Receiver {
        try Receiver(.upload { _ in }, of: fixture.space, on: NetworkAddress(host: "127.0.0.1", port: 0)) { false }
    }

    @Test func theAppLocksWhenIdleHoweverOftenThePageAsks() throws {
        let client = try AppClient(fixture.space)
        machine.wait(minutes: 14)
        _ = try client.text("POST activity")
        for state in ["open", "open", "locked"] {
            machine.wait(minutes: 6)
            #expect(try client.text("GET state").contains(#""state":"\#(state)""#))
        }
        #expect(throws: Failure.self) { try client.text("GET items") }
    }

    @Test func receivingStopsAfterFiveIdleMinutesAndOnAChangeOfMode() throws {
        let first = try receiver()
        machine.wait(minutes: 4)
        let second = try receiver()
        #expect(first.whyEnded == nil && first.fingerprint != second.fingerprint)
        machine.wait(minutes: 1)
        #expect(first.whyEnded == "it was idle for 5 minutes" && second.whyEnded == nil)
        try fixture.space.setMode(.away)
        #expect(second.whyEnded == "the mode was changed")
    }

    @Test func sharedCodesNeverMoveACounterAndGoOnceTheyAreMarked() throws {
        let entry = try CodeEntry(uri: "otpauth://hotp/example:me?secret=JBSWY3DPEHPK3PXP&counter=7")
        let id = try fixture.space.addCodes([entry]).added[0].id
        let view = try fixture.space.shareCodes([id])
        #expect(try (view.codes() + view.codes()).map(\.counter) == [7, 7])
        try fixture.space.mark([id])
        #expect(try view.codes().isEmpty)
    }

    @Test func aListIsBrowsedInPartsWithTheLatestFirst() throws {
        var ids: [Item.ID] = []
        for number in 0..<7 {
            machine.wait(minutes: 1)
            ids.insert(try fixture.add("\(number).txt", text: "file \(number)").id, at: 0)
        }
        try fixture.space.trash([ids.removeFirst()])
        _ = try fixture.edit(ids[0]) { $0.isReviewed = true }
        try fixture.space.mark([ids[1]])
        var filter = ItemFilter()
        filter.kinds = [.document, .mail]
        let parts = try [0..<4, 4..<8].map { try fixture.space.browse(filter, range: $0) }
        #expect(parts.flatMap(\.hits).map(\.item.id) == ids && parts.map(\.total) == [6, 6])
        filter.onlyToReview = true
        #expect(try fixture.space.browse(filter, range: 0..<9).hits.map(\.item.id) == Array(ids[2...]))
        #expect(try fixture.space.search("is:new").total == 4)
    }

    @Test func aRotationToAPhraseThatIsOrWasInUseChangesNothing() throws {
        let (item, hidden, second) = (
            try fixture.add("a.txt", text: "zanzibar"), try fixture.addHiddenSpace(), RecoveryPhrase.random()
        )
        _ = try fixture.vault.rotate(Fixture.passphrase, to: second)
        for phrase in [second, fixture.phrase, hidden.phrase] {
            expectError(.invalid, "in use") { try fixture.vault.rotate(Fixture.passphrase, to: phrase) }
        }
        #expect(try fixture.vault.unlock(Fixture.passphrase).original(of: item.id) == Array("zanzibar".utf8))
        #expect(try fixture.vault.unlock(Fixture.hiddenPassphrase).keys.root == hidden.space.keys.root)
    }

    @Test func aDownloadEndsWithAChangeOfMode() throws {
        let (client, id) = (try AppClient(fixture.space), try fixture.add("a.txt", text: "zanzibar").id)
        let copy = try fixture.space.outgoingCopy(of: id, attachment: nil, strip: nil, monitor: Monitor())
        let offer = try client.open.offer(copy).text
        #expect(try client.text("HEAD downloads/\(offer)") == "zanzibar")
        try fixture.space.setMode(.travel)
        expectError(.notFound) { try client.text("GET downloads/\(offer)") }
    }

    @Test func aPDFWithAPasswordIsNotCalledDamaged() throws {
        let plain = try fixture.scratch.write("plain.pdf", SamplePDF.make([[.type(Sheet("Plain", []))]]))
        let item = try fixture.add("locked.pdf", Peer.run(["qpdf", "--encrypt", "a", "b", "256", "--", plain, "-"]))
        expectError(.failed, "has a password") { try AppClient(fixture.space).bytes("GET items/\(item.id)/pages/1") }
    }

    @Test func aSyncedNoteHasMoreThanOneCopy() throws {
        try fixture.space.addNote(NoteDraft(title: "Note", text: "text"))
        #expect(try fixture.space.syncStatus().itemsWithOneCopy == 1)
        try fixture.space.addRemote("box", location: fixture.scratch["box"])
        _ = try fixture.space.sync()
        #expect(try fixture.space.syncStatus().itemsWithOneCopy == 0)
    }

    @Test func anyPartOfAnOutgoingCopyIsThatPartOfTheWhole() throws {
        let item = try fixture.add("a.bin", Array(0..<200))
        let blob = try #require(fixture.space.storage.read { try $0.existingRecord(item.id).original })
        var file = OutgoingFile(blob: blob, locations: nil, storage: fixture.space.storage)
        file.copy = .init([.original(0..<10), .zeros(5), .bytes([1, 2, 3]), .original(190..<200)])
        let whole: [UInt8] = Array(0..<10) + [0, 0, 0, 0, 0, 1, 2, 3] + Array(190..<200)
        for start in whole.indices {
            for end in [start + 1, whole.count] {
                var part: [UInt8] = []
                try file.read(start..<end) { part += $0 }
                #expect(part == Array(whole[start..<end]))
            }
        }
    }
}
