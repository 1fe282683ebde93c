import CofferCrypto

/// How much work one try of a passphrase takes, with Argon2id.
public struct PassphraseCost: Sendable, Hashable {
    /// 256 MiB and 3 passes.
    public static let standard = PassphraseCost(function: .standard)

    let function: Argon2id

    /// The memory that a try needs.
    public var mebibytes: Int { function.mebibytes }
    /// How often a try goes over that memory.
    public var passes: Int { function.passes }
}

extension PassphraseCost {
    /// Takes 64 to 4,096 MiB, and 2 to 16 passes.
    public init(mebibytes: Int, passes: Int) throws {
        guard let function = Argon2id(mebibytes: mebibytes, passes: passes) else {
            let (memory, rounds) = (Argon2id.allowedMebibytes, Argon2id.allowedPasses)
            throw CofferError(
                .invalid,
                "the passphrase cost must be \(memory.lowerBound) to \(memory.upperBound) MiB, "
                    + "and \(rounds.lowerBound) to \(rounds.upperBound) passes.")
        }
        self.init(function: function)
    }
}
