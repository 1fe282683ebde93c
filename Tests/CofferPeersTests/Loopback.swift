import CofferCrypto
import CofferPeers
import CofferStore
import Foundation
import Synchronization

let loopback = NetworkAddress(host: "127.0.0.1", port: 0)

/// The cause of the `StoreError` that `body` throws.
func cause(of body: () throws -> Any?) -> StoreError.Cause? {
    do {
        _ = try body()
        return nil
    } catch {
        return (error as? StoreError)?.cause
    }
}

/// Runs `body` while `background` runs on a thread of its own, then cancels that and waits for it.
func running(
    _ background: @escaping @Sendable (_ isCancelled: @escaping @Sendable () -> Bool) -> Void, _ body: () throws -> Void
) rethrows {
    let isOver = Atomic(false)
    let ended = DispatchSemaphore(value: 0)
    Thread.detachNewThread {
        background { isOver.load(ordering: .relaxed) }
        ended.signal()
    }
    defer {
        isOver.store(true, ordering: .relaxed)
        ended.wait()
    }
    try body()
}

/// A device that serves objects from memory on loopback, and is paired with `clientKey`.
final class ServingDevice: ObjectStore {
    struct State {
        var objects: [String: [UInt8]] = [:]
        var failure: (any Error)?
        var isPaired = true
        var (calls, finished) = (0, 0)
        var refused: [String] = []
    }

    let (key, clientKey) = (SecretKey.random(), SecretKey.random())
    let listener: Listener
    let state = Mutex(State())

    init() throws { listener = try Listener(on: loopback) }

    var publicKey: [UInt8] { X25519.publicKey(of: key) }
    var now: State { state.withLock { $0 } }

    func client(at address: NetworkAddress? = nil, key: SecretKey? = nil, peers: [[UInt8]]? = nil) -> PeerStore {
        PeerStore(at: address ?? listener.address, staticKey: key ?? clientKey, peers: peers ?? [publicKey]) { false }
    }

    func serving(_ body: () throws -> Void) rethrows {
        try running(
            { [self] isCancelled in
                PeerServer.serve(
                    self, on: listener, staticKey: key,
                    admits: { [self] in $0 == X25519.publicKey(of: clientKey) && now.isPaired },
                    isCancelled: isCancelled, didFinish: { [self] in state.withLock { $0.finished += 1 } },
                    didRefuse: { [self] address in state.withLock { $0.refused.append(address) } })
            }, body)
    }

    func list(_ folder: String) throws -> [ListedObject] {
        try call().filter { $0.key.hasPrefix(folder) }.map {
            ListedObject(key: $0.key, size: $0.value.count, stamp: "s")
        }
    }

    func read(_ key: String, range: Range<Int>) throws -> [UInt8]? {
        try call()[key].map { Array($0[range.clamped(to: $0.indices)]) }
    }

    func put(_ key: String, _ payload: Payload) throws {
        try call()
        var bytes = [UInt8](repeating: 0, count: try payload.size())
        _ = try bytes.withUnsafeMutableBytes { try payload.read(into: $0, at: 0) }
        state.withLock { $0.objects[key] = bytes }
    }

    func delete(_ key: String) throws {
        try call()
        state.withLock { $0.objects[key] = nil }
    }

    func prepare() throws { try call() }

    @discardableResult
    private func call() throws -> [String: [UInt8]] {
        try state.withLock {
            $0.calls += 1
            if let failure = $0.failure { throw failure }
            return $0.objects
        }
    }
}

/// Passes frames between `body`'s client and `target`. Each is replaced with what `alter` makes of it and of its
/// number in its connection and direction, and nil cuts the connection.
func relaying(
    to target: NetworkAddress, towardsTarget: Bool,
    alter: @escaping @Sendable (_ connection: Int, _ number: Int, _ frame: [UInt8]) -> [[UInt8]]?,
    _ body: (NetworkAddress) throws -> Void
) throws {
    let listener = try Listener(on: loopback)
    try running(
        { isCancelled in
            for connection in 0... {
                guard let near = try? listener.accept(milliseconds: 600_000, isCancelled: isCancelled),
                    let far = try? Connection(to: target, isCancelled: isCancelled)
                else { return }
                let directions = Mutex([(near, far, towardsTarget), (far, near, !towardsTarget)])
                Threads.run(2) {
                    let (from, to, isAltered) = directions.withLock { $0.removeLast() }
                    for number in 0... {
                        guard let frame = try? from.receive(seconds: 600),
                            let frames = isAltered ? alter(connection, number, frame) : [frame],
                            (try? frames.forEach(to.send)) != nil
                        else { break }
                    }
                    to.close()
                }
            }
        }, { try body(listener.address) })
}
