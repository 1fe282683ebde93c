import CofferCrypto

/// Words in a text that are a share, or were meant to be one.
package struct TypedShare {
    /// How many words a share of a phrase has.
    package static let length = 20
    /// Shares of a 256-bit secret are found too, so that they can be told from mistyped ones.
    private static let lengths = [length, 33]
    /// Prose has words of the list by chance, but not this many together.
    private static let fewestKnown = 8

    package let words: [String]
    /// Where it starts, from 1.
    let line: Int

    /// A good share is found by its checksum, whatever is around it. In the rest, lines that are mostly words of the
    /// list are taken for mistyped shares.
    package static func all(in text: String) -> [TypedShare] {
        let words = TypedWord.all(in: text)
        let texts = words.map(\.text)
        var (found, start, position): ([TypedShare], Int, Int) = ([], 0, 0)
        while position < words.count {
            let ends = words[position].isKnown ? lengths.map { position + $0 }.filter { $0 <= words.count } : []
            guard let end = ends.first(where: { Share.hasGoodChecksum(texts[position..<$0]) }) else {
                position += 1
                continue
            }
            found += mistyped(in: words[start..<position]) + [TypedShare(words[position..<end])]
            (start, position) = (end, end)
        }
        return found + mistyped(in: words[start...])
    }

    private init(_ words: ArraySlice<TypedWord>) {
        (self.words, line) = (words.map(\.text), words.first?.line ?? 1)
    }

    private static func mistyped(in words: ArraySlice<TypedWord>) -> [TypedShare] {
        var lines: [[TypedWord]] = []
        for word in words where !word.isLabel {
            if lines.last?.last?.line == word.line { lines[lines.count - 1].append(word) } else { lines.append([word]) }
        }
        let passages = lines.split { line in line.count > 1 && 2 * line.count(where: \.isKnown) < line.count }
        return passages.flatMap(divide).filter { $0.count(where: \.isKnown) >= fewestKnown }.map { words in
            var words = words[...]
            while words.count > length, words.first?.isKnown == false { words.removeFirst() }
            while words.count > length, words.last?.isKnown == false { words.removeLast() }
            return TypedShare(words)
        }
    }

    /// Parts mistyped shares that follow one another, at the line end nearest to a share's length.
    private static func divide(_ lines: ArraySlice<[TypedWord]>) -> [[TypedWord]] {
        var (shares, current): ([[TypedWord]], [TypedWord]) = ([], [])
        var left = lines.reduce(0) { $0 + $1.count }
        for line in lines {
            let isLongEnough = 2 * (length - current.count) < line.count
            if isLongEnough && left >= length - 2 || line.count >= length - 2 && !current.isEmpty {
                shares.append(current)
                current = []
            }
            current += line
            left -= line.count
        }
        return shares + [current]
    }
}
