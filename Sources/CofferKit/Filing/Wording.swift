/// The start of a document as folded words, in which cues are looked for.
struct Wording {
    private let words: [String]
    /// Where each word stands.
    private let places: [String: [Int]]

    init(_ text: some StringProtocol) {
        words = Tokenizer.words(in: String(text)).map { String(decoding: $0, as: UTF8.self) }
        places = Dictionary(grouping: words.indices) { [words] in words[$0] }
    }

    var count: Int { words.count }
    var distinct: Dictionary<String, [Int]>.Keys { places.keys }

    func count(of word: Substring) -> Int { places[String(word)]?.count ?? 0 }

    /// Where a cue first stands.
    func place(of cue: Cue) -> Int? { places(of: cue).min() }

    func places(of cue: Cue) -> [Int] {
        guard let first = cue.words.first else { return [] }
        let starts = first.isWhole ? places[first.text] ?? [] : places.filter { first.fits($0.key) }.flatMap(\.value)
        return starts.filter { start in
            start + cue.words.count <= words.count && zip(cue.words, words[start...]).allSatisfy { $0.fits($1) }
        }
    }

    func has(anyOf cues: [Cue]) -> Bool { cues.contains { place(of: $0) != nil } }
}

/// Folded words that stand together. A star at a word's start or end stands for more letters, as in compounds.
struct Cue: Sendable {
    struct Word: Sendable {
        let text: String
        let isOpenAtStart: Bool
        let isOpenAtEnd: Bool

        var isWhole: Bool { !isOpenAtStart && !isOpenAtEnd }

        func fits(_ word: String) -> Bool {
            if isOpenAtStart { return word.utf8.reversed().starts(with: text.utf8.reversed()) }
            return isOpenAtEnd ? word.utf8.starts(with: text.utf8) : word == text
        }
    }

    let words: [Word]

    /// Cues with commas between them.
    static func list(_ text: String) -> [Cue] {
        text.split(separator: ",").map { cue in
            Cue(
                words: cue.split(whereSeparator: \.isWhitespace).map {
                    Word(text: $0.filter { $0 != "*" }, isOpenAtStart: $0.first == "*", isOpenAtEnd: $0.last == "*")
                })
        }
    }
}
