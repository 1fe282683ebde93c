import CSystem
import CofferJSON
import CofferStore
import Glibc
import Synchronization

/// Standard output for results, and standard error for messages and one line of status.
final class Console: Sendable {
    enum Style: String {
        case bold = "1"
        case dim = "2"
        case match = "1;33"
        case added = "32"
        case removed = "31"
    }

    private struct Pending {
        var bytes: [UInt8] = []
        var failure: (any Error)?
    }

    let isTerminal = isatty(STDOUT_FILENO) == 1
    let showsStatus = isatty(STDERR_FILENO) == 1 && Invocation.environment("TERM")?.description != "dumb"
    let output = File(descriptor: STDOUT_FILENO, path: FilePath("standard output"))
    private let messages = File(descriptor: STDERR_FILENO, path: FilePath("standard error"))
    private let hasColour =
        Invocation.environment("NO_COLOR") == nil && Invocation.environment("TERM")?.description != "dumb"
    private let pending = Mutex(Pending())
    private let hasStatusLine = Mutex(false)

    // The streams stay open for as long as the process lives.
    static let shared = Console()

    private init() {}

    /// Prints one line of a result. Stored text in it must have passed `escaped`.
    func print(_ line: String) { write(Array(line.utf8) + [0x0a]) }

    func print(_ json: JSON) {
        json.encode(to: write)
        write([0x0a])
    }

    func write(_ bytes: [UInt8]) {
        pending.withLock { pending in
            pending.bytes += bytes
            if pending.bytes.count >= 65_536 { drain(&pending) }
        }
    }

    /// Throws if any of the result could not be written.
    func flush() throws {
        try pending.withLock { pending in
            drain(&pending)
            if let failure = pending.failure { throw failure }
        }
    }

    /// Tells the user something, on standard error.
    func say(_ message: String) {
        pending.withLock { drain(&$0) }
        replaceStatus(with: message.escaped(keepingLayout: true) + "\n", isStatus: false)
    }

    /// Shows a line that the next one replaces. Nil clears it.
    func showStatus(_ line: String?) {
        replaceStatus(with: line ?? "", isStatus: line != nil)
    }

    func styled(_ text: String, _ style: Style) -> String {
        isTerminal && hasColour && !text.isEmpty ? "\u{1b}[\(style.rawValue)m\(text)\u{1b}[0m" : text
    }

    /// The terminal's width, or nil if the stream is not one.
    static func columns(of descriptor: Int32) -> Int? {
        let columns = Int(coffer_terminal_columns(descriptor))
        return columns > 0 ? columns : nil
    }

    private func replaceStatus(with text: String, isStatus: Bool) {
        hasStatusLine.withLock { hasLine in
            // With standard error gone, there is nobody to tell.
            try? messages.write(Array(((hasLine ? "\r\u{1b}[K" : "") + text).utf8))
            hasLine = isStatus
        }
    }

    private func drain(_ pending: inout Pending) {
        do {
            if pending.failure == nil { try output.write(pending.bytes) }
        } catch {
            pending.failure = error
        }
        pending.bytes.removeAll(keepingCapacity: true)
    }
}
