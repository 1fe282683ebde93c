import CofferCrypto
import CofferPeers
import CofferStore
import CofferTestSupport
import Foundation

/// A scratch folder as a store, used directly or served by a peer on loopback.
final class ScratchStore: ObjectStore {
    private let scratch: Scratch
    private let store: any ObjectStore
    private let isOver = Shared(false)

    init(overNoise: Bool) throws {
        scratch = try Scratch()
        let folder = SharedFolder(FilePath(scratch["store"]))
        guard overNoise else {
            store = folder
            return
        }
        let (key, listener) = (SecretKey.random(), try Listener(on: NetworkAddress(host: "127.0.0.1", port: 0)))
        Thread.detachNewThread { [isOver] in
            PeerServer.serve(
                folder, on: listener, staticKey: key, admits: { _ in true }, isCancelled: { isOver.value },
                didFinish: {},
                didRefuse: { _ in })
        }
        store = PeerStore(at: listener.address, staticKey: .random(), peers: [X25519.publicKey(of: key)]) { false }
    }

    deinit { isOver.value = true }

    func list(_ folder: String) throws -> [ListedObject] { try store.list(folder) }
    func read(_ key: String, range: Range<Int>) throws -> [UInt8]? { try store.read(key, range: range) }
    func put(_ key: String, _ payload: Payload) throws { try store.put(key, payload) }
    func delete(_ key: String) throws { try store.delete(key) }
    func prepare() throws { try store.prepare() }
}
