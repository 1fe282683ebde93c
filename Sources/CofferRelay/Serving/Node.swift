import CofferHTTP
import CofferRelayMessages
import CofferStore

/// One running relay. Every request passes `receive`, whose checks come in the order of their cost.
final class Node: Site {
    let records: Records
    let settings: Settings
    let metrics = Metrics()
    let transfers = Transfers()
    private let front: Front
    private let accountRate: RateLimit<String>
    private let addressRate: RateLimit<IPAddress>
    private let guessRate: RateLimit<IPAddress>

    init(records: Records, settings: Settings, front: Front) {
        (self.records, self.settings, self.front) = (records, settings, front)
        accountRate = RateLimit(perMinute: settings.accountRate)
        (addressRate, guessRate) = (
            RateLimit(perMinute: settings.addressRate), RateLimit(perMinute: settings.guessRate)
        )
    }

    func receive(_ request: Request) throws -> Reception {
        try Self.checkFraming(request)
        let origin = try front.origin(of: request)
        try addressRate.admit(origin.address.subscriber)
        guard let (route, values) = Route.match(request) else { throw RelayRefusal.noRoute }
        if route.access != .probe { try front.check(origin) }
        try Self.checkBody(of: request, against: route.body)
        var call = Call(node: self, request: request, route: route, values: values, origin: origin)
        if [.guess, .newcomer].contains(route.access) { try guessRate.admit(origin.address.subscriber) }
        if [.newcomer, .owner, .pairing].contains(route.access) { try authenticate(&call) }
        let reception = try route.receive(call)
        return Reception(limit: reception.limit, append: reception.append) {
            self.sending(try reception.finish(), for: route)
        }
    }

    func refusal(of request: Request, for error: any Error) -> Response {
        let route = Route.match(request)?.route
        guard let rejection = Rejection(error) else {
            Log.note("\(route?.name ?? "a request") failed: \(error)")
            return sending(Rejection(503, .unavailable, "the relay cannot reach its storage").response, for: route)
        }
        return sending(rejection.response, for: route)
    }

    /// Forgets the addresses and accounts that have been quiet.
    func forgetRates() {
        accountRate.prune()
        addressRate.prune()
        guessRate.prune()
    }

    private func authenticate(_ call: inout Call) throws {
        let request = call.request
        guard let signed = request.header("Authorization").flatMap(SignedRequest.init),
            signed.isAuthentic(method: request.method, host: call.origin.host, target: request.target)
        else { throw RelayRefusal.unsigned }
        guard abs(signed.time - now()) <= SignedRequest.tolerance else {
            throw RelayRefusal(.clock, "this device's clock is more than 5 minutes from the relay's")
        }
        (call.signed, call.account) = (signed, try records.caller(signed.key.hex))
        // Outside pairing a guest is a stranger. Anyone can admit any key, which must not keep it from an account.
        let isForPairing = call.route.access == .pairing && call.values["key"]?.hasPrefix(Records.pairingFolder) == true
        if call.account?.isGuest == true, !isForPairing { call.account = nil }
        if let caller = call.account {
            try accountRate.admit(caller.account)
        } else if call.route.access != .newcomer {
            throw RelayRefusal.noAccount
        }
        try records.accept(once: signed)
    }

    private func sending(_ response: Response, for route: Route?) -> Response {
        var response = response
        response.headers["Strict-Transport-Security"] = "max-age=31536000"
        metrics.count(response, to: route)
        return response
    }

    /// Refuses what a proxy might read otherwise, and hangs up, since the next request's start is then in doubt.
    private static func checkFraming(_ request: Request) throws {
        let closing = ["Connection": "close"]
        let single = ["Host", "Authorization", "Content-Length", "Content-Type", "Range"]
        guard single.allSatisfy({ request.headers($0).count <= 1 }) else {
            throw Rejection(400, .invalid, "a header is repeated", headers: closing)
        }
        guard request.header("Transfer-Encoding") == nil else {
            throw Rejection(411, .invalid, "a body needs Content-Length, and cannot be chunked", headers: closing)
        }
        if let length = request.header("Content-Length"), Spelling.number.value(of: length) == nil {
            throw Rejection(400, .invalid, "Content-Length is malformed", headers: closing)
        }
    }

    private static func checkBody(of request: Request, against body: Route.Body) throws {
        guard request.length ?? 0 <= body.limit else { throw Reception.Excess(limit: body.limit) }
        guard let type = body.type else { return }
        guard let length = request.length else { throw Rejection(411, .invalid, "this route needs Content-Length") }
        guard length == 0 || request.header("Content-Type") == type else {
            throw Rejection(415, .invalid, "this route takes only \(type)")
        }
    }
}
