import Foundation

/// A real server on loopback or a Unix socket, which ends with this value or with the test process, however that ends.
final class ServerProcess: Sendable {
    struct Failure: Error, CustomStringConvertible { let description: String }

    struct Plan {
        var arguments: [String]
        /// Files that the server makes outside its folder.
        var litter: [String] = []
    }

    /// A shell starts the server and waits for its own input to close, which the kernel sees to even after a crash.
    /// It then ends the server by its process id, and removes its files.
    private static let keeper = """
        trap '' INT TERM HUP
        folder=$1 litter=$2
        shift 2
        cd "$folder" || exit
        "$@" </dev/null &
        server=$!
        read -r _
        kill -KILL "$server"
        wait "$server"
        rm -rf "$folder" $litter
        """

    let folder: Scratch
    /// The first of the ports that the plan was given, or 0.
    let port: Int
    private let leash: FileHandle

    /// Tries again on other ports if the server does not come up, since a free port can be taken before it is bound.
    static func start(ports: Int, _ plan: (Scratch, [Int]) throws -> Plan) throws -> ServerProcess {
        var log = ""
        for _ in 0..<3 {
            let server = try ServerProcess(ports: Loopback.freePorts(ports), plan)
            for _ in 0..<400 {
                if (try? Loopback.connect(to: server.port)) != nil { return server }
                log = String(decoding: try contents(of: server.folder["log"]), as: UTF8.self)
                if log.contains("address already in use") { break }
                usleep(100_000)
            }
        }
        throw Failure(description: "a test server did not start: \(log.suffix(2000))")
    }

    /// Starts a server that needs no port.
    static func start(_ plan: (Scratch) throws -> Plan, isReady: (Scratch) throws -> Bool) throws -> ServerProcess {
        let server = try ServerProcess(ports: []) { folder, _ in try plan(folder) }
        let deadline = ContinuousClock.now + .seconds(40)
        while ContinuousClock.now < deadline {
            if try isReady(server.folder) { return server }
            usleep(10_000)
        }
        let log = String(decoding: try contents(of: server.folder["log"]), as: UTF8.self)
        throw Failure(description: "a test server did not start: \(log.suffix(2000))")
    }

    private init(ports: [Int], _ makePlan: (Scratch, [Int]) throws -> Plan) throws {
        (folder, port) = (try Scratch(), ports.first ?? 0)
        let plan = try makePlan(folder, ports)
        let (process, input) = (Process(), Pipe())
        leash = input.fileHandleForWriting
        _ = fcntl(leash.fileDescriptor, F_SETFD, FD_CLOEXEC)
        let log = try FileHandle(forWritingTo: URL(fileURLWithPath: folder.write("log", "")))
        // Not dash, whose `wait` never returns under the blocked SIGCHLD that it inherits from a test's thread.
        process.executableURL = URL(fileURLWithPath: "/bin/bash")
        process.arguments =
            ["-c", Self.keeper, "keeper", folder.path, plan.litter.joined(separator: " ")]
            + plan.arguments
        // Neither the user's settings nor a proxy reach the server.
        process.environment = ["HOME": folder.path, "PATH": "/usr/bin:/bin"]
        (process.standardInput, process.standardOutput, process.standardError) = (input, log, log)
        try process.run()
    }

    deinit { try? leash.close() }

    /// Returns once the server has ended, which the removal of its folder shows.
    func stop() {
        try? leash.close()
        for _ in 0..<4000 where FileManager.default.fileExists(atPath: folder.path) { usleep(10_000) }
    }

    static func require(_ program: String) throws -> String {
        guard let path = find(program) else {
            throw Failure(description: "\(program) is missing: run scripts/install-packages.sh test")
        }
        return path
    }

    static func find(_ program: String, alsoIn folders: [String] = []) -> String? {
        let searched = ProcessInfo.processInfo.environment["PATH"]?.components(separatedBy: ":") ?? []
        return (folders + searched).map { "\($0)/\(program)" }.first(where: FileManager.default.isExecutableFile)
    }
}
