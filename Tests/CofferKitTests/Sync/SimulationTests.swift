import CofferStore
import CofferTestSupport
import Foundation
import Testing

@testable import CofferKit

/// Seeded histories of 3 to 5 devices over a store that misbehaves. `make simulate` runs a thousand.
///
/// A seed fixes the devices' steps and the store's odds. Ids and keys are still random, so two runs differ in detail.
struct SimulationTests {
    /// `COFFER_HISTORIES` is a count, or seeds with commas after them.
    static let seeds: [Int] = {
        let text = ProcessInfo.processInfo.environment["COFFER_HISTORIES"] ?? "12"
        return Int(text).map { Array(0..<$0) } ?? text.split(separator: ",").compactMap { Int($0) }
    }()

    @Test(arguments: seeds)
    func devicesConvergeWithNoAcknowledgedWriteLostAndNoPurgedItemBack(seed: Int) throws {
        var history = try History(seed: seed)
        for step in 0..<70 { try history.take(step) }
        try history.settle()
        try history.check()
    }
}

private struct History {
    var random: SeededGenerator
    let store: UnreliableStore
    let devices: [Fixture]
    let slot: Slot
    /// The newest phrase that a rotation has committed.
    var phrase: RecoveryPhrase
    var thief: Fixture?
    let trace: Trace

    // What was acknowledged, and what may rightly be gone.
    var contents: [Item.ID: [UInt8]] = [:]
    var tags: [(Item.ID, String)] = []
    var titles: Set<String> = []
    var overwritten: Set<String> = []
    var purged: Set<Item.ID> = []
    var purgedNames: Set<String> = []
    var maybePurged: Set<Item.ID> = []

    init(seed: Int) throws {
        (random, store) = (SeededGenerator(seed: seed), UnreliableStore(seed: seed + 1))
        trace = Trace(seed: seed)
        let first = try Fixture()
        try first.space.withState { try $0.updateSyncRecord { $0.remotes = [Remote(name: "store", location: "test")] } }
        devices = try [first] + (0..<2 + seed % 3).map { _ in try Fixture(copying: first) }
        (slot, phrase) = (try first.vault.open(Fixture.passphrase).opened.slot, first.phrase)
    }

    /// As a new process finds it, under whichever key its passphrase leads to.
    func open(_ device: Fixture, on disk: Disk = .real) throws -> Space {
        var surroundings = Fixture.surroundings
        (surroundings.disk, surroundings.openStore) = (disk, { [store] _, _ in store })
        let vault = Vault(at: FilePath(device.folder), surroundings: surroundings)
        return Space(vault: vault, keys: SpaceKeys(try #require(try slot.phrase(in: vault))))
    }

    mutating func take(_ step: Int) throws {
        store.misbehave()
        let device = random.pick(devices)
        let items = try open(device).visible().filter { $0.name != "stolen" }.sorted {
            ($0.name ?? "") < ($1.name ?? "")
        }
        let isCurrent = try open(device).keys.root == SpaceKeys(phrase).root
        let disk = FaultyDisk(
            random.pick([.kill, .powerCut]), at: random.number(below: 6) == 0 ? random.number(below: 60) : .max)
        let space = try open(device, on: disk.disk)
        defer { try? note("step \(step)\(disk.hasFailed ? " crashed" : "")", device) }
        do {
            try act(step, on: device, space, item: items.isEmpty ? nil : random.pick(items), isCurrent: isCurrent)
        } catch let error as CofferError where disk.hasFailed || [.rotated, .failed].contains(error.code) {
            // It was not acknowledged.
        } catch is SystemError where disk.hasFailed {}
        try disk.settle()
        if isCurrent { phrase = try #require(try slot.phrase(in: device.vault)) }
    }

    private mutating func act(_ step: Int, on device: Fixture, _ space: Space, item: Item?, isCurrent: Bool) throws {
        var options = SyncOptions()
        options.refills = true
        let action = random.number(below: 24)
        trace.note("action \(action) on \(item?.id.short ?? "nothing")")
        switch (action, item) {
        case (0..<3, _), (3..<12, nil):
            let batch = (0..<2).map { noise(100 + random.number(below: 70_000), seed: step * 2 + $0) }
            let paths = try batch.enumerated().map { try device.scratch.write("\(step)-\($0).bin", $1) }
            for item in try space.add(paths).added {
                contents[item.id] = try CofferTestSupport.contents(of: device.scratch[item.name ?? ""])
            }
        case (3..<8, let item?):
            var edit = ItemEdit()
            (edit.title, edit.addedTags) = ("title \(step)", ["tag \(step)"])
            overwritten.formUnion([item.title] + (item.conflicts["title"] ?? []))
            try space.edit([item.id], edit)
            titles.insert("title \(step)")
            tags.append((item.id, "tag \(step)"))
        case (8..<10, let item?): _ = try item.trashed == nil ? space.trash([item.id]) : space.restore([item.id])
        case (10..<12, let item?):
            overwritten.formUnion([item.title] + (item.conflicts["title"] ?? []))
            maybePurged.insert(item.id)
            try space.purge([item.id])
            // One with no name is only an edit, whose item may still arrive.
            guard let name = item.name else { return }
            purged.insert(item.id)
            purgedNames.insert(name)
        case (12, _) where isCurrent && random.number(below: 2) == 0:
            thief = try Fixture(copying: device)
            _ = try space.vault.rotate(space.storage, slot: slot, to: .random(), removing: nil).retireOldKeys()
        case (13, _):
            guard let thief, case let stolen = try open(thief), stolen.keys.root != SpaceKeys(phrase).root else {
                return
            }
            // It ignores the notice, and puts its objects there itself.
            _ = try stolen.add([thief.scratch.write("stolen", noise(99, seed: step))])
            for name in files(below: thief.folder) where name.hasPrefix("segments/") || name.hasPrefix("packs/") {
                try? store.put(name, .bytes(CofferTestSupport.contents(of: "\(thief.folder)/\(name)")))
            }
        case (14..<17, _) where !isCurrent: try rejoin(space)
        default: _ = try space.sync(options)
        }
    }

    private func note(_ event: String, _ device: Fixture) throws {
        try trace.note("\(event), device \(devices.firstIndex { $0 === device } ?? 0)", showing: open(device))
    }

    private func rejoin(_ space: Space) throws {
        _ = try space.vault.rejoin(Invitation(phrase: phrase), from: space.storage, slot: slot, monitor: Monitor())
    }

    func settle() throws {
        store.calm()
        var options = SyncOptions()
        options.refills = true
        for round in 0..<12 {
            var moved = 0
            for device in devices {
                defer { try? note("round \(round)", device) }
                if case let space = try open(device), space.keys.root != SpaceKeys(phrase).root {
                    do { try rejoin(space) } catch let error as CofferError where error.code == .failed && round < 6 {}
                    moved += 1
                    continue
                }
                // Only reading a pack through shows that a store has flipped a bit in it.
                if round % 2 == 1 { _ = try open(device).verify(remote: "store", repairing: true) }
                let report = try open(device).sync(options)
                moved += report.sent + report.received + report.awaited + report.unsent + report.failed.count
            }
            if moved == 0, round > 1 { return }
        }
        let reports = try devices.map {
            "\(try open($0).sync(options)) \(try open($0).verify().problems.map(\.description))"
        }
        Issue.record("the devices never came to rest: \(reports)")
    }

    func check() throws {
        let expected = try open(devices[0]).visible()
        let byID = Dictionary(uniqueKeysWithValues: expected.map { ($0.id, $0) })
        #expect(purged.allSatisfy { byID[$0] == nil } && !expected.contains { $0.name == "stolen" })
        #expect(Set(contents.keys).subtracting(maybePurged).subtracting(byID.keys).isEmpty)
        // Nor does one come back under another id: no two files have one name.
        #expect(expected.allSatisfy { $0.name.map { !purgedNames.contains($0) } ?? true })
        for (id, tag) in tags where !maybePurged.contains(id) && contents[id] != nil {
            #expect(byID[id]?.tags.contains(tag) == true, "\(tag)")
        }
        let kept = Set(expected.flatMap { [$0.title] + ($0.conflicts["title"] ?? []) })
        #expect(titles.subtracting(overwritten).subtracting(kept).isEmpty)
        for device in devices {
            let space = try open(device)
            #expect(try space.visible() == expected)
            #expect(try space.verify().problems.map(\.description) == [] && space.verify().itemsElsewhere == 0)
            for (id, bytes) in contents where byID[id] != nil { #expect(try space.original(of: id) == bytes) }
        }
        // The store alone is enough, too.
        let scratch = try Scratch()
        let vault = Vault(at: FilePath(scratch["vault"]), surroundings: try open(devices[0]).vault.surroundings)
        let recovered = try vault.recover(
            phrase: phrase, from: Remote(name: "store", location: "test"), newPassphrase: Fixture.passphrase,
            cost: Fixture.cost)
        #expect(try recovered.receive(monitor: Monitor()).awaited == 0 && recovered.visible() == expected)
    }
}
