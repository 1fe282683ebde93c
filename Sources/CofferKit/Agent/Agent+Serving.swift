import CSystem
import CofferCrypto
import CofferPlatform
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
                Space(vault: vault, keys: SpaceKeys(root: key), stay: server.stay).syncInBackground {
                    server.noteWork()
                }
            }
        } catch {
            try? channel?.write(Array(CofferError(error).description.utf8))
        }
        _exit(1)
    }

    private final class Server: Sendable {
        /// How often the agent checks that its socket is still the one that commands reach.
        private static let checkMilliseconds: Int32 = 5000

        let stay = Stay(key: .random())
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
            let (cause, asker) = (try? run()) ?? ("error", nil)  // Whatever went wrong, the safe answer is to lock.
            // If another agent has taken this one's place, the files are that one's.
            let isReplaced = !isReachable(at: path) && (try? Agent(for: vault).isUnlocked()) == true
            stopListening()
            // Whoever asked sees to the clipboard, or is only putting another agent in this one's place.
            if asker == nil { _ = try? ClipboardSocket.requestClearing(for: vault) }
            let farewell: @Sendable () -> Void = { [vault] in
                if !isReplaced { try? Stay.removeFiles(of: vault) }
                if let (connection, request) = asker { AgentSocket.send(request, over: connection) }
                _exit(0)
            }
            // A busy vault may cost the audit entry, and must not keep the key in memory.
            Threads.detach {
                sleep(2)
                farewell()
            }
            try? vault.whileLocked {
                try? auditLock(cause)
                farewell()
            }
            farewell()
            _exit(0)
        }

        private func auditLock(_ cause: String) throws {
            let keys = SpaceKeys(root: key)
            guard let device = try DeviceRecord.file(for: keys, in: vault).read(DeviceRecord.init).value,
                try DeviceRules(of: keys, in: vault).audits
            else { return }
            let log = AuditLog(of: device, in: vault)
            try log.append([AuditEvent(.lock, ["by": cause])])
            try log.sign()
        }

        /// Returns why it ended and, if it was asked to, who waits for the answer. The leases end with it.
        private func run() throws -> (cause: String, asker: (File, AgentSocket.Request)?) {
            let signals = LockSignals()
            var timer = try makeTimer(idleSeconds)
            var leases: [File] = []
            // An agent that `lock` can no longer reach must not keep the key.
            while isReachable(at: path) {
                var events = (([timer, listener] + leases).map(\.descriptor) + signals.descriptors).map {
                    pollfd(fd: $0, events: Int16(POLLIN), revents: 0)
                }
                try systemCall("wait at", path) { poll(&events, nfds_t(events.count), Self.checkMilliseconds) }
                if let reason = signals.take() { return (reason.rawValue, nil) }
                let open = zip(leases, events.dropFirst(2)).filter { $1.revents == 0 }.map(\.0)
                if open.count < leases.count {
                    (leases, timer) = (open, try makeTimer(idleSeconds))
                } else if events[0].revents != 0 {
                    // The timer comes first: after a sleep, a waiting command must find the vault locked.
                    guard !leases.isEmpty || uptime() - lastWork.load(ordering: .relaxed) < 10_000 else {
                        return ("idle", nil)
                    }
                    timer = try makeTimer(1)
                }
                guard events[1].revents != 0, let (connection, request) = accept() else { continue }
                if request == .lock || request == .yield {
                    for lease in leases where request == .lock { AgentSocket.send(request, over: lease) }
                    // The log must not show that another space took this one's place.
                    return ("request", (connection, request))
                }
                AgentSocket.send(request, over: connection)
                guard request == .key else { continue }
                for key in [key, stay.key] { _ = key.bytes.withBytes { AgentSocket.send($0, over: connection) } }
                leases.append(connection)
            }
            return ("logout", nil)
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
