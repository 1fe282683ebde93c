import CofferStore

struct HTTPReply {
    /// The host that sent it, for messages.
    let server: String
    let status: Int
    /// By lower-case name.
    let headers: [String: String]
    let body: [UInt8]

    var isSuccess: Bool { (200..<300).contains(status) }

    /// The bytes that answer `HTTPRequest.get`, or nil if this reply is no such answer.
    func part(_ range: Range<Int>) throws -> [UInt8]? {
        if status == 416 { return [] }
        if status == 200 { return body }
        guard status == 206 else { return nil }
        guard let (span, total) = headers["content-range"]?.after(prefix: "bytes ")?.cut(at: "/"),
            span.cut(at: "-")?.before.wholeNumber == range.lowerBound
        else { throw StoreError(.other, "\(server) sent another part of an object than was asked for") }
        // A short part must not pass for the object's end.
        if let size = total.wholeNumber, body.count < min(range.upperBound, size) - range.lowerBound {
            throw StoreError(.interrupted, "\(server) sent less of an object than was asked for")
        }
        return body
    }

    /// What the status means when the protocol says no more. `detail` must already be fit for a message.
    func failure(detail: String? = nil) -> StoreError {
        let answer = "(HTTP \(status)\(detail.map { ", \($0)" } ?? ""))"
        switch status {
        case 300..<400:
            let target = headers["location"].map { " to \(($0.cut(at: "?")?.before ?? $0).excerpt)" } ?? ""
            return StoreError(.unreachable, "\(server) redirects\(target), and no redirect is followed \(answer)")
        case 401: return StoreError(.denied, "\(server) refused the credentials as wrong or expired \(answer)")
        case 403: return StoreError(.denied, "\(server) denies these credentials access \(answer)")
        case 404: return StoreError(.unreachable, "\(server) has nothing at this address \(answer)")
        case 413: return StoreError(.full, "the object is over the quota or upload limit of \(server) \(answer)")
        case 507: return StoreError(.full, "\(server) is full, or the quota is used up \(answer)")
        case 408, 423, 429, 500, 502, 503, 504:
            return StoreError(.interrupted, "\(server) is busy or failing \(answer)")
        default: return StoreError(.other, "\(server) gave an unexpected answer \(answer)")
        }
    }
}
