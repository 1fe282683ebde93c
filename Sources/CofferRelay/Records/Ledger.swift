import CofferRelayMessages

/// An account within a transaction that has locked it.
final class Ledger {
    /// What is to be done once the transaction has been committed.
    struct Effects {
        var adopted: Upload?
        var discarded: [String] = []
        var isNews = false
    }

    let account: String
    let session: any Session
    let deletion: Int?
    private(set) var space: Allotment
    private(set) var changes: Int
    private let usedBefore: Int
    private var effects = Effects()

    init?(locking account: String, in session: any Session) throws {
        let query: SQL = """
            SELECT quota, used, changes, deletion FROM accounts WHERE id = \(account) \(words: session.dialect.forUpdate)
            """
        guard let row = try session.row(query) else { return nil }
        (self.account, self.session, space) = (account, session, try Allotment(row))
        (usedBefore, changes, deletion) = (space.used, try row.number(2), row.optionalNumber(3))
    }

    /// Counts bytes against the quota, or gives them back. It refuses nothing.
    func charge(_ bytes: Int) { space.used += bytes }

    func adopt(_ upload: Upload) throws {
        try upload.adopt(in: session)
        effects.adopted = upload
    }

    func discard(_ file: String) throws {
        try session.run("INSERT INTO garbage VALUES (\(file), 0)")
        effects.discarded.append(file)
    }

    /// Moves the cursor of the change feed.
    func announce() {
        changes += 1
        effects.isNews = true
    }

    func close() throws -> Effects {
        if effects.isNews || space.used != usedBefore {
            try session.run("UPDATE accounts SET used = \(space.used), changes = \(changes) WHERE id = \(account)")
        }
        if effects.isNews, let announce = session.dialect.announce { try session.run(announce(account)) }
        return effects
    }
}

/// An account's quota, and how much of it objects and links use. Letters use none, or strangers could use it up.
struct Allotment {
    let quota: Int
    var used: Int

    /// From a row that starts with the two.
    init(_ row: Row) throws { (quota, used) = (try row.number(0), try row.number(1)) }

    init(of account: String, in session: any Session) throws {
        guard let row = try session.row("SELECT quota, used FROM accounts WHERE id = \(account)") else {
            throw RelayRefusal.noAccount
        }
        try self.init(row)
    }

    /// The quota with the reserve, which lets a full account still purge, rotate and pair.
    var ceiling: Int { quota + max(quota / 10, 16 << 20) }

    /// What a file counts as. Even an empty one takes a row and a block.
    static func cost(of size: Int) -> Int { max(size, 4096) }

    func requireRoom(for bytes: Int, withReserve: Bool = false) throws {
        guard bytes <= 0 || used + bytes <= (withReserve ? ceiling : quota) else { throw RelayRefusal.full }
    }
}
