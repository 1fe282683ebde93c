/// What all the shares of one split have in common.
package struct ShareSet: Hashable, Sendable {
    /// Fifteen random bits.
    let identifier: Int
    let isExtendable: Bool
    /// The cipher's rounds take `2500 << exponent` iterations.
    let exponent: Int
    package let groupThreshold: Int
    package let groupCount: Int
    /// The secret's length in bytes.
    package let secretSize: Int
}

/// One share of a secret, as SLIP-39 defines it.
package struct Share: Equatable, Sendable {
    package let set: ShareSet
    /// From 0, as `member` is.
    package let group: Int
    package let member: Int
    /// How many shares of its group are needed.
    package let threshold: Int
    let value: SecretBytes

    /// The most shares that a group can have.
    package static let most = 16

    /// Makes one group of shares, under the empty passphrase. Nil for what the standard forbids: a secret that is under
    /// 16 bytes or odd in length, or numbers that `allows` refuses.
    package static func split(
        _ secret: SecretBytes, threshold: Int, count: Int,
        random: (UnsafeMutableRawBufferPointer) -> Void = Random.fill
    ) -> [Share]? {
        guard secret.count >= 16, secret.count % 2 == 0, allows(threshold: threshold, count: count) else { return nil }
        var identifier: UInt16 = 0
        withUnsafeMutableBytes(of: &identifier, random)
        let set = ShareSet(
            identifier: Int(identifier >> 1), isExtendable: true, exponent: 1, groupThreshold: 1, groupCount: 1,
            secretSize: secret.count)
        let encrypted = ShareCipher(set: set, passphrase: SecretBytes(copying: [])).encrypt(secret)
        return Shamir.split(encrypted, threshold: threshold, count: count, random: random).enumerated().map {
            Share(set: set, group: 0, member: $0, threshold: threshold, value: $1)
        }
    }

    /// Whether the standard has such a group. With a threshold of 1, it has only one share.
    package static func allows(threshold: Int, count: Int) -> Bool {
        threshold == 1 ? count == 1 : threshold > 1 && threshold <= count && count <= most
    }
}
