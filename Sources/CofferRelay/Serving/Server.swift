import CSystem
import CofferCrypto
import CofferHTTP
import CofferPeers
import CofferRelayMail
import CofferStore
import Glibc

/// A node's life, from its sockets to its shutdown.
final class Server: Sendable {
    private static let sweepMilliseconds = 60_000

    private let settings: Settings
    private let isStopping = Waitable(false)
    /// How many threads of its own are running.
    private let jobs = Waitable(0)

    private init(_ settings: Settings) { self.settings = settings }

    /// Returns after SIGTERM or SIGINT.
    static func run(_ settings: Settings, storage: Storage) throws {
        let server = Server(settings)
        let listener = try Listener(on: settings.address)
        let front = try server.front(at: listener.address)
        let mail = try settings.lmtp.map(MailSocket.init)
        let isAbandoned = Shared(false)
        let files = try storage.files { isAbandoned.value }
        let records = Records(database: try storage.database(), files: files)
        defer { records.database.close() }
        prepareProcess()
        try records.joinFiles()
        let signals = StopSignals()
        let node = Node(records: records, settings: settings, front: front)
        let daemon = try server.daemon(for: node, on: listener)
        try Log.output("\(front.isEncrypted ? "https" : "http")://\(listener.address)")
        if let mail { try server.takeMail(at: mail, into: records) }
        server.startUpkeep(of: node)

        while !signals.wait(milliseconds: 60_000) {}
        Log.note("stopping")
        daemon.quiesce()
        server.isStopping.update { $0 = true }
        records.feed.close()
        let deadline = ContinuousClock.now + .seconds(settings.graceSeconds)
        while daemon.isBusy || server.jobs.update({ $0 > 0 }), .now < deadline, !signals.wait(milliseconds: 10) {}
        isAbandoned.value = true
        _ = consume daemon
    }

    private func front(at address: NetworkAddress) throws -> Front {
        let (isLoopback, isEncrypted) = (IPAddress(address.host)?.isLoopback == true, settings.tls != nil)
        guard isLoopback || isEncrypted || !settings.limits.proxies.isEmpty else {
            throw WrongUsage("an address that is not loopback needs --tls-cert and --tls-key, or --trusted-proxy")
        }
        var hosts = settings.hosts
        if hosts == nil, isLoopback {
            let names = [address.host, "localhost", "127.0.0.1", "::1"].map {
                NetworkAddress(host: $0, port: address.port)
            }
            hosts = Set(names.flatMap { Settings.spellings(of: $0, isEncrypted: isEncrypted) })
        }
        if hosts == nil { Log.note("without --url, requests that were signed for another relay are accepted too") }
        return Front(hosts: hosts, proxies: settings.limits.proxies, isEncrypted: isEncrypted)
    }

    private func daemon(for node: Node, on listener: Listener) throws -> HTTPDaemon {
        do {
            let daemon = try HTTPDaemon(on: listener, site: node, limits: settings.limits, tls: settings.tls)
            if let pin = settings.tls.flatMap({ Certificate.pin(ofPEM: $0.certificate) }) {
                Log.note("the key's pin is \(pin)")
            }
            return daemon
        } catch {
            guard settings.tls != nil, SystemLibrary.httpServer.load() else { throw error }
            throw Trouble("\(error) Check that --tls-cert and --tls-key are in PEM, and belong together.")
        }
    }

    private func takeMail(at mail: MailSocket, into records: Records) throws {
        guard let domain = settings.mailDomain else { return }
        try Log.output(mail.url)
        start { [self] in
            LMTPServer.serve(
                on: mail.socket.descriptor, settings: MailSettings(domain: domain, authservID: settings.authservID),
                postbox: records, isCancelled: hasStopped, log: Log.note)
            extendLifetime(mail)
        }
    }

    private func startUpkeep(of node: Node) {
        start { [self] in
            repeat {
                node.records.sweep(until: hasStopped)
                node.forgetRates()
            } while isStopping.wait(milliseconds: Self.sweepMilliseconds, for: { $0 ? true : nil }) == nil
        }
        if case .postgres(let url) = node.records.database.location {
            start { node.records.feed.follow(postgres: url) }
        }
    }

    @Sendable private func hasStopped() -> Bool { isStopping.wait(milliseconds: 0) { $0 } == true }

    private func start(_ job: @escaping @Sendable () -> Void) {
        jobs.update { $0 += 1 }
        Threads.detach { [jobs] in
            job()
            jobs.update { $0 -= 1 }
        }
    }

    /// Both are only for a busy node, so a refusal does not matter.
    private static func prepareProcess() {
        var files = rlimit()
        if getrlimit(Int32(RLIMIT_NOFILE.rawValue), &files) == 0 {
            files.rlim_cur = files.rlim_max
            setrlimit(Int32(RLIMIT_NOFILE.rawValue), &files)
        }
        // Otherwise each of malloc's arenas keeps the largest buffers that it has ever had.
        coffer_map_allocations_from(256 << 10)
    }
}

/// SIGTERM and SIGINT. It must be made before any thread is, so that they all leave the signals to it.
private struct StopSignals {
    private var set = sigset_t()

    init() {
        sigemptyset(&set)
        for number in [SIGTERM, SIGINT] { sigaddset(&set, number) }
        pthread_sigmask(SIG_BLOCK, &set, nil)
    }

    /// Whether one came.
    func wait(milliseconds: Int) -> Bool {
        sigtimedwait([set], nil, [timespec(tv_sec: milliseconds / 1000, tv_nsec: milliseconds % 1000 * 1_000_000)]) > 0
    }
}
