import CSystem
import CofferCrypto
import CofferStore
import Glibc
import Synchronization

extension Agent {
    /// The agent's whole life, which ends the process. `start` is at the other end of standard input.
    package static func serve(_ vault: Vault) -> Never {
        var channel: File? = File(descriptor: STDIN_FILENO, path: FilePath("standard input"))
        do {
            try systemCall("protect the agent of", vault.root) { coffer_forbid_dumps() }
            try channel?.write([0])
            let idleSeconds = try ByteReader.decode(channel?.read(8) ?? []) { try $0.int64() }
            guard let key = channel.flatMap(AgentSocket.receiveKey) else { _exit(1) }
            let server = try Server(for: vault, key: key, idleSeconds: idleSeconds)
            try channel?.write([0])
            channel = nil
            let isFirst = Atomic(true)
            Threads.run(2) {
                // Locking ends the process even in the middle of a sync, which is made to survive that.
                if isFirst.exchange(false, ordering: .relaxed) { server.runAndExit() }
                Space(vault: vault, keys: SpaceKeys(root: key)).syncInBackground { server.noteWork() }
            }
        } catch {
            try? channel?.write(Array(CofferError(error).description.utf8))
        }
        _exit(1)
    }

    private final class Server: Sendable {
        /// How often the agent checks that its socket is still the one that commands reach.
        private static let checkMilliseconds: Int32 = 5000

        private let vault: Vault
        private let sockets: [AgentSocket]
        private let listener: File
        private let identity: FileStatus.Identity?
        private let key: SecretKey
        private let idleSeconds: Int
        /// When a background transfer last moved, on the boot clock.
        private let lastWork = Atomic(Int.min / 2)
        private let uptime = Surroundings().uptime

        private var path: FilePath { sockets[0].path }

        init(for vault: Vault, key: SecretKey, idleSeconds: Int) throws {
            (self.vault, self.key, self.idleSeconds) = (vault, key, idleSeconds)
            sockets = try AgentSocket.candidates(for: vault)
            listener = try sockets[0].listen()
            identity = try Disk.real.status(of: sockets[0].path)?.identity
            sockets.last?.link(to: sockets[0])
        }

        func noteWork() { lastWork.store(uptime(), ordering: .relaxed) }

        func runAndExit() -> Never {
            let wasAsked = (try? run()) ?? false  // Whatever went wrong, the safe answer is to lock.
            stopListening()
            // Whoever asked sees to the clipboard, or is only putting another agent in this one's place.
            if !wasAsked { _ = try? ClipboardSocket.requestClearing(for: vault) }
            _exit(0)
        }

        /// Returns whether it ended because it was asked to.
        private func run() throws -> Bool {
            var timer = try makeTimer(idleSeconds)
            var leases: [File] = []
            // An agent that `lock` can no longer reach must not keep the key.
            while isReachable(at: path) {
                var events = ([timer, listener] + leases).map {
                    pollfd(fd: $0.descriptor, events: Int16(POLLIN), revents: 0)
                }
                try systemCall("wait at", path) { poll(&events, nfds_t(events.count), Self.checkMilliseconds) }
                let open = zip(leases, events.dropFirst(2)).filter { $1.revents == 0 }.map(\.0)
                if open.count < leases.count {
                    (leases, timer) = (open, try makeTimer(idleSeconds))
                } else if events[0].revents != 0 {
                    // The timer comes first: after a sleep, a waiting command must find the vault locked.
                    guard !leases.isEmpty || uptime() - lastWork.load(ordering: .relaxed) < 10_000 else { return false }
                    timer = try makeTimer(1)
                }
                guard events[1].revents != 0, let (connection, request) = accept() else { continue }
                if request == .lock { stopListening() }
                _ = [request.rawValue].withUnsafeBytes { AgentSocket.send($0, over: connection) }
                if request == .lock { return true }
                guard request == .key else { continue }
                _ = key.bytes.withBytes { AgentSocket.send($0, over: connection) }
                leases.append(connection)
            }
            return false
        }

        private func isReachable(at path: FilePath) -> Bool { (try? Disk.real.status(of: path))?.identity == identity }

        private func stopListening() {
            for socket in sockets.reversed() where isReachable(at: socket.path) { try? Disk.real.remove(socket.path) }
        }

        private func accept() -> (File, AgentSocket.Request)? {
            let descriptor = coffer_accept(listener.descriptor)
            guard descriptor >= 0 else { return nil }
            let connection = File(descriptor: descriptor, path: path)
            guard AgentSocket.admit(connection, seconds: 1), let byte = try? connection.read(1).first else {
                return nil
            }
            return AgentSocket.Request(rawValue: byte).map { (connection, $0) }
        }

        private func makeTimer(_ seconds: Int) throws -> File {
            File(descriptor: try systemCall("time", path) { coffer_boot_timer(max(1, seconds)) }, path: path)
        }
    }
}
