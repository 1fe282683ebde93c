import Glibc

/// Lets only so many threads do something at once.
package final class Turnstile: @unchecked Sendable {  // The semaphore does its own locking.
    private let semaphore = UnsafeMutablePointer<sem_t>.allocate(capacity: 1)

    package init(_ count: Int) { sem_init(semaphore, 0, UInt32(count)) }

    deinit {
        sem_destroy(semaphore)
        semaphore.deallocate()
    }

    package func pass<Result>(_ body: () throws -> Result) rethrows -> Result {
        while sem_wait(semaphore) != 0 {}  // Only a signal makes it fail.
        defer { sem_post(semaphore) }
        return try body()
    }
}
