import CofferRelayMessages

/// All that a relay keeps. The extensions beside this file hold its rules.
struct Records: Sendable {
    let database: Database
    let files: any FileStore
    let feed = Feed()

    var garbage: Garbage { Garbage(database: database, files: files) }

    func space(of caller: Caller) throws -> Allotment {
        try database.withSession { try Allotment(of: caller.account, in: $0) }
    }

    /// One transaction under an account's lock, which orders all changes to the account on all nodes. Nil if there
    /// is no such account.
    func change<Result>(account: String, _ body: (Ledger) throws -> Result) throws -> Result? {
        let outcome = try database.transaction { session -> (Ledger.Effects, Result)? in
            guard let ledger = try Ledger(locking: account, in: session) else { return nil }
            let result = try body(ledger)
            return (try ledger.close(), result)
        }
        guard let (effects, result) = outcome else { return nil }
        effects.adopted?.isAdopted = true
        if effects.isNews { feed.wake(account) }
        garbage.collect(effects.discarded)
        return result
    }

    /// The key is looked up again under the lock, so that a request cannot outlast the rotation that shuts it out.
    func change<Result>(by caller: Caller, _ body: (Ledger) throws -> Result) throws -> Result {
        let result = try change(account: caller.account) { ledger in
            guard try Caller(caller.key, in: ledger.session) == caller else { throw RelayRefusal.noAccount }
            return try body(ledger)
        }
        guard let result else { throw RelayRefusal.noAccount }
        return result
    }
}

/// A key, and the account that it reaches.
struct Caller: Equatable {
    let key: String
    let account: String
    let isGuest: Bool

    /// Nil if the key is unknown. Throws if it has been retired.
    init?(_ key: String, in session: any Session) throws {
        let query: SQL =
            "SELECT account, expires FROM keys WHERE key = \(key) AND (expires IS NULL OR expires > \(now()))"
        guard let row = try session.row(query) else { return nil }
        guard let account = row.optionalText(0) else {
            throw RelayRefusal(.moved, "the account has moved to a new key")
        }
        (self.key, self.account, isGuest) = (key, account, row.optionalNumber(1) != nil)
    }
}

extension RelayRefusal {
    static let noAccount = RelayRefusal(.noAccount, "this key has no account on this relay")
    static let full = RelayRefusal(.quota, "the account's quota is used up")
}
