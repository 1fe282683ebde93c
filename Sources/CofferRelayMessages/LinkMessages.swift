/// What a relay knows of a share link that can still be opened, or was locked.
package struct LinkState: RelayMessage, Equatable {
    package static let longestLife = 7 * 86_400
    package static let mostTries = 10
    package static let mostOpens = 1_000_000
    package static let largestSize = 1 << 30

    /// 32 hex digits.
    package let id: String
    package let size: Int
    package let expires: Int
    package let opens: Int
    package let limit: Int?
    package let locked: Bool

    package init(id: String, size: Int, expires: Int, opens: Int, limit: Int?, locked: Bool) {
        (self.id, self.size, self.expires, self.opens, self.limit, self.locked) = (
            id, size, expires, opens, limit, locked
        )
    }
}

package struct LinkList: RelayMessage {
    package let links: [LinkState]

    package init(links: [LinkState]) { self.links = links }
}

package struct LinkRenewal: RelayMessage {
    /// From now.
    package let seconds: Int

    package init(seconds: Int) { self.seconds = seconds }
}

package struct LinkOpening: RelayMessage {
    /// 32 bytes, of which the relay has the SHA-256.
    package let verifier: String

    package init(verifier: String) { self.verifier = verifier }
}
