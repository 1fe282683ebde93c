import CofferRelayMessages

/// A row's file, and its size.
struct StoredFile {
    let name: String
    let size: Int
}

extension StoredFile {
    /// From a row that starts with the two.
    init(_ row: Row) throws { (name, size) = (try row.text(0), try row.number(1)) }
}

extension Records {
    static let largestObject = 1 << 30
    /// The only folder that guests reach.
    static let pairingFolder = "pairing/"
    static let largestFromGuest = 128 << 10
    private static let (pairingLife, mostForPairing) = (3600, 16)
    private static let segmentFolder = "segments/"
    private static let pageSize = 1000

    func objects(of caller: Caller, prefix: String, after: String) throws -> ObjectPage {
        // No key has a character as high as "~".
        let rows = try database.withSession {
            try $0.rows(
                """
                SELECT key, size, file FROM objects
                WHERE account = \(caller.account) AND key > \(max(prefix, after)) AND key < \(prefix + "~")
                ORDER BY key LIMIT \(Self.pageSize + 1)
                """)
        }
        let objects = try rows.prefix(Self.pageSize).map {
            try ObjectPage.Entry(key: $0.text(0), size: $0.number(1), stamp: String($0.text(2).prefix(16)))
        }
        return ObjectPage(objects: objects, more: rows.count > Self.pageSize)
    }

    func object(_ key: String, of caller: Caller) throws -> StoredFile? {
        try database.withSession { try Self.object(key, of: caller.account, in: $0) }
    }

    /// Refuses, before its body is read, what `put` would refuse as things stand.
    func checkObject(_ key: String, size: Int, for caller: Caller) throws -> Allotment {
        try database.withSession { session in
            let space = try Allotment(of: caller.account, in: session)
            try Self.requireRoom(for: key, size: size, from: caller, within: space, in: session)
            return space
        }
    }

    func put(_ upload: Upload, as key: String, for caller: Caller) throws {
        try change(by: caller) { ledger in
            try Self.requireRoom(for: key, size: upload.size, from: caller, within: ledger.space, in: ledger.session)
            try Self.deleteObject(key, in: ledger)
            try ledger.adopt(upload)
            let expires = key.hasPrefix(Self.pairingFolder) ? now() + Self.pairingLife : nil
            try ledger.session.run(
                "INSERT INTO objects VALUES (\(ledger.account), \(key), \(upload.name), \(upload.size), \(expires))")
            ledger.charge(Allotment.cost(of: upload.size))
            if key.hasPrefix(Self.segmentFolder) { ledger.announce() }
        }
    }

    static func deleteObject(_ key: String, in ledger: Ledger) throws {
        let statement: SQL =
            "DELETE FROM objects WHERE account = \(ledger.account) AND key = \(key) RETURNING file, size"
        guard let file = try ledger.session.row(statement).map(StoredFile.init) else { return }
        try ledger.discard(file.name)
        ledger.charge(-Allotment.cost(of: file.size))
    }

    private static func object(_ key: String, of account: String, in session: any Session) throws -> StoredFile? {
        try session.row("SELECT file, size FROM objects WHERE account = \(account) AND key = \(key)").map(
            StoredFile.init)
    }

    private static func requireRoom(
        for key: String, size: Int, from caller: Caller, within space: Allotment, in session: any Session
    ) throws {
        let old = try object(key, of: caller.account, in: session)
        let growth = Allotment.cost(of: size) - (old.map { Allotment.cost(of: $0.size) } ?? 0)
        try space.requireRoom(for: growth, withReserve: [segmentFolder, pairingFolder].contains(where: key.hasPrefix))
        guard caller.isGuest, old == nil else { return }
        let count = try session.total(
            """
            SELECT COUNT(*) FROM objects
            WHERE account = \(caller.account) AND key > \(pairingFolder) AND key < \(pairingFolder + "~")
            """)
        guard count < mostForPairing else { throw RelayRefusal(.forbidden, "there are too many objects for pairing") }
    }
}
