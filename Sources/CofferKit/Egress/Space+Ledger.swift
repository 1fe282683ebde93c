import CofferStore
import FoundationEssentials

/// One request that the assistant sent.
public struct LedgerEntry: Sendable, Identifiable {
    /// The bytes that crossed.
    public struct Text: Sendable {
        /// The body as it was sent, each try alike. Of a search, it is the path and query.
        public let request: [UInt8]
        /// The body of the last reply, unless that was dropped.
        public let reply: [UInt8]?
        /// The entry's `hash` is the SHA-256 of this and then the request.
        public let salt: [UInt8]
    }

    /// 32 hex digits.
    public let id: String
    /// When it was about to be sent.
    public let time: Date
    /// `name`, `ask`, `extract`, `translate`, `read`, `research` or `embed`.
    public let action: String
    /// Where it went.
    public let host: String
    /// Empty for a search.
    public let model: String
    /// Those of its items that the space still has.
    public let items: [Item]
    /// The request's size in bytes.
    public let size: Int
    /// How often it was sent, once that is known.
    public let tries: Int?
    /// What it counts for in the budgets.
    public let tokens: Int
    /// `answered`, `failed`, `stopped` or `dropped`; or `sent`, while it is under way or after a crash.
    public let outcome: String
    /// What the leak check found, or why it could not run.
    public let warnings: [String]
    /// All that its items had then, or have now.
    public let marks: [Mark]
    /// In hex. The audit log has the same.
    public let hash: String
    /// Whether a purge of one of its items has taken its text.
    public let isCleared: Bool
    /// Whether its text needs the passphrase again, or a folder's password.
    public let isWithheld: Bool
}

extension Space {
    /// What has been sent from any device of the space, the latest first.
    public func ledger(limit: Int? = nil) throws -> [LedgerEntry] {
        try withState { state in try state.index.crossings().suffix(max(0, limit ?? .max)).reversed().map(state.listing)
        }
    }

    /// One entry with its text, which is nil if it is cleared. The text needs whatever opening its items would.
    ///
    /// - Parameter id: Its id, or the end of that.
    public func ledgerEntry(_ id: String) throws -> (entry: LedgerEntry, text: LedgerEntry.Text?) {
        let typed = id.trimmed.lowercased()
        let (crossing, entry, key) = try withState { state in
            let whole = [UInt8](hex: typed.utf8).flatMap(Identifier<Subject>.init(bytes:))
            let fitting =
                try whole.map { [Crossing(try state.index.entry(Subject(kind: .crossing, id: $0)))].compactMap { $0 } }
                ?? state.index.crossings().filter { $0.id.description.hasSuffix(typed) }
            guard let crossing = fitting.first, !typed.isEmpty else {
                throw CofferError(.notFound, "the ledger has no such entry. `coffer ai ledger` gives the ids.")
            }
            guard fitting.count == 1 else { throw CofferError(.ambiguous, "several entries of the ledger end so.") }
            let (entry, key) = (try state.listing(crossing), try crossing.key(in: state.index))
            if key != nil {
                for record in try crossing.head.items.compactMap(state.index.record) {
                    _ = try state.open(record, by: .viewing)
                }
                try state.rules.require(
                    state.rules.policy.standing(crossing.head.marks).filter(\.withholds), to: "read that entry")
            }
            return (crossing, entry, key)
        }
        return try withPublicErrors {
            let text = try key.map { key in
                LedgerEntry.Text(
                    request: try storage.texts(in: .sent, of: crossing, key: key).first ?? [],
                    reply: try storage.texts(in: .ended, of: crossing, key: key).first, salt: Crossing.salt(under: key))
            }
            return (entry, text)
        }
    }
}

extension State {
    fileprivate func listing(_ crossing: Crossing) throws -> LedgerEntry {
        let (head, items) = (crossing.head, try listing(of: crossing.head.items))
        let marks = try rules.policy.standing(head.marks).union(items.flatMap(\.marks))
        return LedgerEntry(
            id: crossing.id.description, time: Date(milliseconds: crossing.time), action: head.action, host: head.host,
            model: head.model, items: items, size: head.size, tries: crossing.end?.tries, tokens: crossing.tokens,
            outcome: crossing.end?.outcome ?? "sent", warnings: head.warnings,
            marks: marks.sorted(), hash: head.hash.hex,
            isCleared: try crossing.key(in: index) == nil, isWithheld: try rules.withholds(marks))
    }
}
