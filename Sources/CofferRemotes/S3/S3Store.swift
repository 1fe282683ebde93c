import CofferStore
import FoundationEssentials

/// Objects below a prefix in a bucket. A prefix exists only through its objects, so the root here is the bucket.
struct S3Store: ObjectStore {
    private let location: S3Location
    private let signer: S3Signer
    private let client: HTTPClient
    private let now: @Sendable () -> Date

    init(_ location: S3Location, signer: S3Signer, client: HTTPClient, now: @escaping @Sendable () -> Date = { .now }) {
        (self.location, self.signer, self.client, self.now) = (location, signer, client, now)
    }

    func list(_ folder: String) throws -> [ListedObject] {
        let folder = try ObjectPath(folder: folder)
        var request = listRequest(folder)
        var listing = Listing()
        var tokens: Set<String> = []
        while true {
            let page = try page(in: send(request))
            try add(page, of: folder, to: &listing)
            guard page["IsTruncated"]?.text.trimmed == "true" else { return listing.objects }
            guard let token = page["NextContinuationToken"]?.text, !token.isEmpty else {
                throw StoreError(.other, "the server cut its listing short, and gave no way to go on")
            }
            guard tokens.insert(token).inserted else { throw Listing.endless }
            try listing.follow(token)
            request.query["continuation-token"] = token
        }
    }

    func read(_ key: String, range: Range<Int>) throws -> [UInt8]? {
        let reply = try send(.get(path(of: key), range: range))
        if let part = try reply.part(range) { return part }
        guard S3Complaint(reply).code == "NoSuchKey" else { throw failure(reply) }
        return nil
    }

    func put(_ key: String, _ payload: Payload) throws {
        var request = HTTPRequest(method: "PUT", path: try path(of: key), body: payload)
        request.headers["content-type"] = "application/octet-stream"
        let reply = try send(request)
        guard reply.isSuccess else { throw failure(reply) }
    }

    func delete(_ key: String) throws {
        let reply = try send(HTTPRequest(method: "DELETE", path: path(of: key)))
        guard reply.isSuccess || S3Complaint(reply).code == "NoSuchKey" else { throw failure(reply) }
    }

    /// Looks by listing the prefix, which a key that is confined to it may do.
    func prepare() throws {
        var probe = listRequest(.root)
        probe.query["max-keys"] = "1"
        var reply = try send(probe)
        if S3Complaint(reply).code == "NoSuchBucket" {
            try makeBucket()
            reply = try send(probe)
        }
        _ = try page(in: reply)
    }

    private func makeBucket() throws {
        let configuration =
            [S3Location.defaultRegion, "auto"].contains(location.region)
            ? ""
            : "<CreateBucketConfiguration xmlns=\"http://s3.amazonaws.com/doc/2006-03-01/\">"
                + "<LocationConstraint>\(location.region)</LocationConstraint></CreateBucketConfiguration>"
        let reply = try send(HTTPRequest(method: "PUT", path: bucketPath, body: .bytes(Array(configuration.utf8))))
        // Another device may have just made it. If it is a stranger's, listing it fails.
        if reply.isSuccess || S3Complaint(reply).code?.hasPrefix("BucketAlready") == true { return }
        guard reply.status == 403 else { throw failure(reply) }
        throw StoreError(
            .unreachable, "\(reply.server) has no bucket \(location.bucket), and these credentials may not make one")
    }

    /// Keys are asked for percent-encoded, since a stray one may hold what XML cannot.
    private func listRequest(_ folder: ObjectPath) -> HTTPRequest {
        HTTPRequest(
            method: "GET", path: bucketPath,
            query: ["list-type": "2", "encoding-type": "url", "prefix": prefix(of: folder)])
    }

    private func page(in reply: HTTPReply) throws -> XMLElement {
        guard reply.isSuccess else { throw failure(reply) }
        guard let page = XMLElement.parse(reply.body), page.name == "ListBucketResult" else {
            throw StoreError(.other, "\(reply.server) did not answer with an S3 listing; check the endpoint")
        }
        return page
    }

    private func add(_ page: XMLElement, of folder: ObjectPath, to listing: inout Listing) throws {
        let (isEncoded, prefix) = (page["EncodingType"]?.text.trimmed == "url", prefix(of: folder))
        for entry in page.all("Contents") {
            // In this encoding a plus sign is a space.
            let key = (entry["Key"]?.text).map {
                isEncoded ? $0.parts(between: "+").joined(separator: " ").percentDecoded : $0
            }
            guard let rest = key?.after(prefix: prefix), let size = entry["Size"]?.text.wholeNumber else {
                throw StoreError(.other, "the server's listing has an entry that is malformed, or was not asked for")
            }
            // What is no path is no object: a console's marker for a folder, or a key with "..".
            guard let path = ObjectPath(names: rest.parts(between: "/")) else { continue }
            try listing.add(folder + path, size: size, stamp: (entry["ETag"] ?? entry["LastModified"])?.text ?? "")
        }
    }

    private var bucketPath: String { location.bucketPath == .root ? "/" : location.bucketPath.percentEncoded }

    private func prefix(of folder: ObjectPath) -> String { (location.prefix + folder).names.map { $0 + "/" }.joined() }

    private func path(of key: String) throws -> String {
        (location.bucketPath + location.prefix + (try ObjectPath(key: key))).percentEncoded
    }

    private func send(_ request: HTTPRequest) throws -> HTTPReply {
        try client.send(signer.signed(request, host: location.address.authority, at: now()))
    }

    private func failure(_ reply: HTTPReply) -> StoreError {
        S3Complaint(reply).failure(at: location, sessionToken: signer.sessionToken)
    }
}
