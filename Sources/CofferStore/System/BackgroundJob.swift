import Glibc

/// Work on a thread of its own, whose owner waits for it. The owner leaves alone what the work captures until then.
package final class BackgroundJob {
    private final class Work {
        let body: () throws -> Void
        var outcome: Result<Void, any Error> = .success(())

        init(_ body: @escaping () throws -> Void) { self.body = body }

        func run() { outcome = Result(catching: body) }
    }

    private let work: Work
    private var thread: pthread_t?

    /// Does the work here if no thread can be started.
    package init(_ body: @escaping () throws -> Void) {
        work = Work(body)
        var started = pthread_t()
        let status = pthread_create(
            &started, nil,
            { work in
                if let work { Unmanaged<Work>.fromOpaque(work).takeUnretainedValue().run() }
                return nil
            }, Unmanaged.passUnretained(work).toOpaque())
        if status == 0 { thread = started } else { work.run() }
    }

    deinit { join() }

    /// Throws what the work threw.
    package func wait() throws {
        join()
        try work.outcome.get()
    }

    private func join() {
        if let thread = thread.take() { pthread_join(thread, nil) }
    }
}
