import CofferHTTP
import CofferJSON
import CofferKit

/// One row of docs/api.md. A route parses, calls CofferKit and encodes: it has no rules.
struct Route: Sendable {
    let method: String
    /// Below `/api`. `ID` and `N` stand for any word.
    let path: String
    /// Whether it shows that the user is there. The page asks for the others by itself.
    private(set) var isActivity: Bool
    private let receive: @Sendable (Call) throws -> Reception

    /// A request that holds a note or a file.
    static let large = 64 << 20

    static let all =
        vault + finding + content + changing + leaving + documents + notes + codes + cards + syncing + relaying
        + assisting
        + protecting

    init(_ method: String, _ path: String, receive: @escaping @Sendable (Call) throws -> Reception) {
        (self.method, self.path, isActivity, self.receive) = (method, path, method != "GET", receive)
    }

    static func file(_ path: String, _ run: @escaping @Sendable (Call) throws -> Response) -> Route {
        Route("GET", path) { call in .answer { try run(call) } }
    }

    static func get(_ path: String, _ run: @escaping @Sendable (Call) throws -> JSON) -> Route {
        file(path) { Response(try run($0)) }
    }

    static func post(_ path: String, limit: Int = 1 << 20, _ run: @escaping @Sendable (Call) throws -> JSON) -> Route {
        Route("POST", path) { call in
            .gathering(upTo: limit) { body in
                var call = call
                call.given = try Parameters(json: body)
                return Response(try run(call))
            }
        }
    }

    /// For a route with no result.
    static func act(_ path: String, limit: Int = 1 << 20, _ run: @escaping @Sendable (Call) throws -> Void) -> Route {
        post(path, limit: limit) { call in
            try run(call)
            return [:]
        }
    }

    var passive: Route {
        var route = self
        route.isActivity = false
        return route
    }

    static func receive(_ request: Request, at desk: Desk, token: Token) throws -> Reception {
        let (method, words) = (request.isReading ? "GET" : request.method, request.components.dropFirst())
        let fitting = all.filter { $0.method == method }.compactMap { route -> (route: Route, words: [String])? in
            let pattern = route.path.split(separator: "/")
            guard pattern.count == words.count, zip(pattern, words).allSatisfy({ $0 == $1 || $0 == "ID" || $0 == "N" })
            else { return nil }
            return (route, zip(pattern, words).filter { $0.0 == "ID" || $0.0 == "N" }.map(\.1))
        }
        guard let (route, words) = fitting.min(by: { $0.words.count < $1.words.count }) else { throw Failure.noRoute }
        let call = Call(
            request: request, words: words, desk: desk, current: desk.open, token: token,
            given: Parameters(queryOf: request))
        if route.isActivity { call.current?.noteActivity() }
        return try route.receive(call)
    }
}
