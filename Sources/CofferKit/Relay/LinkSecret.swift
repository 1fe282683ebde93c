import CofferCrypto
import CofferStore
import FoundationEssentials

/// What a link's fragment holds, from which its id, key and verifier come. docs/format.md has the recipe.
struct LinkSecret: Sendable {
    /// Version 1 fixes it, so that no relay can lower it.
    private static let cost = Argon2id.forLinks
    private static let (plain, withPassphrase) = ("v1.", "v1p.")

    let needsPassphrase: Bool
    private let secret: SecretKey

    init(needsPassphrase: Bool) { (self.needsPassphrase, secret) = (needsPassphrase, .random()) }

    init(fragment: String) throws {
        guard let version = [Self.plain, Self.withPassphrase].first(where: fragment.hasPrefix) else {
            let number = fragment.hasPrefix("v") ? Int(fragment.dropFirst().prefix(while: \.isNumber)) : nil
            guard let number, number > 1 else { throw Self.malformed }
            throw CofferError(.newerFormat, "that link is of version \(number). Install a newer Coffer to open it.")
        }
        let text = fragment.dropFirst(version.count).replacing("-", with: "+").replacing("_", with: "/")
        guard let secret = Data(base64Encoded: text + "=").flatMap(SecretKey.init(copying:)) else {
            throw Self.malformed
        }
        (needsPassphrase, self.secret) = (version == Self.withPassphrase, secret)
    }

    static let malformed = CofferError(
        .failed, "that is not a whole Coffer link. It ends in \"/link#v1\", a dot or \"p.\", and 43 more characters.")

    var fragment: String {
        let text = secret.bytes.withBytes { Data($0).base64EncodedString() }
        return (needsPassphrase ? Self.withPassphrase : Self.plain)
            + text.dropLast().replacing("+", with: "-").replacing("/", with: "_")
    }

    /// Nobody who lacks the fragment can name the link, and so spend its tries.
    var id: [UInt8] { secret.derived(for: Context("link id")).bytes.withBytes { Array($0.prefix(16)) } }

    func keys(with passphrase: Passphrase?) throws -> (content: SecretKey, verifier: [UInt8]) {
        var parts = [secret]
        if needsPassphrase {
            guard let passphrase else {
                throw CofferError(.locked, "the link needs its passphrase.").needing(.filePassword)
            }
            try passphrase.requireUsable()
            parts.append(try Self.cost.stretch(passphrase.bytes, salt: id))
        }
        var joined = ByteWriter.encode { writer in for part in parts { writer.key(part) } }
        defer { joined.wipe() }
        let material = SecretBytes(copying: joined)
        return (
            SecretKey(derivedFrom: material, for: Context("link key", id: id)),
            SecretKey(derivedFrom: material, for: Context("link verifier", id: id)).bytes.withBytes { Array($0) }
        )
    }
}
