import CofferCrypto
import CofferStore
import CofferTestSupport
import Testing

struct KeyringTests {
    private let first = ([0] + Random.bytes(31)).hex
    private let second = Random.bytes(32).hex
    private let absent = "absent: the keyring does not hold the secret"
    private let noBus = "unreachable: the keyring cannot be reached without a session bus"

    private func session(_ address: String) -> [String] { ["DBUS_SESSION_BUS_ADDRESS=\(address)"] }

    @Test func aSecretIsStoredReplacedAndRemovedApartFromOthers() throws {
        let bus = try DesktopBus(withKeyring: true)
        defer { bus.stop() }
        let desktop = session(bus.address)
        #expect(try probe("secret", "a", environment: desktop) == absent)
        #expect(try probe("store", "a", first, environment: desktop) == "done")
        #expect(try probe("store", "b", first, environment: desktop) == "done")
        let file = try bus.keyringFile()
        #expect(try probe("store", "a", second, environment: desktop) == "done")
        #expect(try bus.keyringFile() != file)
        #expect(try probe("secret", "a", environment: desktop) == second)
        #expect(try Peer.run(desktop + ["secret-tool", "lookup", "coffer-id", "61"]) == Array(second.utf8))
        #expect(try probe("remove", "a", environment: desktop) == "done")
        #expect(try probe("remove", "a", environment: desktop) == "done")
        #expect(try probe("secret", "a", environment: desktop) == absent)
        #expect(try probe("secret", "b", environment: desktop) == first)
    }

    @Test func aKeyringThatStaysLockedIsNeverTakenToBeEmpty() throws {
        let bus = try DesktopBus(withKeyring: true)
        defer { bus.stop() }
        let (desktop, locked) = (session(bus.address), "refused: the keyring is locked")
        #expect(try probe("store", "a", first, environment: desktop) == "done")
        try bus.lockKeyring()
        #expect(try probe("secret", "a", environment: desktop) == locked)
        #expect(try probe("secret", "b", environment: desktop) == locked)
        #expect(try probe("store", "a", second, environment: desktop) == locked)
        #expect(try probe("remove", "a", environment: desktop) == locked)
    }

    @Test func anItemThatWasEditedIsNoSecret() throws {
        let bus = try DesktopBus(withKeyring: true)
        defer { bus.stop() }
        let desktop = session(bus.address)
        _ = try Peer.run(desktop + ["secret-tool", "store", "--label=x", "coffer-id", "61"], input: Array("text".utf8))
        #expect(try probe("secret", "a", environment: desktop).hasPrefix("absent: "))
    }

    @Test func aBusWithNoKeyringIsUnreachableWhereverItIsFound() throws {
        let bus = try DesktopBus(withKeyring: false)
        let folder = bus.address.dropFirst("unix:path=".count).dropLast("/bus".count)
        for environment in [session(bus.address), ["XDG_RUNTIME_DIR=\(folder)"]] {
            let output = try probe("secret", "a", environment: environment)
            #expect(output == "unreachable: no keyring is running in this session")
        }
        bus.stop()
        #expect(try probe("secret", "a", environment: session(bus.address)) == noBus)
    }

    @Test func noBusIsEverStarted() throws {
        let scratch = try Scratch()
        let launcher = try scratch.write("dbus-launch", "#!/bin/sh\necho >\(scratch["started"])\n")
        _ = try Peer.run(["chmod", "+x", launcher])
        let common = ["PATH=\(scratch.path)", "DISPLAY=\(scratch["display"])", "XDG_RUNTIME_DIR=\(scratch.path)"]
        for environment in [[], session("autolaunch:"), session("unix:path=\(scratch["none"]);autolaunch:")] {
            #expect(try probe("secret", "a", environment: common + environment) == noBus)
        }
        #expect(files(below: scratch.path) == ["dbus-launch"])
    }

    @Test func aBusThatNeverAnswersIsGivenUpOn() throws {
        let socket = try SilentSocket()
        defer { extendLifetime(socket) }
        let output = try probe("impatient", "a", environment: session(socket.address))
        #expect(output == "unreachable: the keyring did not answer in time")
    }
}
