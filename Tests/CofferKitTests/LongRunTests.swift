import CofferStore
import CofferTestSupport
import Synchronization
import Testing

@testable import CofferKit

/// Work that takes several commits. The clock here runs so fast that one is always due.
struct LongRunTests {
    static func hurried() throws -> Fixture {
        let clock = Shared(0)
        var surroundings = Fixture.surroundings
        surroundings.uptime = {
            clock.update { time in
                time += 6000
                return time
            }
        }
        return try Fixture(surroundings)
    }

    /// The last of them repeat the first.
    func files(_ count: Int, distinct: Int, in vault: Fixture) throws -> [String] {
        try (0..<count).map { try vault.scratch.write("in/\(100 + $0).bin", noise(300, seed: $0 % distinct)) }
    }

    @Test(arguments: [(40, 18), (80, 18), (80, 60)])
    func aDuplicateIsFoundWhereverItsTwinHasGotTo(count: Int, distinct: Int) throws {
        let vault = try Self.hurried()
        let paths = try files(count, distinct: distinct, in: vault)
        #expect(try vault.space.add([paths[0]]).added.count == 1)
        let report = try vault.space.add(paths)
        #expect(report.added.map(\.name) == (1..<distinct).map { "\(100 + $0).bin" })
        #expect(Set(report.duplicates.map(\.source)) == Set([paths[0]] + paths[distinct...]))
        for duplicate in report.duplicates {
            #expect(try vault.space.original(of: duplicate.item.id) == contents(of: duplicate.source))
        }
        try vault.expectSound()
    }

    @Test(arguments: [FaultyDisk.Fault.powerCut, .fullDisk, .inputOutputError])
    func aCommitThatFailsBehindTheSealingCostsOnlyWhatIsReported(fault: FaultyDisk.Fault) throws {
        let base = try Self.hurried()
        let paths = try files(40, distinct: 40, in: base)
        var (partial, options) = (0, AddOptions())
        options.reads = false
        let counting = FaultyDisk(fault, at: .max)
        let whole = try Fixture(copying: base, on: counting.disk)
        #expect(try whole.space.add(paths, options: options).added.count == paths.count)
        extendLifetime(whole)
        for step in (1...12).map({ counting.steps * $0 / 13 }) {
            let disk = FaultyDisk(fault, at: step)
            let vault = try Fixture(copying: base, on: disk.disk)
            guard let report = try? vault.space.add(paths, options: options) else { continue }
            try disk.settle()
            let added = report.added.map { base.scratch["in/\($0.name ?? "")"] }
            #expect((added + report.skipped.map(\.source)).sorted() == paths, "step \(step)")
            let space = vault.reopened()
            for (item, path) in zip(report.added, added) {
                #expect(try space.original(of: item.id) == contents(of: path), "step \(step)")
            }
            if !report.skipped.isEmpty { partial += 1 }
        }
        #expect(partial > 0)
    }

    @Test func segmentsDoNotPileUpWhileManyItemsAreRead() throws {
        let vault = try Self.hurried()
        let paths = try (0..<48).map { try vault.scratch.write("in/\($0).txt", "page \($0)") }
        let most = Mutex(0)
        let monitor = Monitor(onProgress: { [space = vault.reopened()] progress in
            guard progress.stage == "Reading", let count = try? space.status().segments else { return }
            most.withLock { $0 = max($0, count) }
        })
        #expect(try vault.space.add(paths, monitor: monitor).added.allSatisfy { !$0.isUnread })
        #expect((2...24).contains(most.withLock { $0 }))
    }
}
