import CofferStore
import Glibc

/// Tries again after `interrupted`, and after nothing else. Every operation of a store can safely be repeated.
package struct RetryingStore: ObjectStore {
    private let store: any ObjectStore
    private let pauses: [Int]
    private let isCancelled: @Sendable () -> Bool

    /// `pauses` are the longest waits before each further try, in milliseconds.
    package init(
        _ store: any ObjectStore, pauses: [Int] = [100, 400, 1200, 2400], isCancelled: @escaping @Sendable () -> Bool
    ) {
        (self.store, self.pauses, self.isCancelled) = (store, pauses, isCancelled)
    }

    package func list(_ folder: String) throws -> [ListedObject] { try retrying { try store.list(folder) } }

    package func read(_ key: String, range: Range<Int>) throws -> [UInt8]? {
        try retrying { try store.read(key, range: range) }
    }

    package func put(_ key: String, _ payload: Payload) throws { try retrying { try store.put(key, payload) } }
    package func delete(_ key: String) throws { try retrying { try store.delete(key) } }
    package func prepare() throws { try retrying(store.prepare) }

    private func retrying<Value>(_ operation: () throws -> Value) throws -> Value {
        for pause in pauses {
            do {
                return try operation()
            } catch let error as StoreError where error.cause == .interrupted {
                // Threads that failed together should not come back together.
                try wait(milliseconds: Int(Double(pause) * .random(in: 0.5...1)))
            }
        }
        return try operation()
    }

    private func wait(milliseconds: Int) throws {
        var left = milliseconds
        while !isCancelled() {
            guard left > 0 else { return }
            usleep(UInt32(min(left, 50)) * 1000)
            left -= 50
        }
        throw StoreError.cancellation
    }
}

extension StoreError {
    static let cancellation = StoreError(.cancelled, "the transfer was cancelled")
}
