import CofferStore
import CofferTestSupport
import Testing

@testable import CofferKit

/// Each test fails the disk at its first write step, then at its second, and so on until the work gets through.
struct CrashTests {
    func atEveryStep(_ fault: FaultyDisk.Fault, atLeast steps: Int, _ body: (FaultyDisk, _ step: Int) throws -> Void)
        throws
    {
        for step in 0... {
            let disk = FaultyDisk(fault, at: step)
            try body(disk, step)
            guard disk.hasFailed else { return #expect(step >= steps) }
        }
    }

    @Test(arguments: FaultyDisk.Fault.allCases)
    func nothingReportedStoredIsLost(fault: FaultyDisk.Fault) throws {
        let base = try Fixture()
        let old = try base.space.add((0..<3).map { try base.scratch.write("old\($0).bin", noise(3000, seed: $0)) })
            .added
        for number in 0..<4 { try base.edit(old[0].id) { $0.title = "title \(number)" } }  // The next writes compact.
        let new = try (3..<5).map { try base.scratch.write("new\($0).bin", noise(70_000, seed: $0)) }

        try atEveryStep(fault, atLeast: 100) { disk, step in
            let vault = try Fixture(copying: base, on: disk.disk)
            let added = (try? vault.space.add(new).added) ?? []
            let isEdited = (try? vault.edit(old[0].id) { $0.title = "zanzibar" }) != nil
            let isPurged = (try? vault.space.purge([old[1].id])) != nil
            try disk.settle()

            let space = vault.reopened()
            for item in added + [old[0], old[2]] {
                let source = base.scratch[item.name ?? ""]
                #expect(try space.original(of: item.id) == contents(of: source), "step \(step)")
            }
            #expect(try !isEdited || space.item(old[0].id).title == "zanzibar", "step \(step)")
            #expect(try !isPurged || !space.visible().contains { $0.id == old[1].id }, "step \(step)")
            #expect(try space.verify().problems.map(\.description) == [], "step \(step)")
            // The same command carries on, and clears away what was left half done.
            #expect(
                try space.add(new).skipped.isEmpty && space.items().count { $0.name?.hasPrefix("new") == true } == 2)
            #expect(
                !files(below: vault.folder).contains { !$0.hasPrefix("local") && $0.hasSuffix(".tmp") }, "step \(step)")
            #expect(
                try !isPurged || !space.storedEntries().contains { $0.encoded.holds("old1.bin".utf8) }, "step \(step)")
        }
    }

    @Test(arguments: [false, true])
    func oneOfTheTwoPassphrasesAlwaysOpensTheSpace(byRecovery: Bool) throws {
        let (base, new) = (try Fixture(), Passphrase("another"))
        try atEveryStep(.powerCut, atLeast: 15) { disk, step in
            let copy = try Fixture(copying: base, on: disk.disk)
            let isChanged =
                byRecovery
                ? (try? copy.vault.recover(phrase: base.phrase, newPassphrase: new)) != nil
                : (try? copy.vault.changePassphrase(from: Fixture.passphrase, to: new)) != nil
            try disk.settle()
            let vault = copy.reopened().vault
            let opens = [Fixture.passphrase, new].map { (try? vault.unlock($0))?.keys.root == base.space.keys.root }
            #expect(isChanged ? opens == [false, true] : opens.contains(true), "step \(step)")
            try copy.expectSound()
        }
    }

    @Test func aVaultIsMadeWholeOrCanBeMadeAgain() throws {
        try atEveryStep(.powerCut, atLeast: 30) { disk, step in
            let scratch = try Scratch()
            var surroundings = Surroundings()
            surroundings.disk = disk.disk
            func create(in vault: Vault) throws -> Space {
                try vault.create(phrase: .random(), passphrase: Fixture.passphrase, cost: Fixture.cost)
            }
            let isMade = (try? create(in: Vault(at: FilePath(scratch["v"]), surroundings: surroundings))) != nil
            try disk.settle()
            let vault = Vault(at: scratch["v"])
            let space = try isMade ? vault.unlock(Fixture.passphrase) : create(in: vault)
            #expect(try space.verify().problems.isEmpty, "step \(step)")
        }
    }
}
