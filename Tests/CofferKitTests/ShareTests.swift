import CofferCrypto
import CofferStore
import CofferTestSupport
import Foundation
import Synchronization
import Testing

@testable import CofferKit

struct ShareTests {
    /// The example pair of the age specification.
    static let recipient = "age1zvkyg2lqzraa2lnjvqej32nkuu0ues2s82hzrye869xeexvn73equnujwj"
    static let secret = "AGE-SECRET-KEY-1GFPYYSJZGFPYYSJZGFPYYSJZGFPYYSJZGFPYYSJZGFPYYSJZGFPQ4EGAEX"

    let seal: ShareSeal
    let key: ShareKey

    init() throws {
        seal = try ShareSeal(recipients: [Self.recipient])
        key = try ShareKey(identityFile: Array("# a comment\r\n\(Self.secret)\r\n".utf8))
    }

    func member(_ name: String, _ text: String = "", kind: TarHeader.Kind = .file, size: Int? = nil) -> [UInt8] {
        TarHeader(name: Array(name.utf8), kind: kind, size: size ?? text.utf8.count, modified: 0).block + text.utf8
            + [UInt8](repeating: 0, count: TarHeader.padding(after: text.utf8.count))
    }

    func manifest(_ files: String...) -> [UInt8] {
        let lines = files.map { #"{"file":"\#($0)"}"# }.joined(separator: ",")
        return member("manifest.json", #"{"format":"coffer-export","items":[\#(lines)]}"#)
    }

    func importTar(_ members: [[UInt8]], ended: Bool = true, into vault: Fixture) throws -> AddReport {
        var sealed: [UInt8] = []
        let writer = try AgeWriter(to: seal.audience) { sealed += $0 }
        try (members.flatMap { $0 } + [UInt8](repeating: 0, count: ended ? 1024 : 0)).withUnsafeBytes(writer.append)
        try writer.finish()
        return try vault.space.importShare(at: vault.scratch.write("made.age", sealed), key: key, reads: false)
    }

    @Test func aShareCarriesItsItemsAndNothingElseOfTheSpace() throws {
        let source = try Fixture()
        try source.space.defineField("amount", as: .money)
        try source.space.defineField("diagnosis", as: .money)
        try source.space.set("ocr.languages", to: "eng+deu")
        try source.add("private.bin", noise(5))
        let ids = [
            try source.add("letter.txt", text: "boiler from zanzibar") {
                ($0.folder, $0.addedTags, $0.fields) = ("Home/Bills", ["ü"], ["amount": "5 EUR"])
            },
            try source.add("large.bin", noise(2_500_000)), try source.add("LARGE.bin", noise(3)),
            try source.add("Home", []), try source.add("manifest.json", noise(9)),
        ].map(\.id)
        let file = source.scratch["out/share.age"]
        #expect(
            try source.space.share(ids + ids, to: file, sealedTo: seal).map(\.file) == [
                "Home/Bills/letter.txt", "large.bin", "LARGE (2).bin", "Home (2)", "_manifest.json",
            ])
        #expect(files(below: source.scratch["out"]) == ["share.age"])

        try withVault { target in
            let settings = try target.space.settings()
            let added = try target.space.importShare(at: file, key: key).added
            #expect(try added.sorted { $0.id < $1.id } == source.space.visible().filter { ids.contains($0.id) })
            for id in ids { #expect(try target.space.original(of: id) == source.space.original(of: id)) }
            #expect(try target.titles("zanzibar") == ["letter"])
            #expect(try target.space.fieldTypes() == ["amount": .money] && target.space.settings() == settings)
            #expect(try target.space.importShare(at: file, key: key).duplicates.count == 5)
        }
    }

    @Test func aShareThatCannotBeWholeLeavesNoFile() throws {
        let vault = try Fixture()
        let (good, marked) = (try vault.add("a.bin", noise(200_000)).id, try vault.add("b.bin", noise(9)).id)
        try vault.space.change { try $0.set([Assignment(Field.marks["later"], true)], on: .item(marked)) }
        let file = vault.scratch["out/share.age"]
        expectError(.refused, "later") { try vault.space.share([good, marked], to: file, sealedTo: seal) }
        expectError(.cancelled) {
            try vault.space.share([good], to: file, sealedTo: seal, monitor: Monitor(isCancelled: { true }))
        }
        expectError(.invalid, "inside the vault") {
            try vault.space.share([good], to: vault.folder + "/share.age", sealedTo: seal)
        }
        for pack in vault.paths(in: "packs") { try flipByte(of: pack) }
        expectError(.damaged, "original") { try vault.space.share([good], to: file, sealedTo: seal) }
        #expect(files(below: vault.scratch["out"]).isEmpty)
    }

    @Test func aFileThatAppearsMeanwhileIsNotReplaced() throws {
        try withVault { vault in
            let id = try vault.add("a.bin", noise(9)).id
            let rival = Monitor(onProgress: { _ in _ = try? vault.scratch.write("out/share.age", "mine") })
            expectError(.failed, "exists already") {
                try vault.space.share([id], to: vault.scratch["out/share.age"], sealedTo: seal, monitor: rival)
            }
            #expect(try snapshot(of: vault.scratch["out"]) == ["share.age": Array("mine".utf8)])
        }
    }

    @Test func aDiskThatFailsAtAnyStepLeavesAWholeShareOrNone() throws {
        let vault = try Fixture()
        let id = try vault.add("a.bin", noise(140_000)).id
        let folder = vault.scratch["out"]
        let left = Mutex(0)
        var surroundings = Fixture.surroundings
        surroundings.disk = Disk { step in
            guard "\(step)".contains(folder), left.withLock({ exchange(&$0, with: $0 - 1) }) == 0 else { return }
            throw SystemError(EIO, "write", FilePath(folder))
        }
        let space = Space(vault: Vault(at: FilePath(vault.folder), surroundings: surroundings), keys: vault.space.keys)
        var failures = 0
        while true {
            left.withLock { $0 = failures }
            let shared = try? space.share([id], to: folder + "/share.age", sealedTo: seal)
            for name in files(below: folder) {
                if name == "share.age" {
                    #expect(try vault.space.importShare(at: folder + "/share.age", key: key).duplicates.count == 1)
                } else {
                    // Only a removal that itself fails leaves something, and that is empty.
                    #expect(try contents(of: "\(folder)/\(name)").isEmpty)
                }
                try remove("\(folder)/\(name)")
            }
            if shared != nil { break }
            failures += 1
        }
        #expect(failures > 10)
    }

    @Test func linksAreNotFollowedAndPathsThatLeadOutsideRefuseTheTar() throws {
        try withVault { vault in
            let good = [
                manifest("good", "soft", "soft/good", "hard", "pipe", "../good", "absent"), member("good", "x"),
            ]
            let escapes = [
                member("../up", "x"), member("/etc/x", "x"), member("a/../../x", "x"),
                member("", "../long\0", kind: .longName) + member("short", "x"),
                member("", "13 path=../x\n", kind: .extended) + member("short", "x"),
            ]
            for escape in escapes {
                expectError(.failed, "leads outside") { try importTar(good + [escape], into: vault) }
            }
            #expect(try vault.space.visible().isEmpty)
            let odd = [
                member("soft", kind: .symbolicLink), member("hard", kind: .hardLink), member("pipe", kind: .other),
            ]
            let report = try importTar(good + odd, into: vault)
            #expect(report.added.map(\.name) == ["good"] && report.skipped.count == 6)
            #expect(report.skipped.count { $0.reason.contains("it is a link") } == 2)
        }
    }

    @Test func aBrokenTarChangesNothing() throws {
        try withVault { vault in
            let good = [manifest("good"), member("good", "x")]
            let broken = [
                noise(512), member("big", size: 1 << 30), member("", "99 path=x\n", kind: .extended),
                member("", "0 a=b\n", kind: .extended), member("", "11 size=-1\n", kind: .extended) + member("a"),
                member("", "28 size=9223372036854775807\n", kind: .extended) + member("a"),
            ]
            for part in broken { expectError(.damaged, "tar") { try importTar(good + [part], into: vault) } }
            expectError(.damaged, "cut short") { try importTar(good, ended: false, into: vault) }
            expectError(.failed, "not an uncompressed tar") { try importTar([noise(600)], into: vault) }
            expectError(.failed, "no manifest.json") { try importTar([member("good", "x")], into: vault) }
            expectError(.failed, "--sparse") { try importTar(good + [member("s", kind: .sparse)], into: vault) }
            expectError(.failed, "several folders") {
                try importTar([member("a/manifest.json"), member("b/manifest.json")], into: vault)
            }
            let stored = try vault.space.visible()
            #expect(stored.isEmpty)
        }
    }

    @Test func aSenderCannotChooseTheReceiversSettings() throws {
        try withVault { vault in
            let before = try vault.space.settings()
            let json = #"{"format":"coffer-export","settings":{"ocr.languages":"deu"},"items":[{"file":"good"}]}"#
            #expect(try importTar([member("manifest.json", json), member("good", "x")], into: vault).added.count == 1)
            #expect(try vault.space.settings() == before)
        }
    }

    @Test func paxRecordsCountTheirOwnLength() {
        for length in Array(0..<110) + Array(980..<1010) {
            let record = PaxRecords.encode(key: "path", value: String(repeating: "a", count: length))
            #expect(record.starts(with: "\(record.count) path=".utf8))
        }
    }

    @Test func aMemberOfOver8GiBIsListedAtItsSize() throws {
        let (scratch, size) = (try Scratch(), 9 << 30)
        let headers = TarWriter.headers(for: "film.mp4", size: size, modified: 0)
        let file = try Disk.real.create(FilePath(scratch["hollow.tar"]))
        try file.write(headers)
        try file.write([UInt8](repeating: 0, count: 1024), at: headers.count + size)
        #expect(try TarListing(file, monitor: Monitor()).open("film.mp4").stamp().size == size)
    }
}
