import CofferStore

/// A server that the user named, spoken to one plain request at a time: no redirect, proxy or retry.
package struct WebService: Sendable {
    package struct Reply {
        package let status: Int
        /// Of a refusal. A success's body goes to the sink.
        package let body: [UInt8]
        package let retryAfter: Int?
        /// What the status means.
        package let failure: StoreError?
    }

    private let address: WebAddress

    package init(_ location: String) throws {
        guard ["http://", "https://"].contains(where: location.trimmed.lowercased().hasPrefix),
            let address = try WebAddress(location), address.user == nil
        else { throw StoreError(.other, "an address looks like http://127.0.0.1:8080/v1 or https://host/v1") }
        self.address = address
    }

    package var host: String { address.authority }
    package var isLoopback: Bool { address.isLoopback }
    /// Whether requests would cross a network in clear.
    package var isExposed: Bool { address.isExposed }
    /// Percent-encoded, and empty at the top.
    package var path: String { address.path.percentEncoded }

    /// - Parameter target: The whole path and query, percent-encoded.
    /// - Parameter json: The body of a POST. With none it is a GET.
    /// - Parameter didSend: Is called if any of the request has gone out, however the exchange ended.
    package func send(
        to target: String, json: [UInt8]?, key: String, isCancelled: @escaping @Sendable () -> Bool,
        didSend: @escaping () -> Void, sink: @escaping (UnsafeRawBufferPointer) throws -> Void
    ) throws -> Reply {
        var request = HTTPRequest(method: json == nil ? "GET" : "POST", path: target, body: json.map(Payload.bytes))
        request.headers["content-type"] = json.map { _ in "application/json" }
        request.headers["authorization"] = key.isEmpty ? nil : "Bearer " + key
        (request.sink, request.didSend) = (sink, didSend)
        // A model may be silent for long, and the caller keeps the deadline.
        let client = try HTTPClient(
            address, credentials: Credentials([Credentials.Key.allowHTTP.rawValue: "true"]), stallSeconds: 1 << 20,
            isCancelled: isCancelled)
        let reply = try client.send(request)
        return Reply(
            status: reply.status, body: reply.body, retryAfter: reply.headers["retry-after"]?.wholeNumber,
            failure: reply.isSuccess ? nil : reply.failure())
    }
}
