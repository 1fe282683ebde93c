/// What the assistant is about to send, for the user to decide on.
public struct ConsentRequest: Sendable {
    /// The user's answer. To send nothing and remember nothing, throw.
    public struct Answer: Hashable, Sendable {
        private let name: String

        /// Send it.
        public static let once = Answer(name: "once")
        /// Send it, and do not ask again about these items and this host, unless there is a warning.
        public static let always = Answer(name: "always")
        /// Do not send it, and refuse these items from now on.
        public static let never = Answer(name: "never")
    }

    /// Where it would go.
    public let host: String
    /// Whether that is this computer.
    public let isLocal: Bool
    /// What of the items would go, as a phrase such as "the start of the text".
    public let what: String
    /// The items. A search has none.
    public let items: [Item]
    /// About how many bytes of them.
    public let size: Int
    /// What the leak check found, or why it could not run.
    public let warnings: [String]
}

extension Space {
    /// Forgets "do not ask again" and a refusal, so that the next action on these items asks. Taking a refusal back
    /// needs the passphrase again.
    @discardableResult
    public func forgetConsent(of ids: [Item.ID]) throws -> [Item] {
        try change { transaction in
            try ids.map { id in
                let record = try transaction.record(id)
                if record.entry.flag(.aiRefused) {
                    try transaction.rules.require([.protected], to: "take back a refusal")
                }
                let hosts = record.entry.members(of: Field.aiConsents).keys.map { Field.aiConsents[$0] }
                try transaction.unset(hosts + [.aiRefused], on: .item(id))
                return try transaction.listing(id)
            }
        }
    }

    /// Returns if the request may go. The user is asked unless each item has "do not ask again" and nothing is amiss.
    func obtainConsent(to request: ConsentRequest, by ask: (ConsentRequest) throws -> ConsentRequest.Answer) throws {
        let agreed = Field.aiConsents[request.host]
        let isKnown = try withState { state in
            try request.items.allSatisfy { try state.index.entry(.item($0.id)).flag(agreed) }
        }
        guard !isKnown || !request.warnings.isEmpty else { return }
        let answer = try ask(request)
        guard answer != .once else { return }
        // Automatic, since a user's fact would bring an item back from the trash.
        let value = Assignment(answer == .always ? agreed : .aiRefused, true).automatic
        try change { transaction in for item in request.items { try transaction.set([value], on: .item(item.id)) } }
        guard answer == .always else {
            let remembered = request.items.isEmpty ? "" : " The refusal is remembered, until `coffer ai forget`."
            throw CofferError(.refused, "nothing was sent there.\(remembered)")
        }
    }
}

extension Field {
    /// Whether a field is about what was sent of one item, and so does not go into a copy of it.
    static func isOfCrossings(_ field: String) -> Bool {
        field == embeddings.name || [aiConsents, crossingShares].contains { $0.member(in: field) != nil }
    }
}
