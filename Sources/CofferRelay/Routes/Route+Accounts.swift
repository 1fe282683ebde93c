import CofferHTTP
import CofferRelayMessages
import CofferStore

extension Route {
    static let accounts = [
        Route("POST /v1/account", .newcomer, body: .smallJSON) { call in
            call.decoding(Registration.self) {
                try call.records.register(call.signer().hex, with: Invite(text: $0.invite))
                return .done
            }
        },
        Route("GET /v1/account", .owner, answer: state),
        Route("POST /v1/account/key", .owner, body: .smallJSON) { call in
            call.decoding(KeyMove.self) { move in
                guard let key = move.provenKey(from: try call.signer(), host: call.origin.host) else {
                    throw RelayRefusal(.invalid, "the new key has not agreed to the move")
                }
                try call.records.move(call.caller(), to: key.hex)
                return .done
            }
        },
        Route("PUT /v1/account/deletion", .owner) { call in
            try call.records.askForDeletion(by: call.caller())
            return try state(call)
        },
        Route("DELETE /v1/account/deletion", .owner) { call in
            try call.records.cancelDeletion(by: call.caller())
            return .done
        },
        Route("PUT /v1/guests/{guest}", .owner) { call in
            try call.records.admit(guest: call.text("guest"), for: call.caller())
            return .done
        },
        Route("GET /v1/changes", query: ["after": .number], .owner) { call in
            try Response(call.records.cursor(for: call.caller(), after: call.number("after")))
        },
    ]

    private static func state(_ call: Call) throws -> Response {
        try Response(call.records.state(for: call.caller(), mailDomain: call.node.settings.mailDomain))
    }
}
