import CofferCrypto
import CofferRelayMessages
import CofferStore

/// What is asked of a new link.
struct LinkTerms {
    let id: String
    /// The SHA-256 of its verifier.
    let digest: String
    let opens: Int?
    let seconds: Int

    /// What is kept of the id for good, so that nobody can ever serve another file under the link's URL.
    fileprivate var tombstone: String { SHA256.hash(Context("relay link tombstone", id: Array(id.utf8)).bytes).hex }
}

/// A row of `links`. One that has been revoked or used up has none.
private struct LinkRow {
    static let columns: StaticString = "id, size, expires, opens, most_opens, file, account, digest, wrong_tries"

    let state: LinkState
    let file: String?
    let account: String
    let digest: String
    let wrongTries: Int

    init(_ row: Row) throws {
        (file, account, digest, wrongTries) = try (row.optionalText(5), row.text(6), row.text(7), row.number(8))
        state = try LinkState(
            id: row.text(0), size: row.number(1), expires: row.number(2), opens: row.number(3),
            limit: row.optionalNumber(4), locked: file == nil)
    }

    /// Nil if it has expired, too.
    init?(_ id: String, in session: any Session) throws {
        guard
            let row = try session.row(
                "SELECT \(words: Self.columns) FROM links WHERE id = \(id) AND expires > \(now())")
        else { return nil }
        try self.init(row)
    }

    var cost: Int { Allotment.cost(of: state.locked ? 0 : state.size) }
}

extension Records {
    private static let mostLinks = 10_000
    private static let noLink = RelayRefusal(
        .notFound, "the link is unknown, or has expired, been revoked or been used up")
    private static let lockedLink = RelayRefusal(.locked, "the link is locked after too many wrong tries")
    private static let idTaken = RelayRefusal(.conflict, "there is a link with that id, or has been")

    func links(of caller: Caller) throws -> LinkList {
        let rows = try database.withSession {
            try $0.rows(
                """
                SELECT \(words: LinkRow.columns) FROM links WHERE account = \(caller.account) AND expires > \(now())
                ORDER BY expires, id
                """)
        }
        return LinkList(links: try rows.map { try LinkRow($0).state })
    }

    /// Refuses, before its body is read, what `put` would refuse as things stand.
    func checkLink(_ terms: LinkTerms, size: Int, for caller: Caller) throws -> Allotment {
        try change(by: caller) { ledger in
            if try Self.repeated(terms, size: size, in: ledger) == nil {
                try Self.checkNew(terms, size: size, in: ledger)
            }
            return ledger.space
        }
    }

    func put(_ upload: Upload, as terms: LinkTerms, for caller: Caller) throws -> LinkState {
        try change(by: caller) { ledger in
            if let earlier = try Self.repeated(terms, size: upload.size, in: ledger) { return earlier }
            try Self.checkNew(terms, size: upload.size, in: ledger)
            let claim: SQL = "INSERT INTO tombstones VALUES (\(terms.tombstone)) ON CONFLICT DO NOTHING RETURNING 1"
            guard try ledger.session.finds(claim) else { throw Self.idTaken }
            try ledger.spend(.link)
            let statement: SQL = """
                INSERT INTO links (id, account, file, size, digest, expires, most_opens)
                VALUES (\(terms.id), \(ledger.account), \(upload.name), \(upload.size), \(terms.digest),
                    \(now() + terms.seconds), \(terms.opens))
                ON CONFLICT DO NOTHING RETURNING \(words: LinkRow.columns)
                """
            guard let link = try ledger.session.row(statement).map(LinkRow.init) else { throw Self.idTaken }
            try ledger.adopt(upload)
            ledger.charge(link.cost)
            return link.state
        }
    }

    func renewLink(_ id: String, seconds: Int, for caller: Caller) throws -> LinkState {
        try change(by: caller) { ledger in
            let statement: SQL = """
                UPDATE links SET expires = \(now() + seconds)
                WHERE id = \(id) AND account = \(ledger.account) AND expires > \(now()) RETURNING \(words: LinkRow.columns)
                """
            guard let link = try ledger.session.row(statement).map(LinkRow.init) else { throw Self.noLink }
            guard !link.state.locked else { throw Self.lockedLink }
            return link.state
        }
    }

    func revokeLink(_ id: String, for caller: Caller) throws {
        try change(by: caller) { guard try Self.revokeLink(id, in: $0) else { throw Self.noLink } }
    }

    /// Judges one try, and counts it as an open or as a wrong try. One that finds no room among the transfers is
    /// neither.
    func openLink(_ id: String, verifier: [UInt8], among transfers: Transfers) throws -> (
        reading: Reading, size: Int, room: Transfers.Reservation
    ) {
        guard let account = try database.withSession({ try LinkRow(id, in: $0) })?.account else { throw Self.noLink }
        // A wrong try is returned and not thrown, so that its count is committed.
        let outcome = try change(account: account) {
            ledger -> Result<(String, StoredFile, Transfers.Reservation), RelayRefusal> in
            guard let link = try LinkRow(id, in: ledger.session), link.account == account else { throw Self.noLink }
            guard let file = link.file else { throw Self.lockedLink }
            guard SHA256.hash(verifier).hex == link.digest else {
                return .failure(try Self.countWrongTry(at: link, file: file, in: ledger))
            }
            let stored = StoredFile(name: file, size: link.state.size)
            let room = try transfers.reserveDownload(of: stored, for: account, within: ledger.space)
            if link.state.opens + 1 == link.state.limit {
                try Self.deleteLink(id, in: ledger)
            } else {
                try ledger.session.run("UPDATE links SET opens = opens + 1 WHERE id = \(id)")
            }
            return .success((try Reading.record(of: file, in: ledger.session), stored, room))
        }
        guard let (reading, file, room) = try outcome?.get() else { throw Self.noLink }
        return (Reading(reading, of: file.name, garbage: garbage), file.size, room)
    }

    static func revokeAllLinks(in ledger: Ledger) throws {
        for id in try ledger.session.texts("SELECT id FROM links WHERE account = \(ledger.account)") {
            _ = try revokeLink(id, in: ledger)
        }
    }

    /// Downloads that are under way can finish. Returns false if the account has no such link.
    @discardableResult
    static func deleteLink(_ id: String, in ledger: Ledger) throws -> Bool {
        let statement: SQL =
            "DELETE FROM links WHERE id = \(id) AND account = \(ledger.account) RETURNING \(words: LinkRow.columns)"
        guard let link = try ledger.session.row(statement).map(LinkRow.init) else { return false }
        try link.file.map(ledger.discard)
        ledger.charge(-link.cost)
        return true
    }

    /// The file does not wait for its readers.
    private static func revokeLink(_ id: String, in ledger: Ledger) throws -> Bool {
        try ledger.session.run(
            "DELETE FROM readings WHERE file IN (SELECT file FROM links WHERE id = \(id) AND account = \(ledger.account))"
        )
        return try deleteLink(id, in: ledger)
    }

    private static func countWrongTry(at link: LinkRow, file: String, in ledger: Ledger) throws -> RelayRefusal {
        let left = LinkState.mostTries - link.wrongTries - 1
        try ledger.session.run(
            "UPDATE links SET wrong_tries = wrong_tries + 1, file = \(left > 0 ? file : nil) WHERE id = \(link.state.id)"
        )
        if left <= 0 {
            try ledger.discard(file)
            ledger.charge(Allotment.cost(of: 0) - link.cost)
        }
        var refusal = RelayRefusal(.wrongVerifier, "the passphrase is wrong")
        refusal.triesLeft = left
        return refusal
    }

    /// The link, if this request has been made before.
    private static func repeated(_ terms: LinkTerms, size: Int, in ledger: Ledger) throws -> LinkState? {
        guard let link = try LinkRow(terms.id, in: ledger.session) else { return nil }
        guard link.account == ledger.account, link.digest == terms.digest, link.state.size == size else {
            throw idTaken
        }
        return link.state
    }

    private static func checkNew(_ terms: LinkTerms, size: Int, in ledger: Ledger) throws {
        guard ledger.deletion == nil else { throw RelayRefusal(.forbidden, "the account is to be deleted") }
        guard try !ledger.session.finds("SELECT 1 FROM tombstones WHERE digest = \(terms.tombstone)") else {
            throw idTaken
        }
        guard try ledger.hasLeft(.link) else {
            throw RelayRefusal(.forbidden, "an account can make \(Allowance.link.perDay) links a day at most")
        }
        try ledger.space.requireRoom(for: Allotment.cost(of: size))
        guard try ledger.session.total("SELECT COUNT(*) FROM links WHERE account = \(ledger.account)") < mostLinks
        else {
            throw RelayRefusal(.quota, "an account can have \(mostLinks) links at most")
        }
    }
}
