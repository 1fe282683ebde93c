import CofferCrypto
import CofferHTTP
import CofferRelayMessages

extension Route {
    static let mail = [
        Route("PUT /v1/inbox", .owner, body: .json(limit: 64 << 10)) { call in
            guard let domain = call.node.settings.mailDomain else {
                throw RelayRefusal(.forbidden, "this relay takes no mail")
            }
            return call.decoding(InboxTerms.self) { terms in
                guard AgeRecipient(terms.recipient) != nil, terms.senders.count <= InboxTerms.mostSenders,
                    terms.senders == terms.senders.sorted(),
                    ([terms.seed] + terms.senders).allSatisfy({ Spelling.hex(bytes: 16).value(of: $0) != nil })
                else { throw RelayRefusal(.invalid, "the inbox's seed, recipient or senders are malformed") }
                let name = try call.records.openInbox(terms, for: call.caller())
                return try Response(InboxState(address: "\(name)@\(domain)", terms: terms.digest()))
            }
        },
        Route("DELETE /v1/inbox", .owner) { call in
            try call.records.closeInbox(for: call.caller())
            return .done
        },
        Route("GET /v1/letters", .owner) { try Response($0.records.letters(of: $0.caller())) },
        Route("GET /v1/letters/{id}", .owner) { call in
            try call.download { try call.records.letter(call.text("id"), of: call.caller()) }
        },
        Route("DELETE /v1/letters/{id}", .owner) { call in
            try call.records.change(by: call.caller()) { try Records.deleteLetter(call.text("id"), in: $0) }
            return .done
        },
    ]
}
