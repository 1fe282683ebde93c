import CofferCrypto

/// One of the SLIP-39 shares of a recovery phrase. Fewer than `threshold` of them do not give the phrase away.
public struct RecoveryShare: Sendable, Equatable {
    let share: Share

    /// The twenty words, for the user to write down.
    public var words: [String] { share.words }
    /// Which of its set it is, from 1.
    public var number: Int { share.member + 1 }
    /// How many of its set give the phrase.
    public var threshold: Int { share.threshold }

    /// Throws `invalid` unless `RecoveryPhrase.split` takes these numbers.
    package static func requireAllowed(threshold: Int, count: Int) throws {
        guard Share.allows(threshold: threshold, count: count) else { throw refusal(threshold, of: count) }
    }

    fileprivate static func refusal(_ threshold: Int, of count: Int) -> CofferError {
        let reason =
            if count < 1 || count > Share.most {
                "a set has 1 to \(Share.most) shares, not \(count)."
            } else if threshold > count {
                "a threshold of \(threshold) could never be met with \(counted(count, "share")). Lower it, or make more."
            } else if threshold == 1 {
                "with a threshold of 1, each share alone would open everything. Choose 2 or more, or copy the phrase."
            } else {
                "the threshold is how many shares give the phrase, so it cannot be \(threshold)."
            }
        return CofferError(.invalid, reason)
    }
}

extension RecoveryPhrase {
    /// Makes a new set of `count` shares, of which any `threshold` give this phrase. Shares of two sets do not combine.
    ///
    /// It takes 2 ≤ `threshold` ≤ `count` ≤ 16, or 1 of 1, and otherwise throws `invalid`.
    public func split(threshold: Int, count: Int) throws -> [RecoveryShare] {
        guard let shares = Share.split(entropy, threshold: threshold, count: count) else {
            throw RecoveryShare.refusal(threshold, of: count)
        }
        return shares.map(RecoveryShare.init)
    }

    /// The phrase from shares as people type or save them, with one or more in each text. Messages call the texts
    /// "share 1", "share 2" and so on.
    /// - Parameter onWarning: Told of each share that was left out, when the others were enough.
    public init(combining texts: [String], onWarning: (String) -> Void = { _ in }) throws {
        var gathered = GatheredShares()
        for (index, text) in texts.enumerated() { gathered.add(text, named: "share \(index + 1)") }
        let (phrase, warnings) = try gathered.combine()
        warnings.forEach(onWarning)
        self = phrase
    }
}
