import CofferCrypto
import CofferRelayMessages
import CofferStore
import FoundationEssentials
import Synchronization

/// An account on a relay. It retries by itself, since each try needs a signature of its own.
package final class RelayStore: RelayAccount {
    private static let pauses = [200, 600, 1500, 3000, 5000]

    private let address: WebAddress
    private let client: HTTPClient
    private let retries: Retries
    /// The current key, and then those from before each rotation, which the account may still have.
    private let signers: [Ed25519]
    private let workingSigner = Mutex(0)

    /// Makes no connection yet.
    ///
    /// - Parameter keys: The current one first.
    package init(
        _ location: String, credentials: [String: String], keys: [SecretKey],
        isCancelled: @escaping @Sendable () -> Bool
    ) throws {
        guard let address = try WebAddress(location), address.path == .root, address.user == nil, !keys.isEmpty else {
            throw StoreError(
                .other, "WebDAV needs credentials with user and password, and a relay's address is only https://HOST")
        }
        guard !address.isExposed else {
            throw StoreError(.other, "\(address.host) is not this computer, so a relay there must be reached by https")
        }
        client = try HTTPClient(address, credentials: Credentials(credentials), isCancelled: isCancelled)
        retries = Retries(pauses: Self.pauses, isCancelled: isCancelled)
        (self.address, signers) = (address, keys.map(Ed25519.init))
    }

    package var origin: String { address.origin }

    package func list(_ folder: String) throws -> [ListedObject] {
        let prefix = try ObjectPath(folder: folder).relayNames.map { $0 + "/" }.joined()
        var (listing, query) = (Listing(), prefix.isEmpty ? [:] : ["prefix": prefix])
        while true {
            let page: ObjectPage = try answer("GET", "/v1/objects", query: query)
            for object in page.objects {
                guard object.key.after(prefix: prefix) != nil, (0..<1 << 60).contains(object.size) else {
                    throw StoreError(.other, "the relay's listing has an entry that is malformed, or was not asked for")
                }
                guard let path = ObjectPath(relayKey: object.key) else { continue }
                try listing.add(path, size: object.size, stamp: object.stamp)
            }
            guard page.more else { return listing.objects }
            guard let last = page.objects.last?.key, query.updateValue(last, forKey: "after") != last else {
                throw Listing.endless
            }
            try listing.follow(last)
        }
    }

    package func read(_ key: String, range: Range<Int>) throws -> [UInt8]? {
        let request = try HTTPRequest.get(path(of: key), range: range)
        return try retries.run {
            let reply = try withAnyKey(request)
            // Pairing's guest is unknown while its code is not on offer.
            if key.hasPrefix("pairing/"), reply.refusal?.code == .noAccount { return nil }
            return try reply.accepted()?.part(range)
        }
    }

    package func put(_ key: String, _ payload: Payload) throws {
        _ = try send("PUT", path(of: key), query: [:], body: .content(payload))
    }

    package func delete(_ key: String) throws { _ = try send("DELETE", path(of: key), query: [:], body: nil) }
    package func prepare() throws { try register(invite: nil) }

    package func register(invite: String?) throws {
        let reply = try retries.run { try client.send(HTTPRequest(method: "GET", path: "/v1/relay")).unlessBusy() }
        guard let greeting = try? RelayGreeting(json: reply.body), greeting.service == RelayGreeting().service else {
            throw StoreError(
                .other,
                "\(address.authority) is not a Coffer relay, and WebDAV needs credentials with user and password")
        }
        let probe = HTTPRequest(method: "GET", path: "/v1/account")
        guard let invite, try retries.run({ try withAnyKey(probe).unlessBusy() }).isForAnotherKey else {
            _ = try state()
            return
        }
        let request = try Self.request("POST", "/v1/account", body: .json(Registration(invite: invite)))
        _ = try retries.run { try signed(request, by: 0).accepted() }
    }

    package func moveToCurrentKey() throws {
        try retries.run {
            // Asked each time, since a move may have been made though its answer was lost.
            if workingSigner.withLock({ $0 }) > 0 { _ = try exchange(HTTPRequest(method: "GET", path: "/v1/account")) }
            let earlier = workingSigner.withLock { $0 }
            guard earlier > 0 else { return }
            let move = KeyMove(from: signers[earlier].publicKey, to: signers[0], host: address.authority)
            _ = try signed(Self.request("POST", "/v1/account/key", body: .json(move)), by: earlier).accepted()
            workingSigner.withLock { $0 = 0 }
        }
    }

    package func send(_ method: String, _ path: String, query: [String: String], body: RelayBody?) throws -> [UInt8]? {
        var request = try Self.request(method, path, body: body)
        request.query = query
        return try retries.run { try exchange(request)?.body }
    }

    package func open(link id: String, verifier: [UInt8], into sink: @escaping (UnsafeRawBufferPointer) throws -> Void)
        throws
    {
        var request = try Self.request(
            "POST", "/v1/links/\(id)/opening", body: .json(LinkOpening(verifier: verifier.hex)))
        request.sink = sink
        let reply = try client.send(request)
        if let refusal = reply.refusal, [.wrongVerifier, .locked, .notFound].contains(refusal.code) { throw refusal }
        _ = try reply.accepted()
    }

    private func path(of key: String) throws -> String {
        "/v1/objects/" + (try ObjectPath(key: key)).relayNames.joined(separator: "/")
    }

    private static func request(_ method: String, _ path: String, body: RelayBody?) throws -> HTTPRequest {
        var request = HTTPRequest(method: method, path: path)
        switch body {
        case .json(let message):
            (request.body, request.headers["content-type"]) = (.bytes(try message.json()), "application/json")
        case .content(let payload):
            (request.body, request.headers["content-type"]) = (payload, "application/octet-stream")
        case nil: if method == "PUT" { request.body = .bytes([]) }
        }
        return request
    }

    private func exchange(_ request: HTTPRequest) throws -> HTTPReply? { try withAnyKey(request).accepted() }

    /// Signs with the key that worked last, and otherwise looks for the one that the account has.
    private func withAnyKey(_ request: HTTPRequest) throws -> HTTPReply {
        let first = workingSigner.withLock { $0 }
        var telling = try signed(request, by: first)
        guard telling.isForAnotherKey else { return telling }
        for signer in signers.indices where signer != first {
            let reply = try signed(request, by: signer)
            guard reply.isForAnotherKey else {
                workingSigner.withLock { $0 = signer }
                return reply
            }
            if reply.refusal?.code == .moved { telling = reply }
        }
        return telling
    }

    private func signed(_ request: HTTPRequest, by signer: Int) throws -> HTTPReply {
        var request = request
        request.headers["authorization"] =
            SignedRequest(
                method: request.method, host: address.authority, target: request.target,
                digest: try (request.body ?? .bytes([])).sha256(), time: Int(Date.now.timeIntervalSince1970),
                by: signers[signer]
            ).header
        return try client.send(request)
    }
}

/// A relay's names have only digits, small letters and `.-_`. Any other byte goes there as `_` and two hex digits.
extension ObjectPath {
    fileprivate var relayNames: [String] {
        names.map { name in
            name.utf8.map {
                "0123456789abcdefghijklmnopqrstuvwxyz.-".utf8.contains($0) ? String(Unicode.Scalar($0)) : "_" + [$0].hex
            }.joined()
        }
    }

    fileprivate init?(relayKey key: String) {
        self.init(names: key.parts(between: "/").map { $0.parts(between: "_").joined(separator: "%").percentDecoded })
    }
}
