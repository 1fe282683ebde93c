import CofferMessages
import CofferStore
import Glibc

/// Shares the steps of all jobs among workers. Each worker has a thread that starts it, drives it and outlives it.
final class WorkerPool: Sendable {
    private struct Entry {
        let job: ReadingJob
        var progress: ReadingProgress
    }

    private typealias Assignment = (job: ReadingJob, step: ReadingProgress.Step)

    private struct State {
        var entries: [Entry] = []
        var threads = 0
        var busyThreads = 0
        var isClosed = false

        func index(of job: ReadingJob) -> Int? { entries.firstIndex { $0.job === job } }

        /// Serves the job with the fewest workers, so that a long document cannot starve a short one. Among equals,
        /// a worker stays with the document that it has open.
        mutating func assign(preferring current: ReadingJob?) -> Assignment? {
            func rank(_ index: Int) -> Int {
                entries[index].progress.stepsUnderWay * 2 + (entries[index].job === current ? 0 : 1)
            }
            let waiting = entries.indices.filter { entries[$0].progress.stepsWaiting > 0 }
            guard let index = waiting.min(by: { rank($0) < rank($1) }), let step = entries[index].progress.takeStep()
            else { return nil }
            busyThreads += 1
            return (entries[index].job, step)
        }
    }

    private let workerPath: String
    private let size: Int
    private let state = Waitable(State())

    init(workerPath: String, size: Int) {
        self.workerPath = workerPath
        self.size = size
    }

    func run(_ job: ReadingJob, isCancelled: () -> Bool, onPage: (Int, Int) -> Void) -> Reading? {
        state.update { state in
            var progress = ReadingProgress(format: job.request.format, options: job.options)
            if state.isClosed { progress.giveUp(because: .stopped) }
            state.entries.append(Entry(job: job, progress: progress))
            startThreads(&state)
        }
        defer {
            job.isAbandoned.store(true, ordering: .relaxed)
            state.update { $0.entries.removeAll { $0.job === job } }
        }
        var reported = 0
        while !isCancelled() {
            let news = state.wait(milliseconds: 100) { state -> (done: Int, total: Int, result: Reading?)? in
                guard let progress = state.index(of: job).map({ state.entries[$0].progress }),
                    progress.isFinished || progress.pagesDone > reported
                else { return nil }
                return (progress.pagesDone, progress.pageTotal, progress.isFinished ? progress.result : nil)
            }
            guard let news else { continue }
            if news.done > reported { onPage(news.done, news.total) }
            reported = news.done
            if let result = news.result { return result }
        }
        return nil
    }

    /// Returns when every worker has been reaped.
    func close() {
        state.update { state in
            state.isClosed = true
            for index in state.entries.indices where !state.entries[index].progress.isFinished {
                state.entries[index].progress.giveUp(because: .stopped)
                state.entries[index].job.isAbandoned.store(true, ordering: .relaxed)
            }
        }
        state.wait { $0.threads == 0 ? () : nil }
    }

    /// Adds threads while more steps wait than there are idle threads to take them.
    private func startThreads(_ state: inout State) {
        let waiting = state.entries.reduce(0) { $0 + $1.progress.stepsWaiting }
        while state.threads < min(size, state.busyThreads + waiting) {
            let code = startThread()
            guard code == 0 else {
                guard state.threads == 0 else { return }
                let error = ReaderError("a thread could not be started", errno: code)
                for index in state.entries.indices { state.entries[index].progress.giveUp(because: .notStarted(error)) }
                return
            }
            state.threads += 1
        }
    }

    private func startThread() -> Int32 {
        let pool = Unmanaged.passRetained(self)
        var thread = pthread_t()
        let code = pthread_create(
            &thread, nil,
            { context in
                guard let context else { return nil }
                let pool = Unmanaged<WorkerPool>.fromOpaque(context).takeRetainedValue()
                pool.driveWorker()
                pool.state.update { $0.threads -= 1 }
                return nil
            }, pool.toOpaque())
        if code == 0 { pthread_detach(thread) } else { pool.release() }
        return code
    }

    private func driveWorker() {
        var driver = WorkerDriver(workerPath: workerPath)
        var next = awaitAssignment()
        while let (job, step) = next {
            let outcome = driver.perform(step, of: job)
            // Taking the next step in the same update keeps a one-page document with the worker that decoded it.
            next = state.update { state in
                state.busyThreads -= 1
                if let index = state.index(of: job) { state.entries[index].progress.record(outcome, of: step) }
                defer { startThreads(&state) }
                return state.assign(preferring: driver.openJob)
            }
            if next == nil {
                driver.closeDocument()
                next = awaitAssignment()
            }
        }
    }

    /// Nil once the pool is closed.
    private func awaitAssignment() -> Assignment? {
        var assignment: Assignment?
        state.wait { state in
            assignment = state.assign(preferring: nil)
            return assignment != nil || state.isClosed ? () : nil
        }
        return assignment
    }
}
