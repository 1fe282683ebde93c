import CofferCrypto
import CofferHTTP
import CofferKit
import CofferPeers

/// Serves requests until it is released, which waits for those under way. So no handler may release it.
final class HTTPServer: Sendable {
    typealias Handler = @Sendable (Request) throws -> Reception

    private let daemon: HTTPDaemon

    /// - Parameter hosts: The values that `Host` may have. `Origin` must be that same host.
    init(on listener: Listener, hosts: Set<String>, certificate: Certificate? = nil, handler: @escaping Handler) throws
    {
        let site = OwnSite(hosts: hosts, scheme: certificate == nil ? "http://" : "https://", handler: handler)
        let limits = HTTPLimits(connections: 64, idleSeconds: 120, connectionMemory: 256 << 10, block: 1 << 20)
        do {
            daemon = try HTTPDaemon(
                on: listener, site: site, limits: limits, tls: certificate.map { ($0.pem, $0.keyPEM) })
        } catch {
            throw CofferError(.failed, error.description)
        }
    }
}

private struct OwnSite: Site {
    let hosts: Set<String>
    let scheme: String
    let handler: HTTPServer.Handler

    /// A foreign host is how a web page reaches loopback under its own name.
    func receive(_ request: Request) throws -> Reception {
        guard let host = request.header("Host")?.lowercased(), hosts.contains(host),
            request.header("Origin").map({ $0.lowercased() == scheme + host }) != false
        else { throw Failure.foreign }
        return try handler(request)
    }

    func refusal(of request: Request, for error: any Error) -> Response { Failure(error).response(to: request) }
}
