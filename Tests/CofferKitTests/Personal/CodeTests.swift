import CofferStore
import CofferTestSupport
import Foundation
import Synchronization
import Testing

@testable import CofferKit

struct CodeTests {
    /// RFC 4226, appendix D.
    private static let rfcCodes = ["755224", "287082", "359152", "969429", "338314", "254676", "287922"]
    private static let rfcSecret = "GEZDGNBVGY3TQOJQGEZDGNBVGY3TQOJQ"

    private func counted(_ counter: Int) throws -> CodeEntry {
        try CodeEntry(uri: "otpauth://hotp/Zanzibar:me?secret=\(Self.rfcSecret)&counter=\(counter)")
    }

    private func timed(_ label: String, _ secret: String) throws -> CodeEntry {
        try CodeEntry(uri: "otpauth://totp/\(label)?secret=\(secret)")
    }

    @Test func showingNeverSpendsACodeAndNextDoes() throws {
        try withVault { vault in
            let id = try vault.space.addCodes([counted(0)]).added[0].id
            let before = try snapshot(of: vault.folder + "/segments")
            #expect(
                try [vault.space.code(id), vault.space.code(named: "zanz"), vault.space.codes()[0]].map(\.value)
                    == Array(repeating: Self.rfcCodes[0], count: 3))
            #expect(try snapshot(of: vault.folder + "/segments") == before)
            #expect(try (1...3).map { _ in try vault.reopened().spendCode(id).value } == Array(Self.rfcCodes[1...3]))
        }
    }

    @Test func commandsThatSpendAtOnceEachGetACodeOfTheirOwn() throws {
        let vault = try Fixture()
        let id = try vault.space.addCodes([counted(0)]).added[0].id
        let spent = Mutex<[String]>([])
        Threads.run(6) {
            let code = try? vault.reopened().spendCode(id).value
            spent.withLock { $0.append(code ?? "") }
        }
        #expect(spent.withLock { $0.sorted() } == Self.rfcCodes.dropFirst().sorted())
    }

    @Test func theCounterIsCappedAndCanBeSetByHand() throws {
        let vault = try Fixture()
        let id = try vault.space.addCodes([counted(.max - 1)]).added[0].id
        #expect(try vault.space.spendCode(id).counter == .max)
        expectError(.failed, "highest") { try vault.space.spendCode(id) }
        var edit = CodeEdit()
        edit.counter = 2
        #expect(try vault.space.edit(code: id, edit).value == Self.rfcCodes[2])
        edit.counter = -1
        expectError(.invalid, "negative") { try vault.space.edit(code: id, edit) }
    }

    @Test func theCounterNeverFallsThroughSyncImportOrRestore() throws {
        let first = try Fixture()
        let id = try first.space.addCodes([counted(255)]).added[0].id
        let confirmation = try first.space.confirm(Fixture.passphrase)
        _ = try first.space.export(to: first.scratch["old"], secrets: confirmation)
        let second = try Fixture(copying: first)
        _ = try (first.space.spendCode(id), first.space.spendCode(id), second.space.spendCode(id))
        try second.receive(from: first)
        #expect(try second.space.code(id).counter == 257 && second.space.conflicts().isEmpty)

        #expect(try first.space.addCodes([counted(3)]).duplicates.count == 1 && first.space.code(id).counter == 257)
        #expect(
            try first.space.importExport(at: first.scratch["old"]).duplicates.count == 1
                && first.space.code(id).counter == 257)
        #expect(try first.space.addCodes([counted(300)]).added.isEmpty && first.space.code(id).counter == 300)

        try first.space.trash([id])
        let again = try first.space.addCodes([counted(0)]).added[0].id
        #expect(try first.space.spendCode(again).counter == 301)
        try first.space.purge([again])
        try first.space.restore([id])
        #expect(try first.space.code(id).counter == 301)
    }

    @Test func purgingTheCopyWithTheHighestCounterHandsItDown() throws {
        let first = try Fixture()
        let second = try Fixture(copying: first)
        let (low, high) = (
            try first.space.addCodes([counted(5)]).added[0].id, try second.space.addCodes([counted(50)]).added[0].id
        )
        try first.receive(from: second)
        try first.space.purge([high])
        #expect(try first.space.code(low).counter == 50)
    }

    @Test func aDuplicateHasTheSameSecretAndSettings() throws {
        let vault = try Fixture()
        let entries = try [
            timed("A:me", "AAAA"), timed("A:me", "BBBB"), timed("B:you", "aa aa"), timed("A:me", "AAAA&digits=8"),
        ]
        let report = try vault.space.addCodes(entries)
        #expect(report.added.count == 3 && report.duplicates.map(\.source) == ["B: you"])
        #expect(try vault.space.addCodes(entries).duplicates.count == 4)
    }

    @Test func aCodeIsFoundByAnyUniquePartOfItsNames() throws {
        let vault = try Fixture()
        let labels = ["Git:me", "GitHub:work@example.org", "GitHub:home@example.org", "Caf%C3%A9:x"]
        let ids = try vault.space.addCodes(
            labels.enumerated().map { try timed($1, ["AAAA", "BBBB", "CCCC", "DDDD"][$0]) }
        ).added.map(\.id)
        for (name, position) in [("git", 0), ("WORK", 1), ("hub home", 2), ("cafe", 3), (ids[1].short, 1)] {
            #expect(try vault.space.code(named: name).item.id == ids[position], "\(name)")
        }
        expectError(.ambiguous, "work@example.org") { try vault.space.code(named: "github") }
        try vault.space.trash([ids[3]])
        for name in ["cafe", "", "%", String(ids[0].short.prefix(5))] {
            expectError(.notFound) { try vault.space.code(named: name) }
        }
    }

    @Test func aSecretIsNeverListedSearchedOrGivenOutUnconfirmed() throws {
        try withVault { vault in
            var entry = try counted(0)
            entry.note = "the key is gezd gnbv gy3t qojq gezd gnbv gy3t qojq"
            let id = try vault.space.addCodes([entry]).added[0].id
            #expect(try !"\(vault.space.items()) \(vault.space.codes())".uppercased().contains("GEZD"))
            #expect(try vault.titles("gezd*").isEmpty && vault.titles("zanzibar") == ["Zanzibar (me)"])
            #expect(try vault.space.export(to: vault.scratch["out"]).leftOut.map(\.id) == [id])
            #expect(try snapshot(of: vault.scratch["out"]).values.allSatisfy { !$0.holds("GEZD".utf8) })
            expectError(.refused, "secret") {
                try vault.space.share(
                    [id], to: vault.scratch["s.age"], sealedTo: ShareSeal(password: Array("long enough".utf8)))
            }
            expectError(.locked) { try vault.space.confirm(Passphrase("wrong")) }
            let other = try Fixture()
            expectError(.locked) { try vault.space.codeEntries(confirmation: other.space.confirm(Fixture.passphrase)) }
            #expect(try vault.space.codeEntries(confirmation: vault.space.confirm(Fixture.passphrase)) == [entry])
        }
    }

    @Test func aConfirmationRunsOut() throws {
        let uptime = Shared(0)
        var surroundings = Fixture.surroundings
        surroundings.uptime = { uptime.value }
        let vault = try Fixture(surroundings)
        let confirmation = try vault.space.confirm(Fixture.passphrase)
        uptime.value = 299_000
        #expect(try vault.space.codeEntries(confirmation: confirmation).isEmpty)
        uptime.value = 301_000
        expectError(.locked, "again") { try vault.space.codeEntries(confirmation: confirmation) }
    }
}
