import CofferCrypto

/// The twelve words from which all of a space's keys come.
public struct RecoveryPhrase: Sendable, Equatable {
    package static let entropySize = 16
    package let entropy: SecretBytes

    package init(entropy: SecretBytes) { self.entropy = entropy }

    /// A phrase for a new space.
    public static func random() -> RecoveryPhrase {
        RecoveryPhrase(entropy: SecretBytes(count: entropySize, filling: Random.fill))
    }

    /// The words, for the user to write down.
    public var words: [String] { Mnemonic.words(for: entropy) }

    /// Whether what the user typed stands for the word at `index`, from 0.
    public func hasWord(_ typed: String, at index: Int) -> Bool {
        words.indices.contains(index) && Mnemonic.matches(typed, word: words[index])
    }
}

extension RecoveryPhrase {
    /// Reads a phrase in any case, spacing or numbering, with words whole or cut to their first four letters.
    public init(typed: String) throws {
        do {
            self.init(entropy: try Mnemonic.entropy(from: typed, wordCounts: [12]))
        } catch {
            switch error {
            case .unknownWord(let word, let position, let nearest):
                throw CofferError(
                    .locked,
                    "word \(position), \"\(word.prefix(20))\", is not one that a recovery phrase can have. "
                        + "Did you mean \(nearest.joined(separator: ", "))?")
            case .wrongCount(let count):
                throw CofferError(.locked, "a recovery phrase has 12 words, and this has \(count).")
            case .wrongChecksum:
                throw CofferError(
                    .locked, "these words are not a recovery phrase: one is wrong, or they are in the wrong order.")
            }
        }
    }
}
