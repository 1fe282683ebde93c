import CofferHTTP
import CofferRelayMessages

/// A refusal as HTTP gives it.
struct Rejection: Error {
    private static let statuses: [RelayRefusal.Code: Int] = [
        .signature: 401, .clock: 401, .replayed: 401, .noAccount: 401, .moved: 403, .invite: 403, .forbidden: 403,
        .wrongVerifier: 403, .noRoute: 404, .notFound: 404, .conflict: 409, .locked: 410, .quota: 507,
    ]

    private let status: Int
    private var refusal: RelayRefusal
    private var headers: [String: String] = [:]

    init(_ status: Int, _ code: RelayRefusal.Code, _ message: String, headers: [String: String] = [:]) {
        (self.status, refusal, self.headers) = (status, RelayRefusal(code, message), headers)
    }

    /// Nil if the error is the relay's own.
    init?(_ error: any Error) {
        switch error {
        case let rejection as Rejection: self = rejection
        case let refusal as RelayRefusal:
            self.init(Self.statuses[refusal.code] ?? 400, refusal.code, refusal.message)
            self.refusal = refusal
        case let excess as Reception.Excess:
            self.init(413, .tooLarge, "this request can have \(excess.limit) bytes at most")
        default: return nil
        }
    }

    static func tooMany(_ message: String, retryAfter seconds: Int) -> Rejection {
        Rejection(429, .tooMany, message, headers: ["Retry-After": "\(seconds)"])
    }

    var response: Response {
        var response = (try? Response(refusal)) ?? Response(status: status)  // Texts and numbers always encode.
        response.status = status
        response.headers.merge(headers) { $1 }
        if status == 401 { response.headers["WWW-Authenticate"] = "Coffer" }
        return response
    }
}

extension RelayRefusal {
    static let noRoute = RelayRefusal(.noRoute, "there is no route that is spelt so")
    static let unsigned = RelayRefusal(.signature, "the request's signature is missing or wrong")
}
