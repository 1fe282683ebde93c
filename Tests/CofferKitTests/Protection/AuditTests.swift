import CofferStore
import CofferTestSupport
import FoundationEssentials
import Testing

@testable import CofferKit

struct AuditTests {
    let machine = TestMachine()
    let fixture: Fixture
    var space: Space { fixture.space }

    init() throws { fixture = try Fixture(machine.surroundings) }

    func log(of fixture: Fixture) throws -> AuditLog { try fixture.space.withState { try $0.readableAuditLog() } }

    func fill(_ count: Int, of fixture: Fixture? = nil) throws {
        for _ in 0..<count { try (fixture ?? self.fixture).space.noteCopy(of: [.random()]) }
    }

    func checkExport(after change: (String) throws -> Void = { _ in }) throws -> Bool {
        let folder = fixture.scratch["audit-\(Item.ID.random())"]
        try space.exportAudit(to: folder)
        try change(folder)
        return (try? Peer.run(["sh", "-c", "sh \(folder)/verify.sh 2>/dev/null"]))?.holds("are whole".utf8) == true
    }

    @Test func entriesSayWhatHappenedToWhichItemAndHoldNoContent() throws {
        let id = try fixture.add("zanzibar.txt", text: "zanzibar").id
        let open = try fixture.vault.unlock(Fixture.passphrase)
        for _ in 0..<3 { _ = try open.original(of: id) }
        _ = try (open.items(), open.search("zanzibar"), open.export([id], to: fixture.scratch["zanzibar"]))
        _ = try open.share(
            [id], to: fixture.scratch["zanzibar.age"], sealedTo: ShareSeal(recipients: [ShareTests.recipient]))
        try open.set("device.name", to: "zanzibar")
        try open.set("trash.days", to: "9")
        try open.addRemote("zanzibar", location: fixture.scratch["zanzibar-box"])
        _ = try (open.sync(), open.verify(remote: "zanzibar"), open.backUp(to: fixture.scratch["zanzibar.backup"]))
        _ = try (open.admit(DeviceIdentity.random().publicKey, as: "zanzibar"), open.trash([id]), open.purge([id]))
        let entries = try space.auditEntries()
        #expect(
            entries.map(\.event).joined(separator: " ")
                == "begin add unlock open export share setting setting network sync network backup pair trash purge")
        #expect(entries.filter { $0.items == [id] }.map(\.event) == ["open", "export", "share", "trash", "purge"])
        #expect(try !AuditChain(log(of: fixture)).lines.joined().contains("zanzibar"))
        try fixture.expectSound()
    }

    @Test func anAlteredEntryIsNamedEvenIfItsVolumeWasSealedAgain() throws {
        try fill(60)
        #expect(try space.verifyAudit().problem == nil)
        let log = try log(of: fixture)
        let whole = try #require(log.batches(in: 0).value)
        let changes: [(entry: Int, (inout [AuditBatch]) -> Void)] = [
            (7, { $0[0].lines[6] = $0[0].lines[6].replacing("copy", with: "open") }),
            (5, { $0[0].lines.remove(at: 4) }),
            (3, { $0[0].lines.swapAt(2, 3) }), (whole[0].lines.count + 1, { $0.remove(at: 1) }),
            (1, { $0[0] = AuditBatch(lines: $0[0].lines, end: whole[0].end.with(signature: whole[1].end.signature)) }),
        ]
        for (entry, change) in changes {
            var batches = whole
            change(&batches)
            try log.write(batches, to: 0)
            #expect(try space.verifyAudit().brokenEntry == entry)
        }
    }

    @Test func aCutTailIsNoticedAndStaysNoticed() throws {
        try fill(30)
        let log = try log(of: fixture)
        let (volume, record) = (log.file(ofVolume: 0).path.description, log.recordFile.path.description)
        let early = try [volume, record].map { try contents(of: $0) }
        try fill(50)
        try log.sign()
        let late = try [volume, record].map { try contents(of: $0) }
        try overwrite(volume, with: early[0])
        #expect(try space.verifyAudit().problem?.contains("tail is cut") == true)
        try overwrite(volume, with: late[0])
        for putBack in [{ try overwrite(record, with: early[1]) }, { try remove(record) }] {
            try putBack()
            #expect(try space.verifyAudit().problem != nil)
            try fill(30)
            #expect(try space.verifyAudit().problem != nil)
            try overwrite(volume, with: late[0])
        }
    }

    @Test func anotherDeviceCountersignsAndThenNoRollbackOfTheLogPasses() throws {
        try space.addRemote("box", location: fixture.scratch["box"])
        let second = try Fixture(copying: fixture)
        try second.space.set("device.name", to: "desktop")
        try fill(30)
        let log = try log(of: fixture)
        let early = try [log.file(ofVolume: 0), log.recordFile].map { ($0.path.description, try $0.stored()) }
        machine.wait(seconds: 1)
        try fixture.add("a.bin", noise(9))
        for _ in 0..<2 { _ = try (space.sync(), second.space.sync()) }
        _ = try space.sync()
        #expect(try space.verifyAudit().witnesses["desktop"] ?? 0 > 30 && space.verifyAudit().problem == nil)

        let before = try (space.events(), second.space.events(), snapshot(of: fixture.scratch["box"]))
        machine.wait(minutes: 5)
        _ = try (second.space.sync(), space.sync(), second.space.sync())
        #expect(try before == (space.events(), second.space.events(), snapshot(of: fixture.scratch["box"])))
        #expect(try checkExport())

        for (path, bytes) in early { try overwrite(path, with: bytes) }
        #expect(try space.verifyAudit().problem?.contains("tail is cut") == true)
        try fill(30)
        try fixture.add("b.bin", noise(8))
        _ = try (space.sync(), second.space.sync(), space.sync())
        #expect(try space.verifyAudit().problem?.contains("cut or lost") == true)
    }

    @Test func pruningLeavesASignedCheckpoint() throws {
        try fill(50)
        machine.wait(minutes: 60)
        let limit = Date(milliseconds: machine.now.value)
        try fill(30)
        expectError(.locked, "needed again") { try space.pruneAudit(before: limit) }
        let pruned = try fixture.confirmed().pruneAudit(before: limit)
        let (report, entries) = (try space.verifyAudit(), try space.auditEntries())
        #expect((25...51).contains(pruned) && report.pruned == pruned && report.problem == nil)
        #expect(
            entries[0].number == pruned + 1 && entries.count { $0.time >= limit } == 31
                && entries.last?.event == "prune")
        #expect(try log(of: fixture).batches(in: 0).value?.flatMap(\.lines).first?.hasPrefix("\(pruned + 1) ") == true)
        #expect(try checkExport())
    }

    @Test func opensslAcceptsAnExportAndNoChangeToIt() throws {
        try fill(30)
        #expect(try checkExport())
        for script in ["5s/copy/open/", "$s/export/open/", "$d", "1d", "9d"] {
            #expect(try !checkExport { _ = try Peer.run(["sed", "-i", script, $0 + "/entries.txt"]) }, "\(script)")
        }
        let firstBatchGone = #"n=$(awk 'NR == 1 { print $(NF - 1) }' signatures.txt) && sed -i "1,${n}d" entries.txt"#
        #expect(try !checkExport { _ = try Peer.run(["sh", "-c", "cd \($0) && \(firstBatchGone)"]) })
        #expect(try !checkExport { _ = try Peer.run(["sed", "-i", "1s/ ME/ MF/", $0 + "/signatures.txt"]) })
    }

    @Test func theChainGoesOnAcrossVolumesARotationAndAMoveOfTheFolder() throws {
        try space.noteCopy(of: (0..<5000).map { _ in .random() })
        try fill(30)
        let (copy, count) = (try Fixture(copying: fixture), try space.auditEntries().count)
        let rotated = try copy.vault.rotate(Fixture.passphrase, to: .random())
        try rotated.exportAudit(to: copy.scratch["audit"])
        let report = try rotated.verifyAudit()
        #expect(report.problem == nil && report.entries == count + 3 && report.keys.count == 2)
        #expect(try log(of: fixture).record()?.volumes == 0...1)
    }

    @Test(arguments: FaultyDisk.Fault.allCases)
    func noCrashBreaksTheChain(fault: FaultyDisk.Fault) throws {
        try fill(19)
        try CrashTests().atEveryStep(fault, atLeast: 20) { disk, step in
            let copy = try Fixture(copying: fixture, on: disk.disk)
            try? fill(5, of: copy)
            try disk.settle()
            let space = copy.reopened()
            #expect(try space.verifyAudit().problem == nil && space.auditEntries().count >= 20, "step \(step)")
            try space.exportAudit(to: copy.scratch["audit"])
            #expect(try space.verifyAudit().problem == nil, "step \(step)")
        }
    }
}

extension SignedHead {
    fileprivate func with(signature: [UInt8]) -> SignedHead {
        let bytes = ByteWriter.encode { writer in
            writer.number(head.count)
            writer.raw(head.hash)
            writer.counted(publicKey)
            writer.counted(signature)
        }
        return try! ByteReader.decode(bytes, SignedHead.init)
    }
}
