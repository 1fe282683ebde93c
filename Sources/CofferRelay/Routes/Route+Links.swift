import CofferHTTP
import CofferRelayMessages
import CofferStore

extension Route {
    static let links = [
        Route("GET /v1/links", .owner) { try Response($0.records.links(of: $0.caller())) },
        Route(
            "PUT /v1/links/{id}", query: ["check": .hex(bytes: 32), "opens": .number, "seconds": .number], .owner,
            body: .bytes(limit: LinkState.largestSize)
        ) { call in
            let terms = try LinkTerms(
                id: call.text("id"), digest: call.text("check"),
                opens: call.number("opens").map { try counted("opens", $0, upTo: LinkState.mostOpens) },
                seconds: counted("seconds", call.number("seconds") ?? 0, upTo: LinkState.longestLife))
            return try call.uploading(within: call.records.checkLink(terms, size: call.length, for: call.caller())) {
                try Response(call.records.put($0, as: terms, for: call.caller()))
            }
        },
        Route("POST /v1/links/{id}/renewal", .owner, body: .smallJSON) { call in
            call.decoding(LinkRenewal.self) { renewal in
                let seconds = try counted("seconds", renewal.seconds, upTo: LinkState.longestLife)
                return try Response(call.records.renewLink(call.text("id"), seconds: seconds, for: call.caller()))
            }
        },
        Route("DELETE /v1/links/{id}", .owner) { call in
            try call.records.revokeLink(call.text("id"), for: call.caller())
            return .done
        },
        Route("POST /v1/links/{id}/opening", .guess, body: .smallJSON) { call in
            call.decoding(LinkOpening.self) { try open(call, with: $0) }
        },
    ]

    private static func open(_ call: Call, with opening: LinkOpening) throws -> Response {
        guard let verifier = [UInt8](hex: opening.verifier.utf8), verifier.count == 32 else {
            throw RelayRefusal(.invalid, "a verifier has 64 lower-case hex digits")
        }
        let (reading, size, room) = try call.records.openLink(
            call.text("id"), verifier: verifier, among: call.node.transfers)
        guard let response = try call.records.files.response(with: 0..<size, of: reading.file) else {
            throw RelayRefusal(.notFound, "the link has been revoked")
        }
        return response.retaining(reading).retaining(room)
    }

    private static func counted(_ name: String, _ number: Int, upTo most: Int) throws -> Int {
        guard (1...most).contains(number) else { throw RelayRefusal(.invalid, "\"\(name)\" must be from 1 to \(most)") }
        return number
    }
}
