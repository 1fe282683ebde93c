import CofferCrypto
import CofferStore

/// 128 random bits that make one account. Only their hash is stored.
struct Invite {
    let text: String

    private var digest: String { SHA256.hash(Context("relay invite", id: Array(text.utf8)).bytes).hex }

    static func issue(quota: Int, seconds: Int, in session: any Session) throws -> Invite {
        let invite = Invite(text: Random.bytes(16).hex)
        try session.run("INSERT INTO invites VALUES (\(invite.digest), \(quota), \(now() + seconds))")
        return invite
    }

    /// Uses it up, and gives its quota. Nil if it is unknown, used or expired.
    func redeem(in session: any Session) throws -> Int? {
        try session.row("DELETE FROM invites WHERE digest = \(digest) AND expires > \(now()) RETURNING quota")?.number(
            0)
    }
}
