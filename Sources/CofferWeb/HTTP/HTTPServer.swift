import CHTTPServer
import CofferCrypto
import CofferKit
import CofferPeers
import Glibc

/// Serves requests until it is released, which waits for those under way. So no handler may release it.
final class HTTPServer: @unchecked Sendable {  // Nothing changes between `init` and `deinit`.
    typealias Handler = @Sendable (Request) throws -> Reception

    static let missing = "libmicrohttpd is not installed. Run: apt install libmicrohttpd12"
    static var isInstalled: Bool { coffer_http_is_installed() }

    private let daemon: UnsafeMutableRawPointer
    private let callbacks = UnsafeMutablePointer<coffer_http_handler>.allocate(capacity: 1)
    private let pems: [UnsafeMutablePointer<CChar>?]
    private let site: Site

    /// - Parameter hosts: The values that `Host` may have. `Origin` must be that same host.
    init(on listener: Listener, hosts: Set<String>, certificate: Certificate? = nil, handler: @escaping Handler) throws
    {
        signal(SIGPIPE, SIG_IGN)
        site = Site(hosts: hosts, scheme: certificate == nil ? "http://" : "https://", handler: handler)
        pems = [certificate?.pem, certificate?.keyPEM].map { $0.flatMap { strdup($0) } }
        callbacks.initialize(
            to: coffer_http_handler(
                context: Unmanaged.passUnretained(site).toOpaque(), step: step,
                end: { $0.map { Unmanaged<Exchange>.fromOpaque($0).release() } }))
        guard Self.isInstalled else {
            throw CofferError(.failed, Self.missing)
        }
        guard let daemon = coffer_http_start(listener.duplicate(), callbacks, pems[0], pems[1]) else {
            throw CofferError(.failed, "the server could not be started on \(listener.address).")
        }
        self.daemon = daemon
    }

    deinit {
        coffer_http_stop(daemon)
        callbacks.deallocate()
        for case let pem? in pems {
            explicit_bzero(pem, strlen(pem))
            free(pem)
        }
    }
}

private final class Site {
    let hosts: Set<String>
    let scheme: String
    let handler: HTTPServer.Handler

    init(hosts: Set<String>, scheme: String, handler: @escaping HTTPServer.Handler) {
        (self.hosts, self.scheme, self.handler) = (hosts, scheme, handler)
    }

    /// A foreign host is how a web page reaches loopback under its own name.
    func receive(_ request: Request) throws -> Reception {
        guard let host = request.header("Host")?.lowercased(), hosts.contains(host),
            request.header("Origin").map({ $0.lowercased() == scheme + host }) != false
        else { throw Failure.foreign }
        let reception = try handler(request)
        guard request.length ?? 0 <= reception.limit else { throw Failure.tooLarge(reception.limit) }
        return reception
    }
}

/// One request, from its head to its answer.
private final class Exchange {
    var reception: Result<Reception, any Error>
    var limit = 0
    var received = 0

    init(_ reception: Result<Reception, any Error>) {
        self.reception = reception
        limit = (try? reception.get().limit) ?? 0
    }
}

private func step(
    _ context: UnsafeMutableRawPointer?, _ connection: UnsafeMutableRawPointer?, _ method: UnsafePointer<CChar>?,
    _ path: UnsafePointer<CChar>?, _ part: UnsafePointer<CChar>?, _ size: Int,
    _ state: UnsafeMutablePointer<UnsafeMutableRawPointer?>?
) -> Bool {
    guard let context, let method, let path, let state else { return false }
    let request = Request(
        method: String(cString: method), path: String(cString: path),
        header: { coffer_http_header(connection, $0).map(String.init(cString:)) },
        argument: { coffer_http_argument(connection, $0).map(String.init(cString:)) })
    guard let known = state.pointee else {
        let exchange = Exchange(
            Result { try Unmanaged<Site>.fromOpaque(context).takeUnretainedValue().receive(request) })
        state.pointee = Unmanaged.passRetained(exchange).toOpaque()
        guard case .failure(let error) = exchange.reception else { return true }
        // A small body is read and dropped, or closing the connection under it could cost the answer.
        exchange.limit = 1 << 20
        return request.length ?? 0 <= exchange.limit || respond(Failure(error).response(to: request), on: connection)
    }
    let exchange = Unmanaged<Exchange>.fromOpaque(known).takeUnretainedValue()
    guard size == 0 else {
        exchange.received += size
        // No answer can be given in the middle of a body, so a failure waits for its end.
        exchange.reception = exchange.reception.flatMap { reception in
            Result {
                guard exchange.received <= reception.limit else { throw Failure.tooLarge(reception.limit) }
                try reception.append(UnsafeRawBufferPointer(start: part, count: size))
                return reception
            }
        }
        return exchange.received <= exchange.limit + 1 << 20
    }
    do {
        return respond(try exchange.reception.get().finish(), on: connection)
    } catch {
        return respond(Failure(error).response(to: request), on: connection)
    }
}

private final class Body {
    let response: Response
    init(_ response: Response) { self.response = response }
}

private func respond(_ response: Response, on connection: UnsafeMutableRawPointer?) -> Bool {
    let texts = response.headers.flatMap { [strdup($0), strdup($1)] }
    defer { for text in texts { free(text) } }
    let body = coffer_http_body(
        context: Unmanaged.passRetained(Body(response)).toOpaque(), size: UInt64(response.size),
        read: { context, offset, buffer, room in
            let dropped = -2
            guard let context, let buffer else { return dropped }
            let response = Unmanaged<Body>.fromOpaque(context).takeUnretainedValue().response
            var rest = UnsafeMutableRawBufferPointer(start: buffer, count: room)
            try? response.read((Int(offset)..<response.size).prefix(room)) { part in
                rest.copyMemory(from: .init(rebasing: part.prefix(rest.count)))
                rest = .init(rebasing: rest.dropFirst(part.count))
            }
            // What came before damage or a lock is sent, and the next part then ends the connection.
            return rest.count < room ? room - rest.count : dropped
        }, release: { $0.map { Unmanaged<Body>.fromOpaque($0).release() } })
    return coffer_http_respond(connection, UInt32(response.status), texts.map { UnsafePointer($0) } + [nil], body)
}
