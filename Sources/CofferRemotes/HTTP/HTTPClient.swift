import CCurl
import CofferStore
import FoundationEssentials
import Synchronization

/// Exchanges with one server, from any number of threads, over connections that are kept for the next.
final class HTTPClient: Sendable {
    // Unchecked because a handle is either in `idle` or with the one thread that took it out.
    private struct Connection: @unchecked Sendable { let handle: OpaquePointer }

    private static let connectSeconds = 15
    private let address: WebAddress
    private let trust: (authorities: String, pin: String)
    private let stallSeconds: Int
    private let isCancelled: @Sendable () -> Bool
    private let idle = Mutex<[Connection]>([])

    init(
        _ address: WebAddress, credentials: Credentials, stallSeconds: Int = 60,
        isCancelled: @escaping @Sendable () -> Bool
    ) throws {
        guard !address.isExposed || credentials.allowsHTTP else {
            throw StoreError(
                .other,
                "credentials would travel to \(address.host) in clear; use https, or add allow_http=true to them")
        }
        trust = (credentials[.authorities] ?? "", credentials[.pin] ?? "")
        // libcurl would take anything else for a file's name.
        let isHash = { (pin: String) in pin.after(prefix: "sha256//").flatMap { Data(base64Encoded: $0) }?.count == 32 }
        guard trust.pin.isEmpty || address.isSecure && trust.pin.parts(between: ";").allSatisfy(isHash) else {
            throw StoreError(.other, "a pin is \"sha256//\" and 44 characters of base 64, and needs an https address")
        }
        guard trust.authorities.isEmpty || trust.authorities.hasPrefix("/") else {
            throw StoreError(.other, "ca_file must be a path that starts with \"/\"")
        }
        (self.address, self.stallSeconds, self.isCancelled) = (address, stallSeconds, isCancelled)
    }

    deinit { idle.withLock { for connection in $0 { coffer_curl_close(connection.handle) } } }

    /// Returns a reply of any status.
    func send(_ request: HTTPRequest) throws -> HTTPReply {
        guard !isCancelled() else { throw StoreError.cancellation }
        let exchange = try Exchange(request, server: address.authority, isCancelled: isCancelled)
        let url = address.origin + request.target
        let head = try head(of: request, bodySize: exchange.bodySize)
        guard let handle = idle.withLock({ $0.popLast() })?.handle ?? coffer_curl_open() else {
            throw StoreError(.other, SystemLibrary.curl.absence)
        }
        let connection = Connection(handle: handle)
        defer { idle.withLock { $0.append(connection) } }

        let result = exchange.perform(
            on: handle, url: url, head: head, trust: trust, connectSeconds: Self.connectSeconds,
            stallSeconds: stallSeconds)
        if result.was_sent { request.didSend() }
        if let error = exchange.failure { throw error }
        // A server that refuses an upload may hang up on the rest of it, and its reason matters more.
        let wasRefused = result.outcome == .cut && request.body != nil && result.status >= 400
        guard result.outcome == .done || exchange.hasEnough || wasRefused else { throw failure(result) }
        return exchange.reply(status: result.status)
    }

    private func head(of request: HTTPRequest, bodySize: Int?) throws -> String {
        // Asking first costs a round trip, and saves sending a large body only to have it refused.
        let expectation = bodySize ?? 0 > 1 << 20 ? "100-continue" : ""
        let headers = request.headers.merging(["user-agent": "coffer", "expect": expectation]) { own, _ in own }
        guard headers.values.allSatisfy({ $0.utf8.allSatisfy { $0 >= 32 && $0 < 127 } }) else {
            throw StoreError(.other, "the credentials hold a character that cannot be sent")
        }
        return headers.map { "\($0.key): \($0.value)\n" }.joined()
    }

    private func failure(_ result: coffer_curl_result) -> StoreError {
        let server = address.authority
        return switch result.outcome {
        case .unknown_host:
            StoreError(.unreachable, "the host \(address.host) is unknown, or this computer is offline")
        case .refused: StoreError(.unreachable, "\(server) refused the connection")
        case .no_route: StoreError(.unreachable, "there is no way to \(server) from this network")
        case .no_answer: StoreError(.unreachable, "\(server) did not answer in time")
        case .bad_certificate:
            StoreError(.unreachable, "the certificate of \(server) is not trusted, has expired or is for another name")
        case .other_key: StoreError(.unreachable, "\(server) has another key than the one that is pinned")
        case .bad_authorities:
            StoreError(.other, "the trusted certificates could not be read; check ca_file, or install ca-certificates")
        case .no_tls: StoreError(.unreachable, "no TLS connection could be agreed with \(server)")
        case .not_http: StoreError(.unreachable, "\(server) does not speak HTTP")
        case .stalled: StoreError(.interrupted, "the transfer with \(server) stalled")
        case .cut: StoreError(.interrupted, "the connection to \(server) was cut during a transfer")
        case .done, .stopped, .failed:
            StoreError(.other, "the request to \(server) failed: \(String(cString: result.reason).lowercased())")
        }
    }
}
