import CSystem
import CofferRelayMessages
import CofferSandbox
import CofferStore
import Glibc

/// A confined process that parses one message, so that what a message does to GMime is not done to the relay.
///
/// It sends an empty frame once it is confined, and is then sent the message. It answers with the findings of the
/// header, then those of the whole, and then the rewritten message if anything was dropped. Stopping short, for
/// whatever reason, says that the message is not to be taken.
package enum Examiner {
    /// The examiner could not do its work, through no fault of the message.
    struct Unavailable: Error {
        let reason: String
    }

    /// A program that takes mail must call `main` when this is its only argument.
    package static let argument = "--examine-mail"

    /// The examiner's side. No thread may have been started.
    package static func main() -> Never {
        // A service manager signals every process, and the message that is under way must not be lost by that.
        for number in [SIGTERM, SIGINT] { signal(number, SIG_IGN) }
        let (channel, seconds) = (ExaminerChannel(socket: STDIN_FILENO), rlim_t(MailLimits.examinerSeconds))
        do {
            guard setrlimit(Int32(RLIMIT_CPU.rawValue), [rlimit(rlim_cur: seconds, rlim_max: seconds)]) == 0 else {
                _exit(1)
            }
            _ = try Sandbox.enter(addressSpace: MailLimits.examinerBytes, alsoReading: [])
            GMimeLibrary.start()
            try channel.send([])
            let message = try channel.receive(atMost: MailLimits.messageBytes)
            try channel.send(Findings.ofHeader(of: message).json())
            guard let whole = Findings.ofWhole(message) else { _exit(0) }
            try channel.send(whole.findings.json())
            if !whole.findings.dropped.isEmpty { try whole.message.withBytes(channel.send(frame:)) }
            _exit(0)
        } catch {
            _exit(1)
        }
    }

    /// The relay's side. It throws only if the message should be tried again.
    static func examine(_ message: MessageBytes) throws -> Examination {
        let (process, socket) = try start()
        defer {
            kill(process, SIGKILL)
            while waitpid(process, nil, 0) < 0, errno == EINTR {}
            extendLifetime(socket)
        }
        let channel = ExaminerChannel(socket: socket.descriptor)
        guard (try? channel.receive(atMost: 0)) != nil else {
            throw Unavailable(reason: "the examiner did not start, or could not enter its sandbox")
        }
        var heading = Findings()
        do {
            try message.withBytes(channel.send(frame:))
            heading = try findings(from: channel)
            let whole = try findings(from: channel)
            return (whole, whole.dropped.isEmpty ? message : try channel.receive(atMost: MailLimits.rewrittenBytes))
        } catch ExaminerChannel.Failure.overdue {
            // It has not used up its processor time, so it is the machine that is slow.
            throw Unavailable(reason: "the examiner did not answer in time")
        } catch {
            return (heading, nil)
        }
    }

    private static func findings(from channel: ExaminerChannel) throws -> Findings {
        let findings = try channel.receive(atMost: LetterCover.largestSize).withBytes { try Findings(json: Array($0)) }
        guard findings.isWithinLimits else { throw MalformedData() }
        return findings
    }

    /// The running program again, even if its file has been replaced, with nothing of the relay's environment and no
    /// open file but the socket. GMime's warnings, which can quote a message, go nowhere.
    private static func start() throws -> (process: pid_t, socket: File) {
        let program = FilePath("/proc/self/exe")
        var ends: [Int32] = [-1, -1]
        try systemCall("start", program) {
            socketpair(AF_UNIX, Int32(SOCK_STREAM.rawValue | SOCK_CLOEXEC.rawValue), 0, &ends)
        }
        let (ours, theirs) = (File(descriptor: ends[0], path: program), File(descriptor: ends[1], path: program))
        let null = try systemCall("start", program) { open("/dev/null", O_WRONLY | O_CLOEXEC) }
        let arguments = [program.description, argument].map { (text: String) in strdup(text) }
        let environment = [strdup("SWIFT_BACKTRACE=enable=no")]
        defer {
            close(null)
            for text in arguments + environment { free(text) }
            extendLifetime(theirs)
        }
        // If this signal were ignored, the child's id could pass to another process before it is killed.
        signal(SIGCHLD, SIG_DFL)
        let process = try systemCall("start", program) {
            coffer_spawn(arguments + [nil], environment + [nil], [theirs.descriptor, null, null], 1)
        }
        return (process, ours)
    }
}
