import CofferStore

/// The `Error` document in a reply from S3.
struct S3Complaint {
    private let reply: HTTPReply
    private let document: XMLElement?

    init(_ reply: HTTPReply) { (self.reply, document) = (reply, XMLElement.parse(reply.body)) }

    var code: String? { document?["Code"]?.text.trimmed }

    /// Some servers repeat the request in their message, so one that holds the session token is left out.
    func failure(at location: S3Location, sessionToken: String?) -> StoreError {
        let server = reply.server
        if let region = reply.headers["x-amz-bucket-region"] ?? document?["Region"]?.text, region != location.region,
            (300...400).contains(reply.status), region.isWord(allowing: "-_")
        {
            return StoreError(.unreachable, "the bucket is in another region; set region=\(region.excerpt)")
        }
        switch code {
        case "NoSuchBucket": return StoreError(.unreachable, "\(server) has no bucket \(location.bucket)")
        case "InvalidAccessKeyId":
            return StoreError(.denied, "\(server) does not know the access key id: it is wrong, or has expired")
        case "SignatureDoesNotMatch": return StoreError(.denied, "\(server) says that the secret access key is wrong")
        case "ExpiredToken", "TokenRefreshRequired":
            return StoreError(.denied, "\(server) says that the credentials have expired")
        case "InvalidToken": return StoreError(.denied, "\(server) says that the session token is wrong or expired")
        case "RequestTimeTooSkewed":
            let time = reply.headers["date"].map { ", where it is \($0.excerpt)" } ?? ""
            return StoreError(.denied, "this computer's clock is too far from that of \(server)\(time)")
        case "QuotaExceeded", "XMinioAdminBucketQuotaExceeded", "XMinioStorageFull":
            return StoreError(.full, "\(server) is full, or the bucket's quota is used up")
        case "RequestTimeout", "IncompleteBody", "XAmzContentSHA256Mismatch", "BadDigest":
            return StoreError(.interrupted, "an object did not reach \(server) whole")
        case "OperationAborted": return StoreError(.interrupted, "\(server) is busy with the same bucket or object")
        default:
            let words = [code, document?["Message"]?.text].compactMap { $0 }.joined(separator: ": ")
            let isSecret = sessionToken.map { words.contains($0.prefix(16)) } ?? false
            return reply.failure(detail: words.isEmpty || isSecret ? nil : words.excerpt)
        }
    }
}
