import CofferStore
import CofferTestSupport
import Testing

@testable import CofferKit

/// What someone can tell who has the folder and the first space's passphrase, and so knows which files are that space's.
struct DeniabilityTests {
    /// A vault with real filler, and what its hidden space owns, if it has one.
    func makeVault(hiding: Bool, on disk: Disk = .real) throws -> (fixture: Fixture, hidden: [String]) {
        var surroundings = Fixture.surroundings
        (surroundings.writesFiller, surroundings.disk) = (true, disk)
        let fixture = try Fixture(surroundings)
        try fixture.add("decoy.bin", noise(2000))
        guard hiding else { return (fixture, []) }
        let hidden = try fixture.addHiddenSpace().space
        _ = try hidden.add([fixture.scratch.write("scan.bin", noise(400_000))])
        try hidden.addNote(NoteDraft(title: "zanzibar", text: "zanzibar"))
        // Its audit log gets a volume.
        for _ in 0..<30 { try hidden.noteCopy(of: []) }
        return (fixture, try fixture.belongings(of: hidden.keys).own)
    }

    @Test func noNameOrByteTellsAHiddenSpacesFilesFromFiller() throws {
        let vaults = try [false, true].map { try makeVault(hiding: $0) }
        func shapes(_ paths: [String]) -> Set<String> {
            Set(
                paths.map {
                    $0.split(separator: "/").map { [UInt8](hex: $0.utf8).map { "\($0.count) bytes" } ?? String($0) }
                        .joined(separator: "/")
                })
        }
        #expect(shapes(files(below: vaults[0].fixture.folder)) == shapes(files(below: vaults[1].fixture.folder)))
        #expect(vaults[0].fixture.paths(in: "index").count == vaults[1].fixture.paths(in: "index").count)

        let (fixture, hidden) = vaults[1]
        let foreign = try fixture.belongings(of: fixture.space.keys).foreign
        #expect(hidden.count >= 12 && Set(hidden).isStrictSubset(of: foreign))
        for group in [hidden, foreign.filter { !hidden.contains($0) }] {
            let contents = try group.map { try CofferTestSupport.contents(of: "\(fixture.folder)/\($0)") }
            #expect(contents.allSatisfy { $0.count == Padding.paddedSize($0.count) })
            let names = group.flatMap { [UInt8](hex: $0.suffix(64).utf8) ?? [] }
            // A header, a trailer or padding would show in the ends, and anything else in the whole.
            let samples = [names, contents.flatMap { $0.prefix(64) }, contents.flatMap { $0.suffix(64) }]
            for bytes in samples + contents.map({ Array($0.suffix(8192)) }) {
                var counts = [Double](repeating: 0, count: 16)
                for byte in bytes { for half in [byte >> 4, byte & 15] { counts[Int(half)] += 1 } }
                let mean = Double(bytes.count) / 8
                // Chi-squared with 15 degrees of freedom: chance passes 80 less than once in ten billion.
                #expect(counts.map { ($0 - mean) * ($0 - mean) / mean }.reduce(0, +) < 80)
            }
        }
    }

    /// A hidden space adds files, so it must shift the odds a little. No count in any size class may do more.
    @Test func noSizeClassTellsWhetherThereIsOne() throws {
        let (fixture, hidden) = try makeVault(hiding: true)
        let added = try hidden.map {
            (folder: String($0.prefix { $0 != "/" }), size: try contents(of: "\(fixture.folder)/\($0)").count)
        }
        var random = SeededGenerator(seed: 6)
        let stocks = (0..<1500).map { _ in Filler.stock(using: &random) }
        let classes = [0..<4097, 4097..<16_384, 16_384..<131_072, 131_072..<1 << 20, 1 << 20..<Int.max, 0..<Int.max]
        for (folder, path) in [("local", \Filler.local), ("segments", \.segments), ("packs", \.packs)] {
            for sizes in classes {
                let counts = stocks.map { $0[keyPath: path].count(where: sizes.contains) }
                let shift = added.count { $0.folder == folder && sizes.contains($0.size) }
                // The best that any threshold does, with each kind of vault as likely as the other.
                let accuracy = (0...60).map { limit in
                    Double(counts.count { $0 <= limit } + counts.count { $0 + shift > limit })
                        / Double(2 * counts.count)
                }.max()
                #expect(accuracy ?? 1 < 0.66, "\(folder) \(sizes)")
            }
        }
    }

    /// Time is measured in the benchmarks. Here it is the steps that must be the same.
    @Test func anUnlockTakesTheSameStepsWithAndWithoutOne() throws {
        let traces = try [false, true].map { hiding in
            let steps = Shared<[String]>([])
            let disk = Disk { step in
                guard case .read(let path) = step else {
                    return steps.value.append(String("\(step)".prefix { $0 != "(" }))
                }
                steps.value.append(path.parent.lastComponent.description)
            }
            let fixture = try makeVault(hiding: hiding, on: disk).fixture
            steps.value = []
            _ = try fixture.vault.unlock(Fixture.passphrase)
            _ = try? fixture.vault.unlock(Passphrase("wrong"))
            return steps.value
        }
        #expect(traces[0] == traces[1] && traces[0].contains("local"))
    }

    @Test func fillerIsAddedNowAndThenAndOnRequest() throws {
        let machine = TestMachine()
        var surroundings = machine.surroundings
        surroundings.writesFiller = true
        let fixture = try Fixture(surroundings)
        func filler() throws -> [String] { try fixture.belongings(of: fixture.space.keys).foreign }
        func size() throws -> Int {
            try filler().compactMap { try Disk.real.status(of: FilePath("\(fixture.folder)/\($0)"))?.size }.reduce(0, +)
        }
        let (id, stock) = (try fixture.add("a.bin", noise(9)).id, try filler())
        for number in 0..<5 { try fixture.edit(id) { $0.title = "at once \(number)" } }
        #expect(try stock.count >= 8 && filler() == stock)
        for week in 0..<20 {
            machine.wait(minutes: 7 * 24 * 60)
            try fixture.edit(id) { $0.title = "week \(week)" }
        }
        #expect(try Set(filler()).isStrictSuperset(of: stock))
        let (before, events) = (try size(), try fixture.space.events())
        try fixture.space.addFiller(bytes: 5_000_000)
        #expect(try size() >= before + 5_000_000 && fixture.space.events() == events)
        #expect(
            try fixture.space.verify().problems.isEmpty && fixture.vault.diagnose().allSatisfy { $0.level != .damaged })
        expectError(.failed, "could fill") { try fixture.space.addFiller(bytes: 1 << 42) }
    }
}
