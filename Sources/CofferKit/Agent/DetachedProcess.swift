import CSystem
import CofferStore
import Glibc

/// Starts a process that outlives the command, and holds none of its files or pipes.
package enum DetachedProcess {
    /// Returns a socket to the process's standard input.
    /// - Parameter command: A program's path and its arguments.
    package static func start(_ command: [FilePath]) throws -> File {
        var ends: [Int32] = [0, 0]
        let kind = Int32(SOCK_STREAM.rawValue | SOCK_CLOEXEC.rawValue)
        try systemCall("start", command[0]) { socketpair(AF_UNIX, kind, 0, &ends) }
        let channel = File(descriptor: ends[0], path: command[0])
        defer { close(ends[1]) }
        let arguments = command.map { $0.withCString { strdup($0) } }
        defer { for argument in arguments { free(argument) } }
        try systemCall("start", command[0]) { coffer_spawn_detached(arguments[0], arguments + [nil], ends[1]) }
        return channel
    }
}
