import CofferCrypto
import CofferKit
import CofferPeers
import CofferStore

/// 128 random bits that two devices share once, and where the first one is listening.
package struct PairingCode: Sendable {
    /// Crockford's base 32, which has no letters that look like digits.
    private static let alphabet = Array("0123456789ABCDEFGHJKMNPQRSTVWXYZ")
    private static let size = 16
    private static let digitCount = 28

    private let secret: SecretBytes
    package var address: NetworkAddress?

    package init(address: NetworkAddress?) {
        (secret, self.address) = (SecretBytes(count: Self.size, filling: Random.fill), address)
    }

    /// Reads a code in any case and spacing. A slip is caught by the check at its end.
    package init(typed: String) throws {
        let parts = typed.trimmed.split(separator: "@", maxSplits: 1)
        address = try parts.dropFirst().first.map { try NetworkAddress(peer: String($0).trimmed) }
        let letters = Array(
            (parts.first ?? "").uppercased().filter { $0.isLetter || $0.isNumber }.map {
                ["O": "0", "I": "1", "L": "1"][$0] ?? $0
            })
        let values = letters.compactMap(Self.alphabet.firstIndex).map { UInt8($0) }
        secret = SecretBytes(copying: Self.regrouped(values, from: 5, to: 8, count: Self.size))
        guard letters == digits else {
            throw CofferError(.locked, "that is not a pairing code: a character is wrong or missing.")
        }
    }

    /// The secret and 12 bits of its hash, in groups of four, and then the address.
    package var text: String {
        stride(from: 0, to: Self.digitCount, by: 4).map { String(digits[$0..<$0 + 4]) }.joined(separator: "-")
            + (address.map { "@\($0)" } ?? "")
    }

    func key(for purpose: String) -> SecretKey { SecretKey(derivedFrom: secret, for: Context("pairing \(purpose)")) }

    /// The exchange, in which the code authenticates both devices' keys and fresh ephemeral ones.
    func handshake(as identity: DeviceIdentity, isNewcomer: Bool) -> NoiseHandshake {
        NoiseHandshake(
            .ixPsk0, isInitiator: isNewcomer, prologue: Context("pairing").bytes, staticKey: identity.secret,
            presharedKey: key(for: "key"))
    }

    private var digits: [Character] {
        let bytes = secret.withBytes { Array($0) + SHA256.hash(Array($0)) }
        return Self.regrouped(bytes, from: 8, to: 5, count: Self.digitCount).map { Self.alphabet[Int($0)] }
    }

    /// The same bits, highest first, in groups of another width.
    private static func regrouped(_ values: [UInt8], from: Int, to: Int, count: Int) -> [UInt8] {
        let bits: [UInt8] = values.flatMap { value in (0..<from).reversed().map { (shift: Int) in (value >> shift) & 1 }
        }
        return (0..<count).map { group in bits.dropFirst(group * to).prefix(to).reduce(0) { $0 * 2 + $1 } }
    }
}
