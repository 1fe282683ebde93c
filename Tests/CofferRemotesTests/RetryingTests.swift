import CofferRemotes
import CofferStore
import Synchronization
import Testing

struct RetryingTests {
    final class FailingStore: ObjectStore {
        let calls = Mutex(0)
        let causes: [StoreError.Cause]

        init(_ causes: [StoreError.Cause]) { self.causes = causes }

        func prepare() throws {
            let call = calls.withLock { calls in
                calls += 1
                return calls
            }
            if call <= causes.count { throw StoreError(causes[call - 1], "failure \(call)") }
        }

        func list(_ folder: String) throws -> [ListedObject] {
            try prepare()
            return []
        }

        func read(_ key: String, range: Range<Int>) throws -> [UInt8]? { try list(key).map { _ in 0 } }
        func put(_ key: String, _ payload: Payload) throws { try prepare() }
        func delete(_ key: String) throws { try prepare() }
    }

    @Test func triesRunOutWithTheLastFailure() throws {
        let store = FailingStore(Array(repeating: .interrupted, count: 5))
        let retrying = RetryingStore(store, pauses: [0, 0]) { false }
        expectFailure(.interrupted, saying: "failure 3") { try retrying.delete("a") }
        #expect(try retrying.list("a").isEmpty && store.calls.withLock { $0 } == 6)
    }

    @Test(arguments: [StoreError.Cause.unreachable, .denied, .full, .cancelled, .other])
    func nothingButAnInterruptionIsTriedAgain(cause: StoreError.Cause) {
        expectFailure(cause) { try RetryingStore(FailingStore([cause]), pauses: [0]) { false }.prepare() }
    }

    @Test func cancellingEndsAPause() {
        expectFailure(.cancelled) {
            try RetryingStore(FailingStore([.interrupted]), pauses: [1 << 40]) { true }.prepare()
        }
    }
}
