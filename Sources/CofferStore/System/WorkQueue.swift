import Synchronization

/// Hands jobs out in order to one thread for each core, until one of the threads fails or the work is cancelled.
package final class WorkQueue<Job: Sendable>: Sendable {
    package let jobs: [Job]
    private let isCancelled: @Sendable () -> Bool
    private let state = Mutex<(next: Int, failure: (any Error)?)>((0, nil))

    package init(_ jobs: [Job], isCancelled: @escaping @Sendable () -> Bool) {
        (self.jobs, self.isCancelled) = (jobs, isCancelled)
    }

    /// Runs `work` on each thread, where it takes jobs with `next`.
    ///
    /// - Returns: The jobs that a cancellation left untaken, or the first failure.
    package func run(_ work: () throws -> Void) -> Result<ArraySlice<Job>, any Error> {
        Threads.run(min(Threads.cores, jobs.count)) {
            do {
                try work()
            } catch {
                state.withLock { $0.failure = $0.failure ?? error }
            }
        }
        let (next, failure) = state.withLock { $0 }
        return failure.map { .failure($0) } ?? .success(jobs[next...])
    }

    package func next() -> (number: Int, job: Job)? {
        state.withLock { state in
            guard state.next < jobs.count, state.failure == nil, !isCancelled() else { return nil }
            defer { state.next += 1 }
            return (state.next, jobs[state.next])
        }
    }
}
