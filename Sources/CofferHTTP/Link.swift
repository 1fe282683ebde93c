import CHTTPServer
import Glibc

/// One connection, and the request that is under way on it.
final class Link {
    /// A refused body up to this size is read and dropped, or closing the connection under it could cost the answer.
    private static let drained = 1 << 20

    private let service: Service
    private let socket: Int32
    private let peer: IPAddress
    private var target = ""
    private var reception: Result<Reception, any Error>?
    /// Kept until it has been sent, and with it whatever it retains.
    private var answer: Response?
    private var (limit, received) = (0, 0)

    private init(_ service: Service, socket: Int32, peer: IPAddress) {
        (self.service, self.socket, self.peer) = (service, socket, peer)
        service.roster.add(socket, from: peer)
    }

    deinit { service.roster.remove(socket) }

    static func callbacks(for service: Service) -> coffer_http_handler {
        coffer_http_handler(
            context: Unmanaged.passUnretained(service).toOpaque(),
            open: { context, socket, peer in
                guard let service: Service = object(at: context), let peer else { return nil }
                let link = Link(service, socket: socket, peer: IPAddress(socketAddress: peer))
                return Unmanaged.passRetained(link).toOpaque()
            },
            begin: { link, target in (object(at: link) as Link?)?.target = target.map(String.init(cString:)) ?? "" },
            step: { link, connection, method, path, part, size in
                guard let link: Link = object(at: link), let method, let path else { return false }
                guard size == 0 else { return link.take(UnsafeRawBufferPointer(start: part, count: size)) }
                return link.step(Request(method: String(cString: method), path: String(cString: path)), on: connection)
            },
            end: { (object(at: $0) as Link?)?.end() },
            close: { $0.map { Unmanaged<Link>.fromOpaque($0).release() } })
    }

    /// For the head, and again when the body has ended.
    private func step(_ line: Request, on connection: UnsafeMutableRawPointer?) -> Bool {
        var request = line
        (request.target, request.peer, request.socket) = (target, peer, socket)
        request.argument = { coffer_http_argument(connection, $0).map(String.init(cString:)) }
        request.headers = { name in
            var values: [String] = []
            while let value = coffer_http_header(connection, name, values.count) {
                values.append(String(cString: value))
            }
            return values
        }
        service.roster.enter(.work, on: socket)
        if let response = reception.map({ finish($0, of: request) }) ?? begin(request) {
            service.roster.enter(.reader, on: socket)
            answer = response
            return send(response, on: connection)
        }
        service.roster.enter(.body, on: socket)
        return true
    }

    /// Returns an answer if it is to be given in place of reading the body.
    private func begin(_ request: Request) -> Response? {
        do {
            let accepted = try service.site.receive(request)
            guard request.length ?? 0 <= accepted.limit else { throw Reception.Excess(limit: accepted.limit) }
            (reception, limit) = (.success(accepted), accepted.limit)
            return nil
        } catch {
            let refusal = service.site.refusal(of: request, for: error)
            (reception, limit) = (.failure(Refused(response: refusal)), Self.drained)
            let isAskingFirst = request.header("Expect")?.lowercased() == "100-continue"
            let isClosing = refusal.headers["Connection"] == "close"
            return isAskingFirst || isClosing || request.length ?? 0 > Self.drained ? refusal : nil
        }
    }

    /// No answer can be given in the middle of a body, so a failure waits for its end.
    private func take(_ part: UnsafeRawBufferPointer) -> Bool {
        received += part.count
        service.roster.crediting(part.count, to: socket) {
            reception = reception?.flatMap { reception in
                Result {
                    guard received <= reception.limit else { throw Reception.Excess(limit: reception.limit) }
                    try reception.append(part)
                    return reception
                }
            }
        }
        return received <= limit + Self.drained
    }

    private func finish(_ reception: Result<Reception, any Error>, of request: Request) -> Response {
        do {
            return try reception.get().finish()
        } catch {
            return (error as? Refused)?.response ?? service.site.refusal(of: request, for: error)
        }
    }

    private func end() {
        (reception, answer, received, target) = (nil, nil, 0, "")
        service.roster.enter(.head, on: socket)
    }

    private func send(_ response: Response, on connection: UnsafeMutableRawPointer?) -> Bool {
        var headers = response.headers
        if service.isClosing.value { headers["Connection"] = "close" }
        let texts = headers.flatMap { [strdup($0), strdup($1)] }
        defer { for text in texts { free(text) } }
        let (status, list) = (UInt32(response.status), texts.map { UnsafePointer($0) } + [nil])
        // Under TLS the kernel cannot send a file, and libmicrohttpd would read it in small parts.
        guard let (file, offset) = response.file, !service.isEncrypted else {
            return coffer_http_respond(connection, status, list, Body(response).callbacks(block: service.limits.block))
        }
        return withExtendedLifetime(file) {
            coffer_http_send_file(connection, status, list, file.descriptor, UInt64(offset), UInt64(response.size))
        }
    }
}

/// An answer that waits for the end of the body.
private struct Refused: Error, @unchecked Sendable {  // It never leaves its connection's thread.
    let response: Response
}

private final class Body {
    private let response: Response

    init(_ response: Response) { self.response = response }

    func callbacks(block: Int) -> coffer_http_body {
        coffer_http_body(
            context: Unmanaged.passRetained(self).toOpaque(), size: UInt64(response.size), block: block,
            read: { context, offset, buffer, room in
                let dropped = -2
                guard let response = (object(at: context) as Body?)?.response, let buffer else { return dropped }
                var rest = UnsafeMutableRawBufferPointer(start: buffer, count: room)
                try? response.read((Int(offset)..<response.size).prefix(room)) { part in
                    rest.copyMemory(from: .init(rebasing: part.prefix(rest.count)))
                    rest = .init(rebasing: rest.dropFirst(part.count))
                }
                // What came before damage or a lock is sent, and the next part then ends the connection.
                return rest.count < room ? room - rest.count : dropped
            }, release: { $0.map { Unmanaged<Body>.fromOpaque($0).release() } })
    }
}

private func object<Object: AnyObject>(at pointer: UnsafeMutableRawPointer?) -> Object? {
    pointer.map { Unmanaged<Object>.fromOpaque($0).takeUnretainedValue() }
}
