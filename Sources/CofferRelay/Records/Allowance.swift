/// What an account may have only so many of in any 24 hours, on all nodes together.
enum Allowance: String {
    case delivered, held
    /// Each of these two leaves a row for good.
    case link, move

    var perDay: Int {
        switch self {
        case .delivered, .held: 200
        case .link: 1000
        case .move: 100
        }
    }
}

extension Ledger {
    func hasLeft(_ allowance: Allowance) throws -> Bool {
        let query: SQL = """
            SELECT COUNT(*) FROM tallies WHERE account = \(account) AND kind = \(allowance.rawValue) AND expires > \(now())
            """
        return try session.total(query) < allowance.perDay
    }

    /// It refuses nothing.
    func spend(_ allowance: Allowance) throws {
        try session.run("INSERT INTO tallies VALUES (\(account), \(allowance.rawValue), \(now() + 86_400))")
    }
}
