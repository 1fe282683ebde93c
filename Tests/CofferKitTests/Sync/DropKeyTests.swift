import CofferStore
import CofferTestSupport
import Glibc
import Testing

@testable import CofferKit

struct DropKeyTests {
    /// Whether the disk has no room for drop.pub.
    let isFull = Shared(false)
    let fixture: Fixture

    init() throws {
        var surroundings = Fixture.surroundings
        surroundings.disk = Disk { [isFull] step in
            guard isFull.value, case .create(let path) = step, path.description.contains("drop.pub") else { return }
            throw SystemError(ENOSPC, "create", path)
        }
        fixture = try Fixture(surroundings)
    }

    @Test func aRotationWithNoRoomForTheNewKeyWithdrawsTheOldOneAndTheSpaceStillOpens() throws {
        let (box, phrase) = (DropBox(vault: fixture.vault), RecoveryPhrase.random())
        try fixture.add("kept.bin", [1, 2, 3])
        isFull.value = true
        _ = try fixture.vault.rotate(Fixture.passphrase, to: phrase)
        let space = try fixture.vault.unlock(Fixture.passphrase)
        #expect(try space.status().items == 1)
        #expect(try box.recipient() == nil)
        isFull.value = false
        try space.fileDrops()
        #expect(try box.recipient() == DropBox.identity(of: SpaceKeys(phrase)).recipient)
    }

    @Test func duressWithNoRoomForTheNewKeyStillWithdrawsTheErasedSpaces() throws {
        let (phrase, duress) = (try fixture.addHiddenSpace().phrase, Passphrase("hand it over"))
        let (box, keys) = (DropBox(vault: fixture.vault), SpaceKeys(phrase))
        try fixture.vault.setDuress(Fixture.hiddenPassphrase, to: duress)
        isFull.value = true
        let space = try fixture.vault.unlock(duress)
        #expect(try space.keys.root == keys.root && box.recipient() == nil)
        isFull.value = false
        try space.fileDrops()
        #expect(try box.recipient() == DropBox.identity(of: keys).recipient)
        try fixture.vault.finishSweep()
        // A key that is right already stays.
        isFull.value = true
        _ = try fixture.vault.recover(phrase: phrase, newPassphrase: Passphrase("again"))
        #expect(try box.recipient() == DropBox.identity(of: keys).recipient)
    }
}
