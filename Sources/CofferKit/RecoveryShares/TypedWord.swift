import CofferCrypto

/// A run of letters in a text that may hold shares.
struct TypedWord {
    /// In lower case.
    let text: String
    /// Whether a share can have it.
    let isKnown: Bool
    /// From 1. The words of a numbered list all have the line that it starts on.
    private(set) var line: Int
    /// Whether it is part of a heading such as "Anna's share:".
    let isLabel: Bool
    private let number: Int?

    /// The words in the order in which they are meant. A list in two columns reads 1, 11, 2, 12…, so its numbers decide.
    static func all(in text: String) -> [TypedWord] {
        var words: [TypedWord] = []
        var list: [(number: Int, word: TypedWord)] = []
        func endList() {
            let line = list.first?.word.line ?? 0
            for (_, var word) in list.sorted(by: { $0.number < $1.number }) {
                word.line = line
                words.append(word)
            }
            list = []
        }
        var line = 1
        for page in text.lowercased().split(separator: "\u{c}") {
            for (offset, row) in page.split(omittingEmptySubsequences: false, whereSeparator: \.isNewline).enumerated()
            {
                line += min(offset, 1)
                let row = all(inRow: row, line: line)
                guard let first = row.first else { continue }
                let numbers = row.compactMap(\.number)
                let isNumbered = first.number != nil && 2 * numbers.count >= row.count
                if !isNumbered || list.contains(where: { numbers.contains($0.number) }) { endList() }
                guard isNumbered, !list.isEmpty || numbers.first ?? 0 <= 1 else {
                    words += row
                    continue
                }
                for word in row {
                    if let number = word.number, number <= 1, list.contains(where: { $0.number == number }) {
                        endList()
                    }
                    list.append((word.number ?? list.last?.number ?? 0, word))
                }
            }
        }
        endList()
        return words
    }

    private static func all(inRow row: Substring, line: Int) -> [TypedWord] {
        var (words, rest): ([TypedWord], Substring) = ([], row)
        let labelEnd = row.firstIndex(of: ":") ?? row.startIndex
        while let start = rest.firstIndex(where: \.isLetter) {
            let number = rest[..<start].split { !$0.isNumber }.last.flatMap { Int($0) }
            let letters = rest[start...].prefix(while: \.isLetter)
            let text = String(letters)
            words.append(
                TypedWord(
                    text: text, isKnown: Share.isWord(text), line: line, isLabel: start < labelEnd,
                    number: number.flatMap { $0 < 100 ? $0 : nil }))
            rest = rest[letters.endIndex...]
        }
        return words
    }
}
