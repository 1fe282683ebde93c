import Foundation
import Testing

/// A temporary folder that goes with the value.
final class Scratch: Sendable {
    let folder = FileManager.default.temporaryDirectory.appending(path: "coffer-test-\(UUID())")

    init() throws { try FileManager.default.createDirectory(at: folder, withIntermediateDirectories: true) }

    deinit { try? FileManager.default.removeItem(at: folder) }

    func path(_ name: String) -> String { folder.appending(path: name).path }

    func write(_ bytes: some Sequence<UInt8>, to name: String) throws {
        let file = folder.appending(path: name)
        try FileManager.default.createDirectory(at: file.deletingLastPathComponent(), withIntermediateDirectories: true)
        try Data(bytes).write(to: file)
    }

    func text(of name: String) -> String { (try? String(contentsOfFile: path(name), encoding: .utf8)) ?? "" }

    /// Runs a program with `input` in a file whose path replaces the argument "INPUT", and returns its output.
    func run(_ command: [String], input: [UInt8] = []) throws -> [UInt8] {
        try write(input, to: "input")
        let (process, pipe) = (Process(), Pipe())
        process.executableURL = URL(filePath: "/usr/bin/env")
        process.arguments = command.map { $0 == "INPUT" ? path("input") : $0 }
        process.standardOutput = pipe
        try process.run()
        let output = pipe.fileHandleForReading.readDataToEndOfFile()
        process.waitUntilExit()
        try #require(process.terminationStatus == 0, "\(command) failed")
        return Array(output)
    }
}
