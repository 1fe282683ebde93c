import CofferStore
import CofferSync
import CofferTestSupport
import Testing

@testable import CofferKit

struct LoginTests {
    @Test func aNewLoginDoesNotMakeAnUnsentFilePassForSent() throws {
        let (relay, fixture) = (try RelayServer.shared.get(), try Fixture())
        let vault = Vault(syncingAt: fixture.vault.root, surroundings: Fixture.surroundings)
        let space = try vault.unlock(Fixture.passphrase)
        try space.addRemote("relay", location: relay.url, invite: relay.invite("--quota", "1M"))
        #expect(try space.sync().failed.isEmpty)
        try fixture.add("large.bin", noise(3_000_000))
        #expect(try space.sync().failed.count == 1)
        // A new index has no listing of the remote.
        try SealedPages.Files(for: space.keys, in: vault).remove()
        try space.setCredentials([:], ofRemote: "relay")
        #expect(try space.syncStatus().itemsWithOneCopy == 1 && space.unsyncedItems() == 1)
    }
}
