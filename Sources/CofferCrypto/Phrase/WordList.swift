/// Look-ups in BIP-39's word list, in which four letters identify a word.
enum WordList {
    static let english = englishWords.split(whereSeparator: \.isWhitespace).map(String.init)

    static func index(of typed: String) -> Int? {
        english.firstIndex(of: typed) ?? (typed.count >= 4 ? english.firstIndex { $0.hasPrefix(typed) } : nil)
    }

    /// Up to three words that `typed` may be a slip for, the likeliest first.
    static func nearest(to typed: String, among words: [String] = english) -> [String] {
        let letters = Array(typed.utf8.prefix(16))
        let scored = words.map { word in
            let sharedStart = zip(word.utf8, letters).prefix { $0 == $1 }.count
            // Two slips weigh as much as having the four letters that identify the word.
            return (word: word, score: 8 * distance(letters, Array(word.utf8)) - (sharedStart >= 4 ? 16 : sharedStart))
        }
        return scored.sorted { $0.score < $1.score }.prefix(3).map(\.word)
    }

    /// The fewest insertions, deletions, substitutions and swaps of neighbours between two words.
    private static func distance(_ left: [UInt8], _ right: [UInt8]) -> Int {
        var (older, previous) = ([Int](), Array(0...right.count))
        for row in left.indices {
            var current = [row + 1]
            for column in right.indices {
                let substitution = previous[column] + (left[row] == right[column] ? 0 : 1)
                var best = min(substitution, previous[column + 1] + 1, current[column] + 1)
                if row > 0, column > 0, left[row] == right[column - 1], left[row - 1] == right[column] {
                    best = min(best, older[column - 1] + 1)
                }
                current.append(best)
            }
            (older, previous) = (previous, current)
        }
        return previous[right.count]
    }
}
