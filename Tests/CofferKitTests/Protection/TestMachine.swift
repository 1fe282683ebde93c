import CofferStore
import CofferTestSupport

@testable import CofferKit

/// Clocks and a network that a test sets.
final class TestMachine: Sendable {
    let uptime = Shared(1_000_000)
    let now = Shared(1_700_000_000_000)
    let bootID = Shared<[UInt8]>([1])
    let gateways = Shared(["02:00:00:00:00:01"])

    var surroundings: Surroundings {
        var surroundings = Fixture.surroundings
        surroundings.uptime = { self.uptime.value }
        surroundings.now = { self.now.value }
        surroundings.bootID = { self.bootID.value }
        surroundings.gateways = { self.gateways.value }
        return surroundings
    }

    func wait(seconds: Int = 0, minutes: Int = 0) {
        uptime.value += (seconds + minutes * 60) * 1000
        now.value += (seconds + minutes * 60) * 1000
    }
}

extension Fixture {
    static let hiddenPassphrase = Passphrase("under the floor")

    /// A hidden space with one file, `hidden.bin`.
    func addHiddenSpace(_ passphrase: Passphrase = hiddenPassphrase) throws -> (space: Space, phrase: RecoveryPhrase) {
        let phrase = RecoveryPhrase.random()
        let hidden = try space.createSpace(phrase: phrase, passphrase: passphrase)
        _ = try hidden.add([scratch.write("in/hidden.bin", noise(5000, seed: 7))])
        return (hidden, phrase)
    }

    /// The space as a new command finds it, with the passphrase given again.
    func confirmed() throws -> Space {
        let space = Space(vault: vault, keys: space.keys)
        _ = try space.didConfirm()
        return space
    }

    func belongings(of keys: SpaceKeys) throws -> Belongings {
        let record = try SlotRecord.read(for: keys, in: vault)
        return try Belongings(of: keys, slots: record?.names ?? [], isFirst: record?.isFirst == true, in: vault)
    }
}

extension Space {
    func notices() -> Shared<String> {
        let heard = Shared("")
        onNotice { heard.value += $0 + "\n" }
        return heard
    }

    func events() throws -> [String] { try auditEntries().map(\.event) }
}
