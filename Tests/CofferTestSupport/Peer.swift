import Foundation

/// Another implementation, run as a program, that a test compares Coffer with.
package enum Peer {
    package struct Failure: Error {
        package let status: Int32
    }

    /// The standard output of a command.
    package static func run(_ command: [String], input: [UInt8] = []) throws -> [UInt8] {
        let scratch = try Scratch()
        let process = Process()
        process.executableURL = URL(fileURLWithPath: "/usr/bin/env")
        process.arguments = command
        process.standardInput = FileHandle(forReadingAtPath: try scratch.write("input", input))
        process.standardOutput = FileHandle(forWritingAtPath: try scratch.write("output", []))
        try process.run()
        process.waitUntilExit()
        guard process.terminationStatus == 0 else { throw Failure(status: process.terminationStatus) }
        return try withExtendedLifetime(scratch) { try contents(of: scratch["output"]) }
    }

    /// Runs `Tests/Fixtures/codes.py` with Debian's Python, which has the modules that it needs.
    package static func codes(_ arguments: String..., input: String) throws -> [UInt8] {
        let script = URL(fileURLWithPath: #filePath + "/../../Fixtures/codes.py").standardized.path
        return try run(["/usr/bin/python3", script] + arguments, input: Array(input.utf8))
    }
}
