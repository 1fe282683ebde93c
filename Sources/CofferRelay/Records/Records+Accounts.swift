import CofferCrypto
import CofferRelayMessages
import CofferStore

extension Records {
    private static let deletionDelay = 7 * 86_400
    private static let (guestLife, mostGuests) = (15 * 60, 8)
    private static let keyInUse = RelayRefusal(.conflict, "that key is in use on this relay, or has been")

    func caller(_ key: String) throws -> Caller? { try database.withSession { try Caller(key, in: $0) } }

    /// Throws if any node has accepted the request before.
    func accept(once request: SignedRequest) throws {
        // Twice the tolerance, in case the node that sweeps has a clock that is ahead of another's.
        let (digest, expires) = (
            SHA256.hash(request.key + request.nonce).hex, request.time + 2 * SignedRequest.tolerance
        )
        let isNew = try database.withSession {
            try $0.finds("INSERT INTO nonces VALUES (\(digest), \(expires)) ON CONFLICT DO NOTHING RETURNING 1")
        }
        guard isNew else { throw RelayRefusal(.replayed, "this request has been sent before") }
    }

    func register(_ key: String, with invite: Invite) throws {
        try database.transaction { session in
            let account = Random.bytes(16).hex
            guard try Self.claim(key, for: account, in: session) else {
                guard try Caller(key, in: session)?.isGuest == false else { throw Self.keyInUse }
                return
            }
            guard let quota = try invite.redeem(in: session) else {
                throw RelayRefusal(.invite, "the invite is unknown, has expired or has been used")
            }
            try session.run("INSERT INTO accounts (id, created, quota) VALUES (\(account), \(now()), \(quota))")
        }
    }

    /// - Parameter mailDomain: Nil if this relay takes no mail.
    func state(for caller: Caller, mailDomain: String?) throws -> AccountState {
        let query: SQL = """
            SELECT quota, used, deletion, discarded, name, terms,
                (SELECT COUNT(*) FROM letters WHERE account = \(caller.account) AND expires IS NULL),
                (SELECT COUNT(expires) FROM letters WHERE account = \(caller.account))
            FROM accounts LEFT JOIN inboxes ON account = id WHERE id = \(caller.account)
            """
        guard let row = try database.withSession({ try $0.row(query) }) else { throw RelayRefusal.noAccount }
        var state = AccountState()
        (state.quota, state.used, state.deletion) = (try row.number(0), try row.number(1), row.optionalNumber(2))
        (state.discarded, state.waiting, state.held) = (try row.number(3), try row.number(6), try row.number(7))
        state.takesMail = mailDomain != nil
        if let mailDomain, let name = row.optionalText(4) {
            let terms = try InboxTerms(json: Array(row.text(5).utf8))
            state.inbox = InboxState(address: "\(name)@\(mailDomain)", terms: try terms.digest())
        }
        return state
    }

    func move(_ caller: Caller, to key: String) throws {
        try change(by: caller) { ledger in
            guard try ledger.hasLeft(.move) else {
                throw RelayRefusal(
                    .forbidden, "an account's key can change \(Allowance.move.perDay) times a day at most")
            }
            guard try Self.claim(key, for: ledger.account, in: ledger.session) else { throw Self.keyInUse }
            try ledger.spend(.move)
            try ledger.session.run("UPDATE keys SET account = NULL WHERE key = \(caller.key)")
            try ledger.session.run("DELETE FROM keys WHERE account = \(ledger.account) AND expires IS NOT NULL")
        }
    }

    /// Admitting a guest again starts its time anew.
    func admit(guest key: String, for caller: Caller) throws {
        try change(by: caller) { ledger in
            let (session, account) = (ledger.session, ledger.account)
            try session.run("DELETE FROM keys WHERE key = \(key) AND account = \(account) AND expires IS NOT NULL")
            guard try Self.claim(key, for: account, until: now() + Self.guestLife, in: session) else {
                throw Self.keyInUse
            }
            let guests = try session.total(
                "SELECT COUNT(*) FROM keys WHERE account = \(account) AND expires > \(now())")
            guard guests <= Self.mostGuests else {
                throw RelayRefusal(.forbidden, "too many devices are being paired; wait 15 minutes")
            }
        }
    }

    func askForDeletion(by caller: Caller) throws {
        try change(by: caller) { ledger in
            guard ledger.deletion == nil else { return }
            try Self.revokeAllLinks(in: ledger)
            try Self.setDeletion(now() + Self.deletionDelay, in: ledger)
        }
    }

    func cancelDeletion(by caller: Caller) throws {
        try change(by: caller) { if $0.deletion != nil { try Self.setDeletion(nil, in: $0) } }
    }

    /// Its files are left for the sweep. Its retired keys stay retired, and no longer say whose they were.
    static func deleteIfDue(_ ledger: Ledger) throws {
        guard let deletion = ledger.deletion, deletion <= now() else { return }
        let account = ledger.account
        for table: StaticString in ["objects", "letters"] {
            try ledger.session.run("INSERT INTO garbage SELECT file, 0 FROM \(words: table) WHERE account = \(account)")
        }
        for table: StaticString in ["objects", "letters", "tallies", "inboxes", "keys"] {
            try ledger.session.run("DELETE FROM \(words: table) WHERE account = \(account)")
        }
        try ledger.session.run("DELETE FROM accounts WHERE id = \(account)")
        ledger.announce()
    }

    private static func setDeletion(_ time: Int?, in ledger: Ledger) throws {
        try ledger.session.run("UPDATE accounts SET deletion = \(time) WHERE id = \(ledger.account)")
        ledger.announce()
    }

    /// False if the key is an account's or retired. A guest's key is refused only to another guest: anyone can admit
    /// any key, whereas one that is claimed for good has signed.
    private static func claim(_ key: String, for account: String, until expires: Int? = nil, in session: any Session)
        throws -> Bool
    {
        try session.finds(
            """
            INSERT INTO keys VALUES (\(key), \(account), \(expires))
            ON CONFLICT (key) DO UPDATE SET account = excluded.account, expires = excluded.expires
            WHERE keys.expires <= \(expires == nil ? Int.max : now()) RETURNING 1
            """)
    }
}
