import CofferTestSupport
import Foundation
import Testing

/// Runs the real program in a scratch folder, as a script would. Its vault is `vault`, and its passphrase `pass`.
final class Shell: Sendable {
    struct Outcome {
        let status: Int32
        let bytes: [UInt8]
        let errors: String

        var text: String { String(decoding: bytes, as: UTF8.self) }
        var object: [String: Any] { (try? JSONSerialization.jsonObject(with: Data(bytes))) as? [String: Any] ?? [:] }
        var array: [[String: Any]] { (try? JSONSerialization.jsonObject(with: Data(bytes))) as? [[String: Any]] ?? [] }
        var titles: [String] { array.compactMap { $0["title"] as? String } }

        func list(_ key: String) -> [[String: Any]] { object[key] as? [[String: Any]] ?? [] }
    }

    static let cheap = "--kdf-memory 64 --kdf-passes 2"
    let scratch: Scratch

    /// With a vault whose agent is unlocked, unless `bare`.
    init(bare: Bool = false) throws {
        scratch = try Scratch()
        try scratch.write("pass", "correct horse\n")
        try scratch.write("run/.keep", "")
        guard !bare else { return }
        try run("coffer init \(Self.cheap) --passphrase-file pass > phrase && coffer unlock --passphrase-file pass")
    }

    deinit { _ = try? attempt("coffer lock") }

    func process(_ script: String, onTerminal: Bool = false) -> Process {
        let process = Process()
        // A session of its own, so that the program never finds the terminal of whoever runs the tests.
        process.executableURL = URL(fileURLWithPath: "/usr/bin/setsid")
        process.arguments =
            ["-w"] + (onTerminal ? ["-c"] : []) + ["env", "--default-signal", "bash", "-o", "pipefail", "-c", script]
        process.currentDirectoryURL = URL(fileURLWithPath: scratch.path)
        process.environment = [
            "PATH": "\(scratch["bin"]):\(Programs.folder):/usr/local/bin:/usr/bin:/bin", "HOME": scratch.path,
            "COFFER_VAULT": scratch["vault"],
            "XDG_RUNTIME_DIR": scratch["run"], "TERM": "xterm", "LANG": "C.UTF-8",
            // An agent must not listen to the bus of the machine that runs the tests.
            "DBUS_SYSTEM_BUS_ADDRESS": "unix:path=\(scratch["no-bus"])",
        ]
        return process
    }

    func attempt(_ script: String) throws -> Outcome {
        let captured = try Scratch()
        let process = process("exec </dev/null >\(captured["out"]) 2>\(captured["err"])\n\(script)")
        try process.run()
        process.waitUntilExit()
        return Outcome(
            status: process.terminationStatus, bytes: try contents(of: captured["out"]),
            errors: String(decoding: try contents(of: captured["err"]), as: UTF8.self))
    }

    /// Runs a script, and expects an exit code and some words on standard error.
    @discardableResult
    func run(
        _ script: String, exits status: Int32 = 0, saying words: String = "",
        sourceLocation: SourceLocation = #_sourceLocation
    ) throws -> Outcome {
        let outcome = try attempt(script)
        #expect(
            outcome.status == status && (words.isEmpty || outcome.errors.contains(words)),
            "\(script)\nexit \(outcome.status)\n\(outcome.errors)", sourceLocation: sourceLocation)
        return outcome
    }
}

/// A command on a pseudo-terminal, driven as a person would.
final class Terminal {
    private let process: Process
    private let master: Int32
    private var cursor = 0
    private(set) var screen: [UInt8] = []

    var text: String { String(decoding: screen, as: UTF8.self) }

    init(_ script: String, in shell: Shell) throws {
        var (master, slave): (Int32, Int32) = (0, 0)
        try #require(openpty(&master, &slave, nil, nil, nil) == 0)
        self.master = master
        process = shell.process(script, onTerminal: true)
        let handle = FileHandle(fileDescriptor: slave)
        (process.standardInput, process.standardOutput, process.standardError) = (handle, handle, handle)
        try process.run()
        close(slave)
    }

    deinit { close(master) }

    /// Reads until the words show, and returns what came before them.
    @discardableResult
    func wait(for words: String) throws -> String {
        while true {
            if let found = Data(screen[cursor...]).range(of: Data(words.utf8)) {
                defer { cursor += found.upperBound }
                return String(decoding: screen[cursor..<cursor + found.lowerBound], as: UTF8.self)
            }
            try #require(readMore(), "\"\(words)\" never showed in: \(text)")
        }
    }

    func type(_ text: String) { write(master, text, text.utf8.count) }

    func answer(_ question: String, with line: String) throws {
        try wait(for: question)
        type(line + "\n")
    }

    func finish() -> Int32 {
        while readMore() {}
        process.waitUntilExit()
        return process.terminationStatus
    }

    private func readMore() -> Bool {
        var event = pollfd(fd: master, events: Int16(POLLIN), revents: 0)
        var buffer = [UInt8](repeating: 0, count: 4096)
        guard poll(&event, 1, 120_000) > 0, case let count = read(master, &buffer, 4096), count > 0 else {
            return false
        }
        screen += buffer[..<count]
        return true
    }
}
