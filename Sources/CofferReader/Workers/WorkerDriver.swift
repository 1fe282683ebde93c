import CofferMessages

/// Carries out steps on one worker, starting and replacing it as needed. It stays on one thread.
struct WorkerDriver {
    private let workerPath: String
    private var worker: WorkerProcess?
    /// The job whose document the worker has open.
    private(set) var openJob: ReadingJob?

    init(workerPath: String) { self.workerPath = workerPath }

    mutating func perform(_ step: ReadingProgress.Step, of job: ReadingJob) -> Result<WorkerReply, Setback> {
        if worker?.isReady == false { dismissWorker() }
        do throws(Setback) {
            switch step {
            case .open:
                return .success(try open(job, wantsThumbnail: job.request.wantsThumbnail))
            case .page(let index):
                if openJob !== job { _ = try open(job, wantsThumbnail: false) }
                let reply = try ask(.page(index), for: job)
                guard case .page = reply else { throw .garbled }
                return .success(reply)
            }
        } catch {
            if error.costsWorker { dismissWorker() }
            return .failure(error)
        }
    }

    /// Lets the worker free the document, so that an idle worker does not hold on to it.
    mutating func closeDocument() {
        openJob = nil
        if worker?.tell(.close) == false { dismissWorker() }
    }

    private mutating func open(_ job: ReadingJob, wantsThumbnail: Bool) throws(Setback) -> WorkerReply {
        var request = job.request
        request.wantsThumbnail = wantsThumbnail
        openJob = nil
        let reply = try ask(.open(request), about: job.file, for: job)
        guard case .opened = reply else { throw .garbled }
        openJob = job
        return reply
    }

    private mutating func ask(_ request: WorkerRequest, about file: MemoryFile? = nil, for job: ReadingJob)
        throws(Setback) -> WorkerReply
    {
        let running: WorkerProcess
        if let worker { running = worker } else { running = try WorkerProcess(path: workerPath) }
        worker = running
        return try running.ask(request, about: file, seconds: job.options.secondsPerPage) {
            !job.isAbandoned.load(ordering: .relaxed)
        }
    }

    private mutating func dismissWorker() {
        worker = nil
        openJob = nil
    }
}
