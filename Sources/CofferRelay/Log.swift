import CofferStore
import Glibc

/// Lines on standard error. They name routes and causes, and never keys, links, objects or addresses.
enum Log {
    /// Kept open, so that a lack of descriptors can itself be logged.
    private static let errors = File(descriptor: STDERR_FILENO, path: FilePath("the log"))
    private static let results = File(descriptor: STDOUT_FILENO, path: FilePath("the output"))

    static func note(_ message: String) {
        // There is nowhere to report that the log cannot be written.
        try? errors.write(Array("coffer-relay: \(message)\n".utf8))
    }

    /// Runs work whose failure nobody waits to hear of.
    static func failure(of work: String, _ body: () throws -> Void) {
        do { try body() } catch { note("\(work) failed: \(error)") }
    }

    /// A line of the program's result, on standard output.
    static func output(_ line: String) throws { try results.write(Array((line + "\n").utf8)) }
}
