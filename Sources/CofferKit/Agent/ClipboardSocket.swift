import CSystem
import CofferCrypto
import CofferStore
import Glibc

/// How locking a vault reaches the process that will clear a secret from the clipboard. Each such process listens
/// beside the agent, whether or not there is one. To connect is to ask, and one byte answers: 0 if it is cleared.
package struct ClipboardSocket: Sendable {
    /// Becomes readable when someone asks.
    package let listener: File
    private let sockets: [AgentSocket]

    package init(listeningFor vault: Vault) throws {
        sockets = try AgentSocket.candidates(for: vault, role: .clipboard, suffix: Random.bytes(3))
        listener = try sockets[0].listen()
        sockets.last?.link(to: sockets[0])
    }

    /// False once the socket has been removed, as it is when the user logs out.
    package var isReachable: Bool { (try? Disk.real.status(of: sockets[0].path)) != nil }

    package var isAsked: Bool { listener.isReady }

    /// Stops listening, and answers all who have asked.
    package func close(isCleared: Bool) {
        for socket in sockets.reversed() { try? Disk.real.remove(socket.path) }
        while isAsked, case let descriptor = coffer_accept(listener.descriptor), descriptor >= 0 {
            let connection = File(descriptor: descriptor, path: listener.path)
            _ = [UInt8(isCleared ? 0 : 1)].withUnsafeBytes { AgentSocket.send($0, over: connection) }
        }
    }

    /// Has whatever was copied from the vault cleared, and does not wait for that.
    static func requestClearing(for vault: Vault) throws -> [File] {
        try AgentSocket.all(for: vault, role: .clipboard).compactMap { try $0.connect() }
    }

    /// Has whatever was copied from the vault cleared, and returns whether that is known to have worked.
    package static func clear(for vault: Vault) throws -> Bool {
        try requestClearing(for: vault).allSatisfy { (try? $0.read(1)) == [0] }
    }
}
