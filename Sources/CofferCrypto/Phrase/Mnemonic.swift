/// BIP-39's encoding of entropy as English words with a checksum.
package enum Mnemonic {
    package enum Problem: Error, Equatable {
        /// `position` counts from 1.
        case unknownWord(String, position: Int, nearest: [String])
        case wrongCount(Int)
        case wrongChecksum
    }

    private static let bitsPerWord = 11

    /// The words for 16 to 32 bytes of entropy, in steps of 4.
    package static func words(for entropy: SecretBytes) -> [String] {
        var bytes = entropy.withBytes { Array($0) }
        defer { bytes.wipe() }
        let checksum = SHA256.hash(bytes)[0]
        return (0..<bytes.count * 3 / 4).map { word in
            let index = (word * bitsPerWord..<(word + 1) * bitsPerWord).reduce(0) { index, bit in
                let byte = bit / 8 < bytes.count ? bytes[bit / 8] : checksum
                return index << 1 | Int(byte >> (7 - bit % 8) & 1)
            }
            return WordList.english[index]
        }
    }

    /// Reads words as people type them: in any case, with any spacing, numbering or punctuation, whole or cut to
    /// four letters or more.
    package static func entropy(from typed: String, wordCounts: [Int]) throws(Problem) -> SecretBytes {
        var indexes: [Int] = []
        for word in ordered(typed) {
            guard let index = WordList.index(of: word) else {
                throw .unknownWord(word, position: indexes.count + 1, nearest: WordList.nearest(to: word))
            }
            indexes.append(index)
        }
        guard wordCounts.contains(indexes.count) else { throw .wrongCount(indexes.count) }
        let entropy = SecretBytes(count: indexes.count * 4 / 3) { bytes in
            for position in bytes.indices {
                bytes[position] = (position * 8..<position * 8 + 8).reduce(0) { byte, bit in
                    byte << 1 | UInt8(indexes[bit / bitsPerWord] >> (bitsPerWord - 1 - bit % bitsPerWord) & 1)
                }
            }
        }
        guard words(for: entropy) == indexes.map({ WordList.english[$0] }) else { throw .wrongChecksum }
        return entropy
    }

    /// Whether one typed word stands for `word`.
    package static func matches(_ typed: String, word: String) -> Bool {
        ordered(typed).map(WordList.index) == [WordList.index(of: word)]
    }

    /// A phrase copied from two columns reads 1, 7, 2, 8…, so a complete numbering decides the order.
    private static func ordered(_ typed: String) -> [String] {
        var words: [(number: Int?, text: String)] = []
        var rest = typed.lowercased()[...]
        while let start = rest.firstIndex(where: \.isLetter) {
            let number = rest[..<start].split { !$0.isNumber }.last.flatMap { Int($0) }
            let word = rest[start...].prefix(while: \.isLetter)
            words.append((number, String(word)))
            rest = rest[word.endIndex...]
        }
        let numbers = words.compactMap(\.number).sorted()
        if let first = numbers.first, first <= 1, numbers.elementsEqual(first..<first + words.count) {
            words.sort { $0.number ?? 0 < $1.number ?? 0 }
        }
        return words.map(\.text)
    }
}
