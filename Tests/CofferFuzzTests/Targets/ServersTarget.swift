import CofferCrypto
import CofferRelayMessages
import CofferStore

@testable import CofferKit
@testable import CofferRemotes

/// What servers and their clients say: a signed request, a letter under its seal, a link's secret, an address, and the
/// XML of a listing. The first byte chooses.
enum ServersTarget: FuzzTarget {
    static let name = "servers"
    static let sources = [
        "CofferRelayMessages/InboxMessages.swift", "CofferRemotes/Text", "CofferRemotes/WebDAV/WebDAVEntry.swift",
    ]
    static let longest = 1024

    private enum Form: UInt8, CaseIterable { case request, letter, link, address, listing }

    private static let identity = AgeIdentity(.fixed("inbox"))

    static func madeSeeds() throws -> [[UInt8]] {
        let request = SignedRequest(
            method: "GET", host: "example.org", target: "/", digest: .fixed(32), time: 1,
            by: Ed25519(seed: .fixed("account")))
        var cover = LetterCover()
        (cover.sender, cover.dropped, cover.size) = ("a@example.org", ["a.exe"], 3)
        let listing = """
            <?xml version="1.0"?><d:multistatus xmlns:d='DAV:'><!-- c --><d:response><d:href>/v/a%20b</d:href><d:propstat>\
            <d:status>HTTP/1.1 200 OK</d:status><d:prop><d:resourcetype/><d:getcontentlength>4096</d:getcontentlength>\
            <d:getetag>&quot;&#x41;<![CDATA[1]]></d:getetag></d:prop></d:propstat></d:response></d:multistatus>
            """
        let texts: [(Form, String)] = [
            (.request, request.header), (.letter, try cover.json().string + "\nOne"), (.listing, listing),
            (.link, LinkSecret(needsPassphrase: true).fragment), (.address, "https://ann@example.org:8443/v/a%20b"),
            (.address, "dav://[::1]/v"),
        ]
        return texts.map { [$0.rawValue] + $1.utf8 }
    }

    static func run(_ bytes: [UInt8]) throws -> Bool {
        var input = Input(bytes)
        switch input.choice(among: Form.allCases) {
        case .request:
            return SignedRequest(header: input.rest.string)?.isAuthentic(
                method: "GET", host: "example.org", target: "/") == true
        case .letter: return try readsLetter(cover: Array(input.line().utf8), message: input.rest)
        case .link:
            guard let secret = try? LinkSecret(fragment: input.rest.string) else { return false }
            try check(LinkSecret(fragment: secret.fragment).id == secret.id, "a link reads back as it was written")
        case .address:
            guard let address = try? WebAddress(input.rest.string) else { return false }
            let again = try WebAddress(address.origin + address.path.percentEncoded)
            try check(
                again?.origin == address.origin && again?.path == address.path,
                "an address reads back as it was written")
        case .listing:
            let reply = HTTPReply(server: "server", status: 207, headers: [:], body: input.rest)
            guard let entries = try? WebDAVEntry.entries(in: reply, about: ObjectPath(key: "v")) else { return false }
            try check(
                entries.allSatisfy { $0.size >= 0 && !$0.path.key.utf8.contains(0x2f) }, "a listing is of one folder")
        }
        return true
    }

    private static func readsLetter(cover: [UInt8], message: [UInt8]) throws -> Bool {
        var sealed: [UInt8] = []
        let writer = try AgeWriter(to: .recipients([identity.recipient])) { sealed += $0 }
        try (ByteWriter.encode { $0.int64(cover.count) } + cover + message).withUnsafeBytes(writer.append)
        try writer.finish()
        let reader = try AgeFile(AgeSource(HeldFile(content: sealed))).open(with: .identities([identity]))
        guard let (cover, range) = try? LetterCover.read(from: reader) else { return false }
        try check(range.count <= message.count, "a message lies inside its letter")
        try check(UnpackedMail.line(cover.subject).utf8.allSatisfy { $0 >= 0x20 }, "a subject cannot steer a terminal")
        _ = Delivery(cover).assignment
        return true
    }
}
