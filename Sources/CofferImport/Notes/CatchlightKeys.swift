import CofferCrypto
import CofferKit
import CofferStore

/// The keys that Catchlight derives from the text of its twelve words.
struct CatchlightKeys {
    let master: SecretKey

    /// Takes the words as people type them. A mistyped phrase gives keys that open nothing.
    init(phrase: String) {
        let mended = try? Mnemonic.words(for: Mnemonic.entropy(from: phrase, wordCounts: [12]))
        // BIP-39's English words are ASCII, and so in NFD already.
        let words = mended ?? phrase.lowercased().split(whereSeparator: \.isWhitespace).map(String.init)
        let material = SecretBytes(copying: words.joined(separator: " ").utf8)
        master = SecretKey(derivedFrom: material, foreignSalt: "catchlight-master-key", info: "master-key")
    }

    var signing: SecretKey { key(salt: "", info: "catchlight-manifest-hmac-v1") }
    var manifest: SecretKey { key(salt: "", info: "catchlight-manifest-encryption-v1") }

    func note(_ uuid: String) -> SecretKey { key(salt: "catchlight-item-key", info: uuid.uppercased()) }

    func key(salt: String, info: String) -> SecretKey {
        SecretKey(derivedFrom: master.bytes, foreignSalt: salt, info: info)
    }

    func isSigned(_ bytes: [UInt8], by signature: JSONValue) -> Bool {
        HMAC.tag(for: bytes, under: signing).hex == signature.string?.lowercased()
    }

    /// Opens the Base64 of a nonce, sealed JSON and a tag. Nil if it is not authentic.
    static func open(_ sealed: JSONValue, under key: SecretKey) -> JSONValue? {
        guard let text = sealed.string, let bytes = try? [UInt8](wrappedBase64: Array(text.utf8)),
            case let count = bytes.count - AESGCM.nonceSize - AESGCM.tagSize, count > 0
        else { return nil }
        var plain = [UInt8](repeating: 0, count: count)
        let body = Array(bytes.dropFirst(AESGCM.nonceSize).prefix(count))
        let opened: Void? = try? body.withUnsafeBytes {
            try AESGCM(key: key).open($0, nonce: bytes, tag: Array(bytes.suffix(AESGCM.tagSize)), into: &plain)
        }
        return opened.flatMap { JSONParser.parse(plain) }
    }
}
