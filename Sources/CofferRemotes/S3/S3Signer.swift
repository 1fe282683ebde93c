import CofferCrypto
import CofferStore
import FoundationEssentials

/// AWS Signature Version 4. It covers the body's hash, so the server refuses an object that was damaged on the way.
struct S3Signer {
    private let keyID: String
    private let secret: SecretBytes
    private let region: String
    let sessionToken: String?

    /// A user and password stand in for the keys, as in a file of `id:secret`.
    init(_ credentials: Credentials, region: String) throws {
        guard let keyID = credentials[.accessKeyID] ?? credentials[.user],
            let secret = credentials[.secretAccessKey] ?? credentials[.password]
        else { throw StoreError(.other, "S3 needs credentials with access_key_id and secret_access_key") }
        sessionToken = credentials[.sessionToken]
        guard (keyID + (sessionToken ?? "")).utf8.allSatisfy({ $0 > 32 && $0 < 127 }) else {
            throw StoreError(.other, "the access key id or session token holds a space or a character that none has")
        }
        (self.keyID, self.secret, self.region) = (keyID, SecretBytes(copying: Array("AWS4\(secret)".utf8)), region)
    }

    func signed(_ request: HTTPRequest, host: String, at date: Date) throws -> HTTPRequest {
        let time = date.formatted(Date.ISO8601FormatStyle(dateSeparator: .omitted, timeSeparator: .omitted))
        let scope = [String(time.prefix(8)), region, "s3", "aws4_request"]
        let bodyHash = try (request.body ?? .bytes([])).sha256().hex
        var request = request
        request.headers["host"] = host
        request.headers["x-amz-date"] = time
        request.headers["x-amz-content-sha256"] = bodyHash
        request.headers["x-amz-security-token"] = sessionToken

        let headers = request.headers.sorted { $0.key < $1.key }
        let names = headers.map(\.key).joined(separator: ";")
        let canonical = [
            request.method, request.path, request.queryText, headers.map { "\($0.key):\($0.value)\n" }.joined(), names,
            bodyHash,
        ].joined(separator: "\n")
        let scopeText = scope.joined(separator: "/")
        let statement = "AWS4-HMAC-SHA256\n\(time)\n\(scopeText)\n\(SHA256.hash(Array(canonical.utf8)).hex)"
        let signature = (scope + [statement]).reduce(secret) { HMAC.key(for: Array($1.utf8), under: $0).bytes }
        request.headers["authorization"] =
            "AWS4-HMAC-SHA256 Credential=\(keyID)/\(scopeText),SignedHeaders=\(names),"
            + "Signature=\(signature.withBytes { Array($0).hex })"
        return request
    }
}
