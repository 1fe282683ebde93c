import CofferCrypto
import CofferHTTP
import CofferRelayMessages
import CofferStore

/// A request that has been let in. Its body reaches a route only if it is the one that was signed.
struct Call {
    let node: Node
    let request: Request
    let route: Route
    let values: [String: String]
    let origin: Origin
    var signed: SignedRequest?
    var account: Caller?

    var records: Records { node.records }
    var length: Int { request.length ?? 0 }

    func caller() throws -> Caller {
        guard let account else { throw RelayRefusal.noAccount }
        return account
    }

    func signer() throws -> [UInt8] {
        guard let signed else { throw RelayRefusal.unsigned }
        return signed.key
    }

    func text(_ name: String) throws -> String {
        guard let text = values[name] else { throw RelayRefusal(.invalid, "\"\(name)\" is missing") }
        return text
    }

    func number(_ name: String) -> Int? { values[name].flatMap { Int($0) } }

    func gathering(then answer: @escaping ([UInt8]) throws -> Response) -> Reception {
        .gathering(upTo: route.body.limit) { bytes in
            try requireSigned(SHA256.hash(bytes))
            return try answer(bytes)
        }
    }

    func decoding<Message: RelayMessage>(_: Message.Type, then answer: @escaping (Message) throws -> Response)
        -> Reception
    {
        gathering { bytes in
            guard let message = try? Message(json: bytes) else {
                throw RelayRefusal(.invalid, "the body is not the JSON that this route takes")
            }
            return try answer(message)
        }
    }

    /// Streams the body into a file, which is durable when `commit` gets it.
    func uploading(within space: Allotment, then commit: @escaping (Upload) throws -> Response) throws -> Reception {
        let reservation = try node.transfers.reserveUpload(of: length, for: caller().account, within: space)
        let upload = try Upload(records.garbage)
        let digest = RunningDigest()
        return Reception(
            limit: length,
            append: { part in
                digest.update(part)
                try upload.append(part)
            },
            finish: {
                defer { extendLifetime(reservation) }
                try requireSigned(digest.finish())
                try upload.keep()
                return try commit(upload)
            })
    }

    /// A file, or the part that `Range` asks for. If it is gone by the time it is opened, it is looked up again.
    func download(_ find: () throws -> StoredFile?) throws -> Response {
        var missing: String?
        while let file = try find() {
            guard file.name != missing else { throw Trouble("the stored file \(file.name) is missing") }
            let range = request.header("Range").flatMap { Response.range($0, of: file.size) }
            guard range?.isEmpty != true else {
                throw Rejection(
                    416, .invalid, "the range is past the end", headers: ["Content-Range": "bytes */\(file.size)"])
            }
            let room = try node.transfers.reserveDownload(
                of: file, for: caller().account, within: records.space(of: caller()))
            guard var response = try records.files.response(with: range ?? 0..<file.size, of: file.name) else {
                missing = file.name
                continue
            }
            response.headers["Accept-Ranges"] = "bytes"
            if let range {
                response.status = 206
                response.headers["Content-Range"] = "bytes \(range.lowerBound)-\(range.upperBound - 1)/\(file.size)"
            }
            return response.retaining(room)
        }
        throw RelayRefusal(.notFound, "there is nothing by that name")
    }

    private func requireSigned(_ digest: [UInt8]) throws {
        if let signed, signed.digest != digest {
            throw RelayRefusal(.signature, "the body is not the one that was signed")
        }
    }
}

/// A hash that closures can share.
private final class RunningDigest {
    private var hash: SHA256? = SHA256()

    func update(_ part: UnsafeRawBufferPointer) { hash?.update(part) }
    func finish() -> [UInt8] { hash.take()?.finish() ?? [] }
}

extension Response {
    static let jsonType = "application/json"

    static var done: Response {
        var response = Response(status: 204)
        response.headers["Content-Type"] = nil
        return response
    }

    init(_ message: some RelayMessage) throws { self.init(type: Self.jsonType, try message.json()) }
}
