import CofferCrypto
import CofferKit

/// Steam Desktop Authenticator's `manifest.json`. An encrypted `.maFile` is bare Base64, and its salt and IV are here.
struct SteamManifest {
    private static let largest = 1 << 20
    /// Each file is tried against them all.
    private static let mostAccounts = 100

    private var seals: [(salt: [UInt8], iv: [UInt8])] = []
    private let isAlone: Bool

    /// Gathers every manifest among an import's sources.
    init(among sources: [[UInt8]]) {
        isAlone = sources.count == 1
        for bytes in sources where !isAlone && bytes.count <= Self.largest {
            for account in JSONValue(parsing: bytes)?["entries"].elements ?? [] {
                guard let salt = account["encryption_salt"].base64, let iv = account["encryption_iv"].base64 else {
                    continue
                }
                seals.append((salt, iv))
            }
        }
    }

    /// Whether a source is a manifest, and so has no entries of its own. Throws if nothing came with it.
    func isManifest(_ json: JSONValue) throws -> Bool {
        guard json["entries"].elements.contains(where: { $0["steamid"].exists && $0["filename"].exists }) else {
            return false
        }
        guard !isAlone else {
            throw CofferError(.invalid, "it holds no code. Import it together with its .maFile files.")
        }
        return true
    }

    /// Nil unless the text is Base64 of whole AES blocks, enough of them for an account.
    func records(inEncrypted text: String, password ask: AskPassword) throws -> [CodeRecord]? {
        guard (64...Self.largest).contains(text.utf8.count), !text.trimmed.contains(where: \.isWhitespace),
            let ciphertext = LooseBase64.decode(text), ciphertext.count % AESCBC.blockSize == 0
        else { return nil }
        guard !seals.isEmpty else {
            throw CofferError(
                .invalid, "its format is unknown. If it is an encrypted .maFile, import it together with manifest.json."
            )
        }
        guard seals.count <= Self.mostAccounts else { throw ForeignKDF.Failure.tooCostly }
        let password = try ask()
        for (salt, iv) in seals {
            let json = try password.open(with: .pbkdf2(.sha1, iterations: 50_000, salt: salt)) { key in
                AESCBC.decrypt(ciphertext, iv: iv, under: key).flatMap(JSONValue.init(unauthenticated:))
            }
            if let json { return try Steam.records(in: json, password: ask) }
        }
        throw CofferError.wrongPasswordOrDamage
    }
}
