import CofferStore
import CofferTestSupport
import Testing

@testable import CofferPeers

struct ConnectionTests {
    @Test func addressesAreReadAndWrittenAlike() {
        for text in ["laptop.local:7400", "192.168.1.2:0", "[::1]:65535", "[fe80::1%eth0]:1"] {
            #expect(NetworkAddress(text)?.description == text)
        }
        #expect(NetworkAddress("[::1]:5") == NetworkAddress(host: "::1", port: 5))
        for text in ["", "host", ":1", "host:", "host:65536", "host:-1", "host:+1", "::1:5", "[]:1", "[a]:1", "a b:1"] {
            #expect(NetworkAddress(text) == nil)
        }
    }

    @Test func theLocalNetworkIsPreferredToBridgesAndSelfAssignedAddresses() {
        let interfaces = [("docker0", "172.17.0.1"), ("eth0", "169.254.3.3"), ("wlan0", "192.168.1.9")].map {
            NetworkInterface(name: $0, host: $1)
        }
        #expect(NetworkInterface.likeliestHost(among: interfaces) == "192.168.1.9")
        #expect(NetworkInterface.likeliestHost(among: []) == "127.0.0.1")
        #expect(NetworkInterface.all.allSatisfy { !$0.host.hasPrefix("127.") })
    }

    @Test func framesKeepTheirBoundsAndACutIsAnErrorRatherThanASignal() throws {
        let listener = try Listener(on: loopback)
        #expect(listener.address.port != 0 && listener.reachableAddress == listener.address)
        #expect(try listener.accept(milliseconds: 0) { false } == nil)
        let near = try Connection(to: listener.address) { false }
        let far = try #require(try listener.accept(milliseconds: 60_000) { false })
        #expect(cause { try far.receive(seconds: 0) } == .interrupted)
        for size in [0, 1, 256, 65_535] {
            try near.send(noise(size))
            #expect(try far.receive(seconds: 60) == noise(size))
        }
        #expect(cause { try near.send(noise(65_536)) } == .other)
        far.close()
        #expect(cause { try near.receive(seconds: 60) } == .interrupted)
        #expect(cause { try far.send([1]) } == .interrupted)
    }

    @Test func failuresNameTheirCause() throws {
        let listener = try Listener(on: loopback)
        let taken = #expect(throws: StoreError.self) { try Listener(on: listener.address) }
        #expect(taken?.description == "could not listen on \(listener.address): address already in use")
        // Nothing can listen on port 0.
        #expect(cause { try Connection(to: loopback) { false } } == .unreachable)
        #expect(cause { try Connection(to: listener.address) { true }.receive(seconds: 600) } == .cancelled)
        #expect(cause { try listener.accept(milliseconds: 600_000) { true } } == .cancelled)
    }
}
