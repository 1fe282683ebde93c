import CChannel
import CofferMessages
import Glibc

/// One running worker, which is killed and reaped on release.
///
/// The kernel ends a worker when the *thread* that started it ends, so a value must stay on the thread that made it.
final class WorkerProcess {
    private let process: pid_t
    private let socket: Int32
    private var channel: WorkerChannel { WorkerChannel(socket: socket) }

    init(path: String) throws(Setback) {
        var ends: [Int32] = [-1, -1]
        guard socketpair(AF_UNIX, Int32(SOCK_STREAM.rawValue | SOCK_CLOEXEC.rawValue), 0, &ends) == 0 else {
            throw Self.notStarted(errno)
        }
        defer { close(ends[1]) }
        let environment = Self.environment.map { strdup($0) }
        defer { for entry in environment { free(entry) } }
        var process: pid_t = 0
        let code = coffer_spawn_worker(path, environment + [nil], ends[1], &process)
        guard code == 0 else {
            close(ends[0])
            throw Self.notStarted(code)
        }
        self.process = process
        socket = ends[0]
    }

    deinit {
        // While the worker is an unreaped child, its id cannot belong to another process.
        if state != nil { kill(-process, SIGKILL) }
        close(socket)
        while waitpid(process, nil, 0) < 0, errno == EINTR {}
    }

    /// Whether the worker is alive and has said nothing unasked.
    var isReady: Bool { channel.isQuiet }

    /// Sends a request and waits for its reply. After a setback that costs the worker, release it.
    func ask(_ request: WorkerRequest, about file: MemoryFile? = nil, seconds: Int, isWanted: @escaping () -> Bool)
        throws(Setback) -> WorkerReply
    {
        // This clock stands still while the computer sleeps, as the worker does.
        let start = SuspendingClock.now
        let keepWaiting = { isWanted() && start.duration(to: .now) < .seconds(seconds) }
        let body: [UInt8]
        do {
            try channel.send(request.encoded, attaching: file?.descriptor, keepWaiting: keepWaiting)
            body = try channel.receiveReply(keepWaiting: keepWaiting)
        } catch {
            switch error {
            case .closed: throw causeOfEnd()
            case .oversized: throw .garbled
            case .abandoned: throw isWanted() ? .timedOut(seconds: seconds) : .stopped
            }
        }
        guard let reply = try? WorkerReply(decoding: body) else { throw .garbled }
        if case .failed(let fault) = reply { throw .fault(fault) }
        return reply
    }

    /// Sends a request that has no reply, and returns whether it went out.
    func tell(_ request: WorkerRequest) -> Bool {
        let start = SuspendingClock.now
        return (try? channel.send(request.encoded, keepWaiting: { start.duration(to: .now) < .seconds(1) })) != nil
    }

    /// The first two are read as libraries load, before the worker could set them itself. OpenMP's threads make
    /// Tesseract several times slower when there is already a worker on each core.
    private static var environment: [String] {
        let models = getenv("TESSDATA_PREFIX").map { ["TESSDATA_PREFIX=" + String(cString: $0)] } ?? []
        return ["OMP_THREAD_LIMIT=1", "SWIFT_BACKTRACE=enable=no"] + models
    }

    private static func notStarted(_ code: Int32) -> Setback {
        .notStarted(ReaderError("coffer-worker could not be started", errno: code))
    }

    /// What the kernel knows of the child, without reaping it. Nil if something else has reaped it.
    private var state: siginfo_t? {
        var state = siginfo_t()
        return waitid(P_PID, id_t(process), &state, WEXITED | WNOHANG | WNOWAIT) == 0 ? state : nil
    }

    /// The dynamic loader exits with 127 when a library is missing, which is no fault of the document's.
    private func causeOfEnd() -> Setback {
        // The socket closes a moment before the exit status is there.
        for _ in 0..<20 where state?.si_signo == 0 { usleep(5000) }
        guard let state, state.si_code == CLD_EXITED, state._sifields._sigchld.si_status == 127 else { return .crashed }
        return .notStarted(ReaderError("coffer-worker could not be started (a library that it needs is missing)"))
    }
}
