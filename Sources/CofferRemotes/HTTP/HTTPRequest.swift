import CofferStore

struct HTTPRequest {
    let method: String
    /// Percent-encoded, from its first slash.
    let path: String
    var query: [String: String] = [:]
    /// By lower-case name.
    var headers: [String: String] = [:]
    var body: Payload?
    /// The part of an object that is wanted. The reply holds no other, even if the server sends it all.
    var range: Range<Int>?

    /// Takes the body of a successful reply as it comes, instead of the reply.
    var sink: ((UnsafeRawBufferPointer) throws -> Void)?

    /// Is called if any of the request has gone out, however the exchange ended.
    var didSend: () -> Void = {}

    var target: String { path + (query.isEmpty ? "" : "?" + queryText) }

    /// Sorted and encoded as S3 signs it.
    var queryText: String {
        query.sorted { $0.key < $1.key }.map { "\($0.key)=\($0.value.percentEncoded)" }.joined(separator: "&")
    }

    static func get(_ path: String, range: Range<Int>) throws -> HTTPRequest {
        guard range.lowerBound >= 0 else { throw StoreError(.other, "a range cannot start before its object") }
        // HTTP has no empty range, and servers overflow on an end near the largest integer.
        let last = range.upperBound > 1 << 53 ? "" : "\(max(range.lowerBound, range.upperBound - 1))"
        return HTTPRequest(
            method: "GET", path: path, headers: ["range": "bytes=\(range.lowerBound)-\(last)"], range: range)
    }
}
