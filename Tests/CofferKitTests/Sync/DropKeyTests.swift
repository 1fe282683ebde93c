import CofferStore
import CofferTestSupport
import Glibc
import Testing

@testable import CofferKit

struct DropKeyTests {
    @Test func aRotationWithNoRoomForTheNewKeyWithdrawsTheOldOneAndTheSpaceStillOpens() throws {
        let isFull = Shared(false)
        var surroundings = Fixture.surroundings
        surroundings.disk = Disk { step in
            guard isFull.value, case .create(let path) = step, path.description.contains("drop.pub") else { return }
            throw SystemError(ENOSPC, "create", path)
        }
        let fixture = try Fixture(surroundings)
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
}
