import Glibc

/// Work on a thread of its own, whose owner waits for it. The owner leaves alone what the work captures until then.
package final class BackgroundJob {
    /// Apart from the job, so that the thread does not keep alive what waits for it.
    private final class Outcome {
        var result: Result<Void, any Error> = .success(())
    }

    private let outcome = Outcome()
    private var thread: pthread_t?

    /// Does the work here if no thread can be started.
    package init(_ body: @escaping () throws -> Void) {
        let work = { [outcome] in outcome.result = Result(catching: body) }
        thread = Threads.start(work)
        if thread == nil { work() }
    }

    deinit { join() }

    /// Throws what the work threw.
    package func wait() throws {
        join()
        try outcome.result.get()
    }

    private func join() {
        if let thread = thread.take() { pthread_join(thread, nil) }
    }
}
