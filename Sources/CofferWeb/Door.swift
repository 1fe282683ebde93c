import CofferHTTP
import CofferKit
import CofferStore

/// Checks the token, and sends a request on its way.
final class Door: Sendable {
    let token = Token()
    let ticket = Shared<(token: Token, deadline: Int)?>(nil)
    private let desk: Desk

    init(desk: Desk) { self.desk = desk }

    func receive(_ request: Request) throws -> Reception {
        let path = request.components
        if request.method == "GET", path.isEmpty, let given = request.argument("ticket") {
            let now = desk.vault.surroundings.uptime()
            // Another account can read the ticket among the browser's arguments, and be quicker than the browser.
            guard request.isFromOwnUser, ticket.take(if: { $0.token.matches(given) && $0.deadline > now }) else {
                throw Failure.noToken
            }
            return .answer { Response(status: 303, headers: ["Location": "/?token=\(self.token.text)"]) }
        }
        // Modules cannot send a header, so their token is in their path.
        let isFile = path.first == "app"
        let inAddress = !request.isReading ? nil : isFile ? path.dropFirst().first : request.argument("token")
        let bearer = request.header("Authorization").flatMap {
            $0.lowercased().hasPrefix("bearer ") ? String($0.dropFirst(7)) : nil
        }
        guard token.matches(inAddress) || token.matches(bearer) else { throw Failure.noToken }
        if path.first == "api" { return try Route.receive(request, at: desk, token: token) }
        guard request.isReading, isFile || path.isEmpty,
            let file = Response(
                appFile: isFile ? path.dropFirst(2).joined(separator: "/") : "index.html", base: "/app/\(token.text)")
        else { throw Failure.noRoute }
        return .answer { file }
    }
}
