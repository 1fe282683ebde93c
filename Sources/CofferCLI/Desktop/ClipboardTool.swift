import CofferKit
import CofferStore
import Glibc

/// The programs that reach one desktop's clipboard. A secret passes to and from them only through pipes.
struct ClipboardTool {
    private let name: String
    private let copy: [String]
    private let paste: [String]
    /// Is given no input.
    private let clear: [String]

    private static let patience = Duration.seconds(3)
    /// Gives the command that follows a /tmp of its own, in memory. The display's socket may lie in the real one, and
    /// so is reached through the working folder.
    private static let withPrivateTmp = [
        "unshare", "--user", "--map-root-user", "--mount", "sh", "-ec",
        """
        case $WAYLAND_DISPLAY in /*) socket=$WAYLAND_DISPLAY ;; *) socket=$XDG_RUNTIME_DIR/$WAYLAND_DISPLAY ;; esac
        cd "${socket%/*}/"
        mount -t tmpfs -o mode=700 tmpfs /tmp
        WAYLAND_DISPLAY=/proc/self/cwd/${socket##*/} exec "$@"
        """, "sh",
    ]

    static func forThisDesktop() throws -> ClipboardTool {
        var obstacle: String?
        if Invocation.environment("WAYLAND_DISPLAY") != nil {
            if ["wl-copy", "wl-paste"].contains(where: { Subprocess.locate($0) == nil }) {
                obstacle = "wl-copy is not installed. Install wl-clipboard."
            } else if MemoryFolder.isInMemory(FilePath("/tmp")) {
                return wayland(through: [])
            } else if (try? run(withPrivateTmp + ["true"]))?.status == 0 {
                // wl-copy keeps its input in a file in /tmp, and up to version 2.2 whatever TMPDIR says.
                return wayland(through: withPrivateTmp)
            } else {
                obstacle =
                    "wl-copy would write the secret to /tmp, which is on a disk, and it could not be given another. "
                    + "Check WAYLAND_DISPLAY, and install xclip, mount /tmp as tmpfs or allow user namespaces."
            }
        }
        guard Invocation.environment("DISPLAY") != nil else {
            throw CofferError(
                .failed, obstacle ?? "there is no desktop here: neither WAYLAND_DISPLAY nor DISPLAY is set.")
        }
        guard Subprocess.locate("xclip") != nil else {
            throw CofferError(.failed, obstacle ?? "xclip is not installed. Install it.")
        }
        // xclip cannot mark an entry as a secret. Its -sensitive, where it has one, allows only a single paste.
        let xclip = ["xclip", "-selection", "clipboard"]
        return ClipboardTool(name: "xclip", copy: xclip + ["-in"], paste: xclip + ["-out"], clear: xclip + ["-in"])
    }

    private static func wayland(through wrapper: [String]) -> ClipboardTool {
        let canMark = (try? run(["wl-copy", "--help"]))?.output.contains("--sensitive".utf8) == true
        return ClipboardTool(
            name: "wl-copy", copy: wrapper + ["wl-copy", "--type", "text/plain"] + (canMark ? ["--sensitive"] : []),
            paste: ["wl-paste", "--no-newline"], clear: ["wl-copy", "--clear"])
    }

    /// Returns once the secret can be pasted. The tool leaves a child in the returned process's group to serve it.
    func offer(_ secret: [UInt8]) throws -> Subprocess {
        let (process, status, _) = try Self.run(copy, input: secret)
        // xclip returns before its child has told the server.
        let deadline = ContinuousClock.now + Self.patience
        while status == 0, ContinuousClock.now < deadline {
            if (try? Self.run(paste))?.output == secret { return process }
            usleep(10_000)
        }
        process.send(SIGKILL)
        throw CofferError(.failed, "\(name) could not reach the clipboard. Is the display running?")
    }

    /// Returns whether the secret is known to be off the clipboard.
    ///
    /// What counts is the content and not its owner, since a clipboard manager may have taken the entry over.
    func withdraw(_ secret: [UInt8], offeredBy process: Subprocess) -> Bool {
        defer { process.send(SIGKILL) }
        guard let pasted = try? Self.run(paste), pasted.status != nil || !pasted.output.isEmpty else { return false }
        guard pasted.output == secret else { return true }
        guard (try? Self.run(clear))?.status == 0 else { return false }
        // wl-copy now removes its file, which it could not do once killed.
        usleep(100_000)
        return true
    }

    /// Runs a tool in a group of its own, and returns the start of its output. The status is nil if it was killed, for
    /// hanging or for having more to say than a secret can be long.
    private static func run(_ command: [String], input: [UInt8] = []) throws
        -> (process: Subprocess, status: Int32?, output: [UInt8])
    {
        let (reading, writing) = try pipe()
        let process = try Subprocess(
            command.map { FilePath($0) }, setting: ["TMPDIR": FilePath("/tmp")],
            streams: (pipe(holding: input), writing, nil), inOwnGroup: true)
        _ = fcntl(reading.descriptor, F_SETFL, O_NONBLOCK)
        let deadline = ContinuousClock.now + patience
        var (output, buffer) = ([UInt8](), [UInt8](repeating: 0, count: Clipboard.longestSecret + 1))
        // The output has no end to wait for, since a child that the tool leaves behind holds the pipe.
        while output.count < buffer.count, ContinuousClock.now < deadline {
            let status = process.wait(for: .milliseconds(3))
            let count = read(reading.descriptor, &buffer, buffer.count)
            output += buffer.prefix(max(0, count))
            if let status { return (process, status, output) }
        }
        process.send(SIGKILL)
        return (process, nil, output)
    }

    private static func pipe(holding bytes: [UInt8]) throws -> File {
        let (reading, writing) = try pipe()
        // Should the pipe be too small, the write fails and does not wait for good.
        _ = fcntl(writing.descriptor, F_SETFL, O_NONBLOCK)
        try writing.write(bytes)
        return reading
    }

    private static func pipe() throws -> (reading: File, writing: File) {
        let name = FilePath("a pipe")
        var ends: [Int32] = [0, 0]
        try systemCall("make", name) { Glibc.pipe(&ends) }
        return (File(descriptor: ends[0], path: name), File(descriptor: ends[1], path: name))
    }
}
