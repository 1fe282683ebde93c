import CofferStore

/// Tries again after `interrupted`, and after nothing else. Every operation of a store can safely be repeated.
package struct RetryingStore: ObjectStore {
    private let store: any ObjectStore
    private let retries: Retries

    /// `pauses` are the longest waits before each further try, in milliseconds.
    package init(
        _ store: any ObjectStore, pauses: [Int] = [100, 400, 1200, 2400], isCancelled: @escaping @Sendable () -> Bool
    ) {
        (self.store, retries) = (store, Retries(pauses: pauses, isCancelled: isCancelled))
    }

    package func list(_ folder: String) throws -> [ListedObject] { try retries.run { try store.list(folder) } }

    package func read(_ key: String, range: Range<Int>) throws -> [UInt8]? {
        try retries.run { try store.read(key, range: range) }
    }

    package func put(_ key: String, _ payload: Payload) throws { try retries.run { try store.put(key, payload) } }
    package func delete(_ key: String) throws { try retries.run { try store.delete(key) } }
    package func prepare() throws { try retries.run(store.prepare) }
}
