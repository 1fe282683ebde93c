import CofferKit

@testable import CofferCrypto

/// SLIP-39 shares as someone typed them. They are not combined, since a share chooses what its PBKDF2 costs.
enum SharesTarget: FuzzTarget {
    static let name = "shares"
    static let sources: [String] = []
    static let longest = 1024

    static func madeSeeds() -> [[UInt8]] {
        let set = ShareSet(
            identifier: 7, isExtendable: true, exponent: 0, groupThreshold: 1, groupCount: 1, secretSize: 16)
        let words = Share(set: set, group: 0, member: 1, threshold: 2, value: SecretBytes(copying: [UInt8].fixed(16)))
            .words
        let columns = (0..<10).map { "\($0 + 1). \(words[$0])   \($0 + 11). \(words[$0 + 10].prefix(4))" }
        return ["Share 2: " + words.joined(separator: " "), columns.joined(separator: "\n")].map { Array($0.utf8) }
    }

    static func run(_ input: [UInt8]) throws -> Bool {
        let shares = TypedShare.all(in: input.string).compactMap { try? Share(words: $0.words) }
        for share in shares { try check(Share(words: share.words) == share, "a share reads back as it was written") }
        return !shares.isEmpty
    }
}
