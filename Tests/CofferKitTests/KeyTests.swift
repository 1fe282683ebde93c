import CofferStore
import CofferTestSupport
import Testing

@testable import CofferKit

struct KeyTests {
    @Test func aChangedPassphraseEndsTheOldOneAndTouchesNoObject() throws {
        try withVault { fixture in
            let item = try fixture.add("zanzibar.bin", noise(99))
            let objects = try snapshot(of: fixture.folder).filter { !$0.key.hasPrefix("local") && $0.key != "tries" }
            try fixture.vault.changePassphrase(from: Fixture.passphrase, to: Passphrase("caf\u{e9}"))
            #expect(
                try snapshot(of: fixture.folder).filter { !$0.key.hasPrefix("local") && $0.key != "tries" } == objects)
            expectError(.locked) { try fixture.vault.unlock(Fixture.passphrase) }
            #expect(try fixture.vault.unlock(Passphrase("cafe\u{301}")).items() == [item])
            #expect(
                try fixture.paths(in: "local").map { try contents(of: $0).count } == Array(repeating: 4096, count: 6))
        }
    }

    @Test func recoveryRetiresTheOldSlotsAndKeepsTheDeviceSecret() throws {
        try withVault { fixture in
            let (secret, local) = (try contents(of: fixture.folder + "/device.key"), Set(fixture.paths(in: "local")))
            expectError(.locked, "opens nothing") {
                try fixture.vault.recover(phrase: .random(), newPassphrase: Passphrase("new"))
            }
            _ = try fixture.vault.recover(phrase: fixture.phrase, newPassphrase: Passphrase("new"), newDeviceKey: true)
            expectError(.locked) { try fixture.vault.unlock(Fixture.passphrase) }
            #expect(try fixture.vault.unlock(Passphrase("new")).keys.root == fixture.space.keys.root)
            #expect(try contents(of: fixture.folder + "/device.key") == secret)
            #expect(fixture.paths(in: "local").count == 6 && local.intersection(fixture.paths(in: "local")).count == 3)
        }
    }

    @Test func thePhraseAndTheObjectsAreEnough() throws {
        try withVault { fixture in
            let item = try fixture.add("zanzibar.txt", text: "boiler")
            for name in ["local", "index", "device.key", "vault.json"] { try remove("\(fixture.folder)/\(name)") }
            expectError(.damaged, "--new-device-key") {
                try fixture.vault.recover(phrase: fixture.phrase, newPassphrase: Fixture.passphrase)
            }
            let space = try fixture.vault.recover(
                phrase: fixture.phrase, newPassphrase: Fixture.passphrase, newDeviceKey: true)
            #expect(try space.search("boiler").hits.map(\.item) == [item])
            try space.trash([item.id])
        }
    }

    @Test func theOldPassphraseIsRefusedEvenIfItsSlotCouldNotBeFound() throws {
        let fixture = try Fixture()
        try flipByte(of: SlotRecord.file(for: fixture.space.keys, in: fixture.vault).path.description)
        let notices = Shared("")
        try fixture.vault.recover(phrase: fixture.phrase, newPassphrase: Passphrase("new")).onNotice {
            notices.value += $0
        }
        expectError(.locked) { try fixture.vault.unlock(Fixture.passphrase) }
        #expect(notices.value.contains("could not be found and deleted"))
    }

    @Test func aDamagedKeyFileIsNotMistakenForAWrongPassphrase() throws {
        let base = try Fixture()
        let slots = try #require(SlotRecord.file(for: base.space.keys, in: base.vault).read(SlotRecord.init).value)
            .files
        for name in ["vault.json", "device.key", "local/\(slots[0].name)", "local/\(slots[2].name)"] {
            let fixture = try Fixture(copying: base)
            try flipByte(of: "\(fixture.folder)/\(name)", at: 25)
            expectError(.damaged, "recover") { try fixture.vault.unlock(Fixture.passphrase) }
            _ = try fixture.vault.recover(phrase: base.phrase, newPassphrase: Fixture.passphrase, newDeviceKey: true)
            #expect(try fixture.vault.unlock(Fixture.passphrase).verify().problems.isEmpty)
        }
    }

    @Test func anUnlockMovesItsSlotToARaisedCost() throws {
        try withVault { fixture in
            var header = try fixture.vault.header()
            header.costs.append(try PassphraseCost(mebibytes: 65, passes: 2))
            try overwrite(fixture.folder + "/vault.json", with: header.encoded)
            _ = try fixture.vault.unlock(Fixture.passphrase)
            header.costs.removeFirst()
            try overwrite(fixture.folder + "/vault.json", with: header.encoded)
            #expect(try fixture.vault.unlock(Fixture.passphrase).keys.root == fixture.space.keys.root)
            expectError(.invalid, "only be raised") {
                try fixture.vault.changePassphrase(from: Fixture.passphrase, to: Fixture.passphrase, cost: Fixture.cost)
            }
        }
    }

    @Test func anotherSpaceInThePoolIsLeftAloneAndKeepsItsPassphrase() throws {
        try withVault { first in
            let other = try Fixture()
            let item = try other.add("other.bin", noise(99))
            try first.receive(from: other)
            _ = try first.vault.recover(phrase: other.phrase, newPassphrase: Passphrase("second"))
            expectError(.failed, "Choose another") {
                try first.vault.changePassphrase(from: Fixture.passphrase, to: Passphrase("second"))
            }
            try first.space.purge([first.add("own.bin", noise(98)).id])
            #expect(try first.space.repair().problems.isEmpty && first.space.items().isEmpty)
            #expect(try first.vault.unlock(Passphrase("second")).original(of: item.id) == noise(99))
        }
    }

    @Test func aNewVaultIsNeverMadeOverAnything() throws {
        let fixture = try Fixture()
        func create() throws -> Space {
            try fixture.vault.create(phrase: .random(), passphrase: Fixture.passphrase, cost: Fixture.cost)
        }
        expectError(.failed, "already a vault", create)
        try remove(fixture.folder + "/vault.json")
        expectError(.failed, "not empty", create)
    }

    @Test func objectsHaveRandomNamesPaddedSizesAndRandomBytes() throws {
        try withVault { fixture in
            try fixture.add("zeros.txt", text: String(repeating: "0", count: 300_000))
            for (name, bytes) in try snapshot(of: fixture.folder) where name.contains("/") {
                #expect([UInt8](hex: FilePath(name).lastComponent.bytes)?.count == 32)
                #expect(name.hasPrefix("index/") || bytes.count == Padding.paddedSize(bytes.count))
                // Chi-squared with 255 degrees of freedom: chance passes 420 less than once in a billion.
                var counts = [Double](repeating: 0, count: 256)
                for byte in bytes.suffix(65_536) { counts[Int(byte)] += 1 }
                let mean = counts.reduce(0, +) / 256
                #expect(counts.map { ($0 - mean) * ($0 - mean) / mean }.reduce(0, +) < 420, "\(name)")
            }
        }
    }
}
