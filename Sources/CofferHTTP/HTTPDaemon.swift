import CHTTPServer
import CofferPeers
import CofferStore
import Glibc

/// What a server serves. Each connection has a thread of its own, so these may block.
package protocol Site: Sendable {
    func receive(_ request: Request) throws -> Reception

    /// The answer to whatever `receive` or its reception threw, or to `Reception.Excess`. If it has
    /// `Connection: close`, none of the body is read.
    func refusal(of request: Request, for error: any Error) -> Response
}

/// Serves a site until it is released, which waits for the handlers that are running. So none of them may release it.
package final class HTTPDaemon: @unchecked Sendable {  // The pointers do not change between `init` and `deinit`.
    package struct Failure: Error, CustomStringConvertible {
        package let description: String
    }

    private let daemon: UnsafeMutableRawPointer
    private let callbacks = UnsafeMutablePointer<coffer_http_handler>.allocate(capacity: 1)
    private let pems: [UnsafeMutablePointer<CChar>?]
    private let service: Service
    private let retiredSocket = Shared<File?>(nil)

    /// - Parameter tls: A certificate chain and its key, in PEM.
    package init(on listener: Listener, site: any Site, limits: HTTPLimits, tls: (certificate: String, key: String)?)
        throws(Failure)
    {
        signal(SIGPIPE, SIG_IGN)
        service = Service(site: site, limits: limits, isEncrypted: tls != nil)
        pems = [tls?.certificate, tls?.key].map { $0.flatMap { strdup($0) } }
        callbacks.initialize(to: Link.callbacks(for: service))
        guard coffer_http_load() else { throw Failure(description: SystemLibrary.httpServer.absence) }
        let options = coffer_http_options(
            connections: limits.connections, idle_seconds: limits.idleSeconds,
            connection_memory: limits.connectionMemory, certificate: pems[0], key: pems[1])
        guard let daemon = coffer_http_start(listener.duplicate(), callbacks, options) else {
            throw Failure(description: "the server could not be started on \(listener.address).")
        }
        self.daemon = daemon
        guard limits.slowestPace != nil else { return }
        Threads.detach { [weak roster = service.roster] in
            while roster?.cutOffOverdue() != nil { usleep(500_000) }
        }
    }

    deinit {
        coffer_http_stop(daemon)
        callbacks.deallocate()
        for case let pem? in pems {
            explicit_bzero(pem, strlen(pem))
            free(pem)
        }
    }

    /// Whether any request is under way.
    package var isBusy: Bool { service.roster.isBusy }

    /// Refuses new connections, and closes the others after their next answer.
    package func quiesce() {
        service.isClosing.value = true
        let socket = coffer_http_quiesce(daemon)
        guard socket >= 0 else { return }
        shutdown(socket, Int32(SHUT_RDWR))
        retiredSocket.value = File(descriptor: socket, path: FilePath("socket"))
    }
}

/// What a daemon's connections share.
final class Service: Sendable {
    let site: any Site
    let limits: HTTPLimits
    let isEncrypted: Bool
    let roster: Roster
    let isClosing = Shared(false)

    init(site: any Site, limits: HTTPLimits, isEncrypted: Bool) {
        (self.site, self.limits, self.isEncrypted, roster) = (site, limits, isEncrypted, Roster(limits))
    }
}
