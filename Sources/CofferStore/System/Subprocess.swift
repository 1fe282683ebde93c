import CSystem
import Glibc

/// Another program, started with default signal handling and no open file but its standard streams.
///
/// It is reaped only on release, so until then its id and its group's cannot pass to another process.
package final class Subprocess {
    private let id: pid_t
    private let hasOwnGroup: Bool

    /// - Parameters:
    ///   - command: A name to look for in PATH, and its arguments.
    ///   - changes: Variables to set in the environment.
    ///   - streams: Its standard input, output and error. It shares this process's where one is nil.
    package init(
        _ command: [FilePath], setting changes: [String: FilePath] = [:],
        streams: (input: File?, output: File?, errors: File?) = (nil, nil, nil), inOwnGroup: Bool = false
    ) throws {
        let inherited = sequence(first: environ) { $0 + 1 }.prefix { $0.pointee != nil }
            .compactMap { $0.pointee.map { FilePath(cString: $0) } }
            .filter { entry in !changes.keys.contains { entry.bytes.starts(with: "\($0)=".utf8) } }
        let environment = inherited + changes.map { FilePath(bytes: "\($0)=".utf8 + $1.bytes) }
        let (arguments, variables) = (command.map(Self.copy), environment.map(Self.copy))
        defer { for string in arguments + variables { free(string) } }
        let descriptors = [streams.input, streams.output, streams.errors].map { $0?.descriptor ?? -1 }
        // Whoever started this process may have had it ignore the signal, under which children leave no status.
        signal(SIGCHLD, SIG_DFL)
        id = try systemCall("start", command[0]) {
            coffer_spawn(arguments + [nil], variables + [nil], descriptors, inOwnGroup ? 1 : 0)
        }
        hasOwnGroup = inOwnGroup
        extendLifetime(streams)
    }

    deinit { waitpid(id, nil, WNOHANG) }

    /// Its exit status as a shell gives it, or nil if it still runs when the time is up.
    package func wait(for time: Duration) -> Int32? {
        let deadline = ContinuousClock.now + time
        var pause: UInt32 = 500
        while true {
            var state = siginfo_t()
            guard waitid(P_PID, id_t(id), &state, WEXITED | WNOHANG | WNOWAIT) == 0 else { return 1 }
            if state.si_signo != 0 {
                return state._sifields._sigchld.si_status + (state.si_code == CLD_EXITED ? 0 : 128)
            }
            guard ContinuousClock.now < deadline else { return nil }
            usleep(pause)
            pause = min(pause * 2, 20_000)
        }
    }

    /// Signals it, and if it has a group of its own, all that it has started.
    package func send(_ number: Int32) { kill(hasOwnGroup ? -id : id, number) }

    /// Where a shell would find a program.
    package static func locate(_ name: String) -> FilePath? {
        let folders = (getenv("PATH").map { FilePath(cString: $0) } ?? FilePath("/usr/bin:/bin")).bytes.split(
            separator: 0x3A)
        let paths = name.contains("/") ? [FilePath(name)] : folders.map { FilePath(bytes: Array($0)) / name }
        return paths.first { $0.withCString { access($0, X_OK) } == 0 }
    }

    private static func copy(_ text: FilePath) -> UnsafeMutablePointer<CChar>? { text.withCString { strdup($0) } }
}
