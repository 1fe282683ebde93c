import CofferCrypto
import CofferRelayMail
import CofferRelayMessages
import CofferStore

extension Records {
    /// For waiting letters, and as much again for held ones.
    private static let mostLetterBytes = 1 << 30
    private static let heldLife = 30 * 86_400
    private static let mostListed = 1000

    /// Gives the address's local part.
    func openInbox(_ terms: InboxTerms, for caller: Caller) throws -> String {
        let digest = SHA256.hash(Context("inbox address", id: Array((caller.account + terms.seed).utf8)).bytes)
        let alphabet = Array("abcdefghijklmnopqrstuvwxyz234567")
        let name = String(digest.prefix(20).map { alphabet[Int($0 & 31)] })
        let json = String(decoding: try terms.json(), as: UTF8.self)
        try change(by: caller) {
            try $0.session.run(
                """
                INSERT INTO inboxes VALUES (\(caller.account), \(name), \(json))
                ON CONFLICT (account) DO UPDATE SET name = excluded.name, terms = excluded.terms
                """)
        }
        return name
    }

    func closeInbox(for caller: Caller) throws {
        try change(by: caller) { try $0.session.run("DELETE FROM inboxes WHERE account = \(caller.account)") }
    }

    func letters(of caller: Caller) throws -> LetterList {
        let rows = try database.withSession {
            try $0.rows(
                """
                SELECT id, size, expires FROM (
                    SELECT *, ROW_NUMBER() OVER (PARTITION BY expires IS NULL ORDER BY serial) AS place
                    FROM letters WHERE account = \(caller.account)) AS placed
                WHERE place <= \(Self.mostListed) ORDER BY serial
                """)
        }
        return LetterList(
            letters: try rows.map { try .init(id: $0.text(0), size: $0.number(1), held: $0.optionalNumber(2) != nil) })
    }

    func letter(_ id: String, of caller: Caller) throws -> StoredFile? {
        try database.withSession { try Self.letter(id, of: caller.account, in: $0) }
    }

    static func deleteLetter(_ id: String, in ledger: Ledger) throws {
        let statement: SQL = "DELETE FROM letters WHERE account = \(ledger.account) AND id = \(id) RETURNING file"
        try ledger.session.texts(statement).forEach(ledger.discard)
    }

    private static func letter(_ id: String, of account: String, in session: any Session) throws -> StoredFile? {
        try session.row("SELECT file, size FROM letters WHERE account = \(account) AND id = \(id)").map(StoredFile.init)
    }
}

extension Records: Postbox {
    func terms(at name: String) throws -> InboxTerms? {
        let json = try database.withSession { try $0.texts("SELECT terms FROM inboxes WHERE name = \(name)") }
        return try json.first.map { try InboxTerms(json: Array($0.utf8)) }
    }

    /// Held letters are counted apart, so that strangers cannot crowd out approved senders.
    func deliver(_ letter: [UInt8], id: String, to name: String, isHeld: Bool) throws {
        guard let account = try database.withSession({ try Self.account(at: name, in: $0) }) else { return }
        let upload = try Upload(garbage)
        try letter.withUnsafeBytes(upload.append)
        try upload.keep()
        try change(account: account) { ledger in
            let session = ledger.session
            guard try Self.account(at: name, in: session) == account,
                try Self.letter(id, of: account, in: session) == nil
            else { return }
            let (allowance, expiry): (Allowance, StaticString) = isHeld ? (.held, "NOT NULL") : (.delivered, "NULL")
            let stored = try session.total(
                "SELECT SUM(size) FROM letters WHERE account = \(account) AND expires IS \(words: expiry)")
            guard try ledger.hasLeft(allowance), stored + letter.count <= Self.mostLetterBytes else {
                return try Self.countDiscarded(at: name, in: session)
            }
            try ledger.adopt(upload)
            ledger.announce()
            try ledger.spend(allowance)
            try session.run(
                """
                INSERT INTO letters VALUES (\(account), \(id), \(upload.name), \(letter.count), \(ledger.changes),
                    \(isHeld ? now() + Self.heldLife : nil))
                """)
        }
    }

    func noteDiscarded(at name: String) throws {
        try database.withSession { try Self.countDiscarded(at: name, in: $0) }
    }

    private static func account(at name: String, in session: any Session) throws -> String? {
        try session.texts("SELECT account FROM inboxes WHERE name = \(name)").first
    }

    private static func countDiscarded(at name: String, in session: any Session) throws {
        try session.run(
            "UPDATE accounts SET discarded = discarded + 1 WHERE id IN (SELECT account FROM inboxes WHERE name = \(name))"
        )
    }
}
