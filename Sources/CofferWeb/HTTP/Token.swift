import CofferCrypto
import CofferStore

/// 128 random bits that an address or a header must show.
struct Token: Sendable {
    let text = Random.bytes(16).hex

    /// Takes the same time wherever they differ.
    func matches(_ given: String?) -> Bool {
        given.map { SecretBytes(copying: Array($0.utf8.prefix(33))) == SecretBytes(copying: Array(text.utf8)) } ?? false
    }
}
