import CSystem
import CofferKit
import CofferStore
import Glibc

/// Puts a secret on the desktop's clipboard for a while. A keeper stays behind to clear it: this program again, started
/// afresh, so that it holds that secret and no key.
package enum Clipboard {
    /// How `copy` starts the keeper. It is not for users, and so not in the table of commands.
    static let keeperArgument = "--keep-clipboard"
    /// What a pipe takes without waiting for its reader.
    static let longestSecret = 65_536

    /// How long a secret stays. COFFER_CLIPBOARD_SECONDS can only shorten that.
    package static var seconds: Int {
        min(max(Invocation.environment("COFFER_CLIPBOARD_SECONDS").flatMap { Int($0.description) } ?? 60, 1), 60)
    }

    /// Returns once the secret can be pasted. It is cleared after `seconds`, or when the vault is locked, unless
    /// something else has been copied by then.
    package static func copy(_ secret: String, for vault: Vault) throws {
        guard (1...longestSecret).contains(secret.utf8.count) else {
            throw CofferError(.invalid, secret.isEmpty ? "there is nothing to copy." : "that is too long to copy.")
        }
        let keeper = try Program.command(keeperArgument, for: vault)
        // An earlier keeper of the same secret would clear this copy too soon.
        _ = try ClipboardSocket.clear(for: vault)
        let channel = try DetachedProcess.start(keeper)
        // The secret is sent only once the keeper says that it can no longer be dumped or traced.
        if try channel.read(1) == [0] {
            try channel.write(Array(secret.utf8))
            shutdown(channel.descriptor, Int32(SHUT_WR))
        }
        let answer = try channel.readToEnd(limit: 4096)
        guard answer == [0] else {
            let cause =
                answer.isEmpty ? "the process that clears it did not start." : FilePath(bytes: answer).description
            throw CofferError(.failed, "nothing was copied: \(cause)")
        }
    }

    /// The keeper's whole life, which ends the process. `copy` is at the other end of standard input.
    static func keep(for vault: Vault) -> Never {
        let channel = File(descriptor: STDIN_FILENO, path: FilePath("standard input"))
        signal(SIGPIPE, SIG_IGN)
        do {
            try systemCall("protect the clipboard of", vault.root) { coffer_forbid_dumps() }
            try channel.write([0])
            let secret = try channel.readToEnd(limit: longestSecret)
            guard (1...longestSecret).contains(secret.count) else { _exit(1) }
            try Signals.deferred { try keep(secret, for: vault, reportingTo: channel) }
            _exit(0)
        } catch {
            try? channel.write(Array(CofferError(error).description.utf8))
            _exit(1)
        }
    }

    private static func keep(_ secret: [UInt8], for vault: Vault, reportingTo channel: File) throws {
        let tool = try ClipboardTool.forThisDesktop()
        // The boot clock counts sleep, so a secret does not outlast a night in a closed laptop.
        let timer = try systemCall("time the clipboard of", vault.root) { coffer_boot_timer(seconds) }
        let socket = try ClipboardSocket(listeningFor: vault)
        var isCleared = true
        defer { socket.close(isCleared: isCleared) }
        let offer = try tool.offer(secret)
        // The command may be gone, and the secret must be cleared all the same.
        try? channel.write([0])
        shutdown(channel.descriptor, Int32(SHUT_WR))
        var events = [timer, socket.listener.descriptor].map { pollfd(fd: $0, events: Int16(POLLIN), revents: 0) }
        while !Signals.wantsEnd, socket.isReachable, poll(&events, 2, 1000) == 0 {}
        isCleared = tool.withdraw(secret, offeredBy: offer)
    }
}
