import CChannel
import CofferMessages

/// Reads the documents of one space with up to one worker per core, started when first needed.
///
/// Any number of threads may call `read` at once, and the pages of one document spread over all idle workers. A worker
/// sees every document that it is given, so a reader must never serve two spaces.
package final class Reader: Sendable {
    let workerPath: String
    private let pool: WorkerPool

    package convenience init(workerPath: String) {
        self.init(workerPath: workerPath, workers: Int(coffer_usable_cores()))
    }

    package init(workerPath: String, workers: Int) {
        self.workerPath = workerPath
        pool = WorkerPool(workerPath: workerPath, size: max(1, workers))
    }

    deinit { pool.close() }

    /// Blocks until the document is read. Every failure comes back in `problem`, with whatever could be read.
    ///
    /// Both closures run on the calling thread. `isCancelled` is asked about ten times a second, and `onPage` is told
    /// when the number of finished pages has grown.
    /// - Returns: nil only when cancelled.
    package func read(
        _ file: MemoryFile, as type: MediaType, options: ReadingOptions, isCancelled: @escaping @Sendable () -> Bool,
        onPage: @escaping @Sendable (_ done: Int, _ total: Int) -> Void
    ) -> Reading? {
        if isCancelled() { return nil }
        do {
            let job = try ReadingJob(file, as: type, options: options)
            return pool.run(job, isCancelled: isCancelled, onPage: onPage)
        } catch {
            return Reading(problem: error.description)
        }
    }

    /// Ends and reaps the workers. A read that is under way, or comes later, reports that it was stopped.
    package func close() { pool.close() }

    /// The worker to use: `COFFER_WORKER` if it is set, and otherwise the first one installed.
    package static func locateWorker() -> String? { WorkerLocation.find() }

    /// Starts a worker and asks what it can do.
    package func capabilities() throws -> WorkerCapabilities {
        do throws(Setback) {
            let worker = try WorkerProcess(path: workerPath)
            let reply = try worker.ask(.capabilities, seconds: 30, isWanted: { true })
            guard case .capabilities(let languages, let hasLandlock, let lacks) = reply else { throw .garbled }
            return WorkerCapabilities(languages: languages.map(\.text).sorted(), hasLandlock: hasLandlock, lacks: lacks)
        } catch .crashed, .garbled, .timedOut {
            throw ReaderError("coffer-worker started but gave no valid answer")
        } catch {
            throw ReaderError(error.clause(page: nil))
        }
    }
}
