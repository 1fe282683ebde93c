import CofferCrypto
import CofferStore
import CofferTestSupport
import Glibc
import Synchronization
import Testing

@testable import CofferPeers

struct PeerStoreTests {
    let device: ServingDevice

    init() throws { device = try ServingDevice() }

    @Test func everyOperationReachesTheOtherStore() throws {
        try device.serving {
            let store = device.client(peers: [X25519.publicKey(of: .random()), [1, 2], device.publicKey])
            try store.prepare()
            try store.put("a/b", .bytes([1, 2, 3]))
            try store.put("empty", .bytes([]))
            #expect(try store.list("a") == [ListedObject(key: "a/b", size: 3, stamp: "s")])
            #expect(try store.read("a/b", range: 1..<Int.max) == [2, 3])
            for range in [0..<0, 3..<9, Int.max - 1..<Int.max] { #expect(try store.read("a/b", range: range) == []) }
            try store.delete("a/b")
            #expect(try store.read("a/b", range: 0..<0) == nil)
        }
        #expect(device.now.objects == ["empty": []] && device.now.finished == 1 && device.now.refused.isEmpty)
    }

    @Test func aLargeObjectAndALongListingTravelWhole() throws {
        let (scratch, bytes) = (try Scratch(), noise(32 << 20))
        let file = try Disk.real.open(FilePath(scratch.write("object", bytes)))
        let keys = Set((0..<100_000).map { "packs/\($0)" })
        device.state.withLock { for key in keys { $0.objects[key] = [] } }
        try device.serving {
            let store = device.client()
            try store.put("large", .file(file))
            let (read, listed) = (try store.read("large", range: 0..<Int.max), try store.list("packs"))
            // Compared apart from the expectation, which would print them.
            let (isSame, isComplete) = (SHA256.hash(read ?? []) == SHA256.hash(bytes), Set(listed.map(\.key)) == keys)
            #expect(isSame && isComplete)
        }
    }

    @Test func fourThreadsShareOneStore() {
        device.serving {
            let store = device.client()
            let next = Atomic(0)
            Threads.run(4) {
                for _ in 0..<10 {
                    let number = next.add(1, ordering: .relaxed).newValue
                    try? store.put("\(number)", .bytes(noise(70_000, seed: number)))
                }
            }
        }
        let areAllThere = (1...40).allSatisfy { device.now.objects["\($0)"] == noise(70_000, seed: $0) }
        #expect(areAllThere && device.now.finished <= 4)
    }

    @Test func anUnpairedDeviceIsRefusedBeforeAnyRequest() {
        device.serving { #expect(cause { try device.client(key: .random()).list("") } == .denied) }
        #expect(device.now.calls == 0 && device.now.finished == 0)
        #expect(device.now.refused.map { NetworkAddress($0)?.host } == ["127.0.0.1"])
    }

    @Test func aRemovedDeviceIsRefusedOnItsOpenConnection() throws {
        try device.serving {
            let store = device.client()
            try store.prepare()
            device.state.withLock { $0.isPaired = false }
            #expect(cause { try store.put("a", .bytes(noise(1 << 20))) } == .denied)
        }
        #expect(device.now.calls == 1 && device.now.refused.count == 1)
    }

    @Test func anImpostorIsRefused() throws {
        try device.serving {
            #expect(cause { try device.client(peers: [X25519.publicKey(of: .random())]).prepare() } == .denied)
            try relaying(to: device.listener.address, towardsTarget: false) { _, _, _ in
                [noise(48)]
            } _: { address in
                #expect(cause { try device.client(at: address).prepare() } == .denied)
            }
        }
        #expect(device.now.calls == 0 && device.now.finished == 0 && device.now.refused.isEmpty)
    }

    @Test func theOtherStoresErrorsKeepTheirCause() throws {
        try device.serving {
            let store = device.client()
            device.state.withLock { $0.failure = StoreError(.unreachable, "not \u{1b}mounted") }
            let error = #expect(throws: StoreError.self) { try store.list("") }
            #expect(error?.cause == .unreachable && error?.description == "not ?mounted")
            device.state.withLock { $0.failure = SystemError(ENOSPC, "write", FilePath("a")) }
            #expect(cause { try store.put("a", .bytes([1])) } == .full)
            device.state.withLock { $0.failure = nil }
            try store.prepare()
        }
    }

    @Test(arguments: [true, false]) func aTransferThatIsCutIsMadeAgain(towardsTarget: Bool) throws {
        let bytes = noise(500_000)
        try device.serving {
            try relaying(to: device.listener.address, towardsTarget: towardsTarget) { connection, number, frame in
                connection == 0 && number == 6 ? nil : [frame]
            } _: { address in
                let store = device.client(at: address)
                try store.put("a", .bytes(bytes))
                #expect(try SHA256.hash(store.read("a", range: 0..<Int.max) ?? []) == SHA256.hash(bytes))
            }
        }
        #expect(device.now.finished == 2)
    }

    /// Frames 0 and 1 are the handshake, 2 is the request, and 3 and 4 are the object.
    @Test(arguments: 0...4, ["altered", "shortened", "replayed", "cut"])
    func aPutThatIsTamperedWithStoresNothing(target: Int, harm: String) throws {
        let previous = Mutex(noise(48))
        try device.serving {
            try relaying(to: device.listener.address, towardsTarget: true) { _, number, frame in
                if number < target { previous.withLock { $0 = frame } }
                guard number == target else { return [frame] }
                let harms = [
                    "altered": [frame[0] ^ 1] + frame[1...], "shortened": Array(frame.dropLast()),
                    "replayed": previous.withLock { $0 },
                ]
                return harms[harm].map { [$0] }
            } _: { address in
                #expect(cause { try device.client(at: address).put("a", .bytes(noise(100_000))) } != nil)
            }
        }
        #expect(device.now.calls == 0)
    }

    @Test func anAlteredReplyIsReported() throws {
        try device.serving {
            try relaying(to: device.listener.address, towardsTarget: false) { _, number, frame in
                [number == 2 ? frame + [0] : frame]
            } _: { address in
                let error = #expect(throws: StoreError.self) { try device.client(at: address).list("") }
                #expect(error?.description == "a message from \(address) was altered on its way")
            }
        }
    }

    @Test func requestsOutOfBoundsNeverReachTheStore() throws {
        let requests: [Request] = [
            .list(folder: ".."), .list(folder: "/"), .delete(key: "/etc"), .delete(key: "a/../../b"),
            .delete(key: "../\u{301}a"), .delete(key: "a\0"), .delete(key: ""), .put(key: "a", size: 1 << 40),
            .read(key: "a", offset: 0, count: 1 << 40),
        ]
        try device.serving {
            let connection = try Connection(to: device.listener.address) { false }
            let channel = try #require(
                try Channel.initiate(over: connection, staticKey: device.clientKey, peer: device.publicKey))
            #expect(try channel.receive() == Reply.done.encoded)
            for request in requests {
                try channel.send(request.encoded)
                #expect(try channel.receive().starts(with: [3, 0]), "\(request)")
            }
        }
        #expect(device.now.calls == 0)
    }

    @Test func silentStrangersDoNotKeepAPairedDeviceOut() throws {
        try device.serving {
            let strangers = try (0..<2 * PeerServer.connectionLimit).map { _ in
                try Connection(to: device.listener.address) { false }
            }
            try device.client().prepare()
            extendLifetime(strangers)
        }
        #expect(device.now.calls == 1)
    }

    @Test func theOldestStrangerOfTheBusiestHostMakesRoom() {
        final class Holder {}
        let holders = (0..<5).map { _ in Holder() }
        var occupancy = Occupancy<Holder>(limit: 5)
        for (holder, host) in zip(holders, ["b", "a", "b", "b"]) { #expect(occupancy.enter(holder, from: host) == nil) }
        occupancy.admit(holders[0])
        #expect(occupancy.enter(holders[4], from: "c") === holders[2])
    }
}
