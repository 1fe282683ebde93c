import CCurl
import CofferStore

/// One request on its way: feeds libcurl its body, and keeps a bounded part of what comes back.
final class Exchange {
    private static let largestDocument = 64 << 20
    private static let largestPart = 1 << 30
    private static let largestComplaint = 16 << 10
    private static let largestHead = 256 << 10

    private let request: HTTPRequest
    private let server: String
    private let isCancelled: () -> Bool
    private var headers: [String: String] = [:]
    private var body: [UInt8] = []
    private var headSize = 0
    private var received = 0
    let bodySize: Int?
    /// Why this side stopped the transfer.
    private(set) var failure: (any Error)?
    /// The transfer was stopped because the rest is not wanted.
    private(set) var hasEnough = false

    init(_ request: HTTPRequest, server: String, isCancelled: @escaping () -> Bool) throws {
        (self.request, self.server, self.isCancelled) = (request, server, isCancelled)
        bodySize = try request.body?.size()
    }

    func reply(status: Int) -> HTTPReply { HTTPReply(server: server, status: status, headers: headers, body: body) }

    func perform(
        on handle: OpaquePointer, url: String, head: String, trust: (authorities: String, pin: String),
        connectSeconds: Int, stallSeconds: Int
    ) -> coffer_curl_result {
        // The arguments' C strings last for this call, and so for the exchange.
        func run(
            _ method: UnsafePointer<CChar>, _ url: UnsafePointer<CChar>, _ head: UnsafePointer<CChar>,
            _ authorities: UnsafePointer<CChar>, _ pin: UnsafePointer<CChar>
        ) -> coffer_curl_result {
            coffer_curl_perform(
                handle,
                coffer_curl_request(
                    method: method, url: url, headers: head, authorities: authorities, pin: pin,
                    body_size: bodySize ?? -1,
                    connect_seconds: connectSeconds, stall_seconds: stallSeconds,
                    context: Unmanaged.passUnretained(self).toOpaque(),
                    send: { exchange(at: $0).send(into: .init(start: $1, count: $2), at: $3) },
                    receive: { exchange(at: $0).receive(.init(start: $2, count: $3), status: $1) },
                    header: { exchange(at: $0).receiveHeader(.init(start: $1, count: $2)) },
                    is_cancelled: { exchange(at: $0).shouldStop() }))
        }
        return withExtendedLifetime(self) { run(request.method, url, head, trust.authorities, trust.pin) }
    }

    private func send(into buffer: UnsafeMutableRawBufferPointer, at offset: Int) -> Int {
        guard let payload = request.body, let bodySize, offset < bodySize else { return 0 }
        do {
            let count = try payload.read(into: .init(rebasing: buffer.prefix(bodySize - offset)), at: offset)
            guard count > 0 else { throw StoreError(.other, "a file shrank while it was being sent") }
            return count
        } catch {
            failure = error
            return -1
        }
    }

    private func receiveHeader(_ bytes: UnsafeRawBufferPointer) {
        headSize += bytes.count
        guard headSize <= Self.largestHead else {
            failure = tooLarge
            return
        }
        if let (name, value) = String(decoding: bytes, as: UTF8.self).cut(at: ":") {
            headers[name.lowercased()] = value.trimmed
        }
    }

    private func receive(_ bytes: UnsafeRawBufferPointer, status: Int) -> Bool {
        let isSuccess = (200..<300).contains(status)
        if isSuccess, let sink = request.sink {
            do { try sink(bytes) } catch { failure = error }
            return failure == nil
        }
        var (wanted, limit) = (0..<(isSuccess ? Int.max : Self.largestComplaint), Self.largestDocument)
        if isSuccess, let range = request.range {
            // Any status but 206 means that the server ignored the range, and is sending the object from its start.
            (wanted, limit) = (status == 206 ? 0..<range.count : range, Self.largestPart)
        }
        let arrived = received..<received + bytes.count
        let kept = wanted.clamped(to: arrived)
        body += UnsafeRawBufferPointer(rebasing: bytes[kept.lowerBound - received..<kept.upperBound - received])
        received = arrived.upperBound
        if body.count > limit { failure = tooLarge }
        hasEnough = received > wanted.upperBound
        return failure == nil && !hasEnough
    }

    private func shouldStop() -> Bool {
        if isCancelled() { failure = StoreError.cancellation }
        return failure != nil
    }

    private var tooLarge: StoreError { StoreError(.other, "\(server) sent a reply that is too large") }
}

private func exchange(at context: UnsafeMutableRawPointer) -> Exchange {
    Unmanaged<Exchange>.fromOpaque(context).takeUnretainedValue()
}
