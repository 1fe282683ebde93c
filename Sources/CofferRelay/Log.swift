import CofferStore
import Glibc

/// A failure for the operator to read. It holds no secret, and nothing that a client sent.
struct Trouble: Error, CustomStringConvertible {
    let description: String

    init(_ description: String) { self.description = description }
}

/// Lines on standard error. They name routes and causes, and never keys, links, objects or addresses.
enum Log {
    static func note(_ message: String) {
        // There is nowhere to report that the log cannot be written.
        try? write("coffer-relay: \(message)", to: STDERR_FILENO)
    }

    /// Runs work whose failure nobody waits to hear of.
    static func failure(of work: String, _ body: () throws -> Void) {
        do { try body() } catch { note("\(work) failed: \(error)") }
    }

    /// A line of the program's result, on standard output.
    static func output(_ line: String) throws { try write(line, to: STDOUT_FILENO) }

    private static func write(_ line: String, to descriptor: Int32) throws {
        try File(descriptor: dup(descriptor), path: FilePath("the output")).write(Array((line + "\n").utf8))
    }
}

/// Seconds since 1970.
func now() -> Int { time(nil) }
