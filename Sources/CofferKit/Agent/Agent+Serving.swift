import CSystem
import CofferCrypto
import CofferStore
import Glibc

extension Agent {
    /// The agent's whole life. `start` is at the other end of standard input.
    package static func serve(_ vault: Vault) {
        var channel: File? = File(descriptor: STDIN_FILENO, path: FilePath("standard input"))
        do {
            try systemCall("protect the agent of", vault.root) { coffer_forbid_dumps() }
            try channel?.write([0])
            let idleSeconds = try ByteReader.decode(channel?.read(8) ?? []) { try $0.int64() }
            guard let key = channel.flatMap(AgentSocket.receiveKey) else { return }
            let socket = try AgentSocket(for: vault)
            let server = try Server(socket: socket, listener: socket.listen(), key: key, idleSeconds: idleSeconds)
            try channel?.write([0])
            channel = nil
            try server.run()
        } catch {
            try? channel?.write(Array(CofferError(error).description.utf8))
        }
    }

    private struct Server {
        /// How often the agent checks that its socket is still the one that commands reach.
        private static let checkMilliseconds: Int32 = 5000

        let socket: AgentSocket
        let listener: File
        let key: SecretKey
        let idleSeconds: Int

        func run() throws {
            let identity = try Disk.real.status(of: socket.path)?.identity
            func isReachable() -> Bool { (try? Disk.real.status(of: socket.path))?.identity == identity }
            defer { if isReachable() { try? Disk.real.remove(socket.path) } }
            var timer = try makeTimer()
            // An agent that `lock` can no longer reach must not keep the key.
            while isReachable() {
                var events = [timer, listener].map { pollfd(fd: $0.descriptor, events: Int16(POLLIN), revents: 0) }
                try systemCall("wait at", socket.path) { poll(&events, 2, Self.checkMilliseconds) }
                // The timer comes first: after a sleep, a waiting command must find the vault locked.
                if events[0].revents != 0 { return }
                guard events[1].revents != 0, let (connection, request) = accept() else { continue }
                if request == .lock { try Disk.real.remove(socket.path) }
                _ = [request.rawValue].withUnsafeBytes { AgentSocket.send($0, over: connection) }
                if request == .key {
                    _ = key.bytes.withBytes { AgentSocket.send($0, over: connection) }
                    timer = try makeTimer()
                }
                if request == .lock { return }
            }
        }

        private func accept() -> (File, AgentSocket.Request)? {
            let descriptor = coffer_accept(listener.descriptor)
            guard descriptor >= 0 else { return nil }
            let connection = File(descriptor: descriptor, path: socket.path)
            guard AgentSocket.admit(connection, seconds: 1), let byte = try? connection.read(1).first else {
                return nil
            }
            return AgentSocket.Request(rawValue: byte).map { (connection, $0) }
        }

        private func makeTimer() throws -> File {
            let timer = try systemCall("time", socket.path) { coffer_boot_timer(max(1, idleSeconds)) }
            return File(descriptor: timer, path: socket.path)
        }
    }
}
