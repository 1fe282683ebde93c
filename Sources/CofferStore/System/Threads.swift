import CSystem
import Glibc

/// Plain threads for work that blocks on files and workers.
package enum Threads {
    package static let cores = max(1, Int(coffer_core_count()))

    /// Runs `body` on up to `count` threads, this one included, and returns when all have. The threads share
    /// whatever `body` captures, so it must guard that itself.
    package static func run(_ count: Int, _ body: () -> Void) {
        guard count > 1 else { return body() }
        withoutActuallyEscaping(body) { body in
            let threads = (1..<count).compactMap { _ in start(body) }
            body()
            for thread in threads { pthread_join(thread, nil) }
        }
    }

    /// Runs `body` on a thread that nobody waits for, or here if none can be started.
    package static func detach(_ body: @escaping @Sendable () -> Void) {
        if let thread = start(body) { pthread_detach(thread) } else { body() }
    }

    /// Nil if no thread can be started. The thread lets go of `body` before it ends.
    static func start(_ body: @escaping () -> Void) -> pthread_t? {
        var thread = pthread_t()
        let job = Unmanaged.passRetained(Job(body))
        let status = pthread_create(
            &thread, nil,
            { job in
                if let job { Unmanaged<Job>.fromOpaque(job).takeRetainedValue().body() }
                return nil
            }, job.toOpaque())
        guard status != 0 else { return thread }
        job.release()
        return nil
    }

    /// Produces parts `0..<count` on several threads, and consumes them one at a time and in order.
    ///
    /// `makeProducer` runs once on each thread. A thread produces its next part only after its last was consumed,
    /// so it can reuse one buffer. The first failure, in the order of the parts, ends the work.
    package static func inOrder<Part>(
        _ count: Int, threads: Int = min(cores, 4), makeProducer: () -> (Int) throws -> Part,
        consume: (Part) throws -> Void
    ) throws {
        if count == 1 { return try consume(makeProducer()(0)) }
        let turns = Turns()
        run(min(threads, count)) {
            let produce = makeProducer()
            while let index = turns.take(below: count) {
                let part = Result { try produce(index) }
                turns.whenDue(index) { try consume(part.get()) }
            }
        }
        if let failure = turns.failure { throw failure }
    }

    private final class Job {
        let body: () -> Void
        init(_ body: @escaping () -> Void) { self.body = body }
    }
}

/// Hands out numbers, and lets their holders act in that order.
private final class Turns {
    private let mutex = UnsafeMutablePointer<pthread_mutex_t>.allocate(capacity: 1)
    private let changed = UnsafeMutablePointer<pthread_cond_t>.allocate(capacity: 1)
    private var (next, due) = (0, 0)
    private(set) var failure: (any Error)?

    init() {
        pthread_mutex_init(mutex, nil)
        pthread_cond_init(changed, nil)
    }

    deinit {
        pthread_cond_destroy(changed)
        pthread_mutex_destroy(mutex)
        changed.deallocate()
        mutex.deallocate()
    }

    func take(below count: Int) -> Int? {
        pthread_mutex_lock(mutex)
        defer { pthread_mutex_unlock(mutex) }
        guard next < count, failure == nil else { return nil }
        next += 1
        return next - 1
    }

    func whenDue(_ index: Int, _ body: () throws -> Void) {
        pthread_mutex_lock(mutex)
        while due != index { pthread_cond_wait(changed, mutex) }
        var outcome = failure
        pthread_mutex_unlock(mutex)
        if outcome == nil {
            do { try body() } catch { outcome = error }
        }
        pthread_mutex_lock(mutex)
        (due, failure) = (index + 1, outcome)
        pthread_cond_broadcast(changed)
        pthread_mutex_unlock(mutex)
    }
}
