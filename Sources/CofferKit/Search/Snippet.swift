/// A line of an item's text around what a search found.
public struct Snippet: Sendable, Equatable {
    /// A run of the line that either is or is not one of the query's words.
    public struct Part: Sendable, Equatable {
        /// The text, with each run of white space as one space.
        public let text: String
        /// Whether the query found it.
        public let isMatch: Bool
    }

    /// The line, in order.
    public let parts: [Part]

    /// The line as plain text.
    public var text: String { parts.map(\.text).joined() }
}

/// Where a query's phrases stand in one text.
struct Matches {
    private static let bytesBefore = 50
    private static let bytesInAll = 170

    private let text: [UInt8]
    /// In order of position.
    private var found: [(range: Range<Int>, phrase: Int)] = []

    var ranges: [Range<Int>] { found.map(\.range) }

    init(of phrases: [Query.Phrase], in text: [UInt8]) {
        self.text = text
        guard !phrases.isEmpty else { return }
        // For each phrase, the runs of words that match it so far.
        var open = [[(start: Int, matched: Int)]](repeating: [], count: phrases.count)
        Tokenizer.scan(text) { token in
            for (number, phrase) in phrases.enumerated() {
                func fits(_ position: Int) -> Bool {
                    let word = phrase.words[position]
                    let mayGoOn = phrase.isPrefix && position == phrase.words.count - 1
                    return mayGoOn ? token.bytes.starts(with: word) : token.bytes == word
                }
                if phrase.words.count == 1 {
                    if fits(0) { found.append((token.range, number)) }
                } else if !token.isRejoined, !open[number].isEmpty || fits(0) {
                    let runs = (open[number] + [(token.range.lowerBound, 0)]).filter { fits($0.matched) }
                    open[number] = runs.map { ($0.start, $0.matched + 1) }.filter { $0.1 < phrase.words.count }
                    for run in runs where run.matched + 1 == phrase.words.count {
                        found.append((run.start..<token.range.upperBound, number))
                    }
                }
            }
        }
        found.sort { $0.range.lowerBound < $1.range.lowerBound }
    }

    var isEmpty: Bool { found.isEmpty }

    /// The page of each match, counted from 1.
    private var pageNumbers: [Int] {
        var (page, position) = (1, 0)
        return found.map { match in
            page += text[position..<match.range.lowerBound].count { $0 == Pages.separator }
            position = match.range.lowerBound
            return page
        }
    }

    /// The line with the most different phrases, or the start of the text if there is no match.
    func summary() -> (snippet: Snippet, page: Int?, pages: [Int]) {
        let pages = pageNumbers
        func variety(from first: Int) -> Int {
            let limit = found[first].range.lowerBound + Self.bytesInAll - Self.bytesBefore
            let near = (first..<found.count).prefix { found[$0].range.lowerBound < limit && pages[$0] == pages[first] }
            return Set(near.map { found[$0].phrase }).count
        }
        var best: (index: Int, variety: Int)?
        let most = Set(found.map(\.phrase)).count
        for index in found.indices where best?.variety != most {
            let variety = variety(from: index)
            if variety > best?.variety ?? 0 { best = (index, variety) }
        }
        let start = text.firstIndex { $0 > 0x20 } ?? 0
        let anchor = best.map { found[$0.index].range } ?? start..<start
        return (snippet(around: anchor), best.map { pages[$0.index] }, Set(pages).sorted())
    }

    private func snippet(around anchor: Range<Int>) -> Snippet {
        var start = max(0, anchor.lowerBound - Self.bytesBefore)
        start = text[start..<anchor.lowerBound].lastIndex(of: Pages.separator).map { $0 + 1 } ?? start
        var end = min(text.count, max(anchor.upperBound, start + Self.bytesInAll))
        end = text[anchor.upperBound..<end].firstIndex(of: Pages.separator) ?? end
        let isCutBefore = start > 0 && text[start - 1] != Pages.separator
        let isCutAfter = end < text.count && text[end] != Pages.separator
        // Cut between words or, where there are no spaces, between characters.
        if isCutBefore { start = text[start..<anchor.lowerBound].firstIndex { $0 <= 0x20 } ?? start }
        if isCutAfter { end = text[anchor.upperBound..<end].lastIndex { $0 <= 0x20 } ?? end }
        while start < anchor.lowerBound, text[start] & 0xc0 == 0x80 { start += 1 }
        while end > anchor.upperBound, end < text.count, text[end] & 0xc0 == 0x80 { end -= 1 }
        while start < anchor.lowerBound, text[start] <= 0x20 { start += 1 }
        while end > anchor.upperBound, text[end - 1] <= 0x20 { end -= 1 }

        var parts = isCutBefore ? [Snippet.Part(text: "…", isMatch: false)] : []
        var position = start
        func append(upTo limit: Int, isMatch: Bool) {
            guard limit > position else { return }
            var bytes: [UInt8] = []
            for byte in text[position..<limit] where byte > 0x20 || bytes.last != 0x20 { bytes.append(max(byte, 0x20)) }
            parts.append(Snippet.Part(text: String(decoding: bytes, as: UTF8.self), isMatch: isMatch))
            position = limit
        }
        for (range, _) in found where range.overlaps(start..<end) {
            append(upTo: range.lowerBound, isMatch: false)
            append(upTo: min(end, range.upperBound), isMatch: true)
        }
        append(upTo: end, isMatch: false)
        return Snippet(parts: parts + (isCutAfter ? [Snippet.Part(text: "…", isMatch: false)] : []))
    }
}
