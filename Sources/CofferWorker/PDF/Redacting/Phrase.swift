import CPoppler

/// Text reduced to its letters and digits, without case, accents or ligatures, so that it is found however it is set.
struct Phrase {
    private(set) var letters: [Unicode.Scalar] = []
    /// For each letter, whether a space or a sign comes before it.
    private var startsWord: [Bool] = []
    /// For each letter, its position among the scalars that were given.
    private var origins: [Int] = []

    /// A shorter phrase with one letter changed is too likely to be another word.
    private static let shortestMisread = 5

    init(_ text: String) { self.init(Array(text.unicodeScalars)) }

    /// - Parameter breaks: Positions at which a word starts although no space comes before it.
    init(_ scalars: [Unicode.Scalar], breaks: Set<Int> = []) {
        var isAfterGap = true
        for (position, scalar) in scalars.enumerated() {
            if breaks.contains(position) { isAfterGap = true }
            for part in Self.decomposed(scalar) {
                let properties = part.properties
                if [.nonspacingMark, .format].contains(properties.generalCategory) { continue }
                guard properties.isAlphabetic || properties.numericType != nil else {
                    isAfterGap = true
                    continue
                }
                for letter in properties.uppercaseMapping.unicodeScalars {
                    letters.append(letter)
                    startsWord.append(isAfterGap || part.isUnspaced)
                    origins.append(position)
                    isAfterGap = part.isUnspaced
                }
            }
        }
    }

    /// The positions of each occurrence of `sought`. It may be part of a longer word. If it is spaced or hyphenated
    /// otherwise than it was typed, it must be whole words or too long to be there by chance.
    /// - Parameter confidence: Of OCR, by position. It allows for look-alikes, and for one wrong letter where unsure.
    func occurrences(of sought: Phrase, confidence: [Double]? = nil) -> [ClosedRange<Int>] {
        guard !sought.letters.isEmpty else { return [] }
        let (own, wanted) =
            confidence == nil ? (letters, sought.letters) : (letters.map(Self.shape), sought.letters.map(Self.shape))
        var (found, start) = ([ClosedRange<Int>](), 0)
        while start < own.count {
            var same = 0
            while same < wanted.count, start + same < own.count, own[start + same] == wanted[same] { same += 1 }
            func isWhole(to end: Int) -> Bool { startsWord[start] && (end == own.count || startsWord[end]) }
            var end: Int?
            if same == wanted.count {
                let isSetAlike = startsWord[start + 1..<start + same] == sought.startsWord[1...]
                let isUnmistakable = same >= (startsWord[start] ? Self.shortestMisread + 1 : 2 * Self.shortestMisread)
                if isSetAlike || isUnmistakable || isWhole(to: start + same) { end = start + same }
            } else if let confidence, wanted.count >= Self.shortestMisread, startsWord[start],
                confidence[origins[min(start + same, own.count - 1)]] < 80
            {
                // A letter was changed, dropped or added.
                end =
                    [(1, 1), (0, 1), (1, 0)].lazy.compactMap { read, typed -> Int? in
                        let (next, rest) = (start + same + read, wanted[(same + typed)...])
                        let fits =
                            next <= own.count && own[next...].starts(with: rest) && isWhole(to: next + rest.count)
                        return fits ? next + rest.count : nil
                    }.first
            }
            if let end { found.append(origins[start]...origins[end - 1]) }
            start = end ?? start + 1
        }
        return found
    }

    private static func shape(_ letter: Unicode.Scalar) -> Unicode.Scalar {
        switch letter {
        case "0": "O"
        case "1", "L": "I"
        default: letter
        }
    }

    private static func decomposed(_ scalar: Unicode.Scalar) -> [Unicode.Scalar] {
        guard !scalar.isASCII else { return [scalar] }
        var parts = [gunichar](repeating: 0, count: Int(G_UNICHAR_MAX_DECOMPOSITION_LENGTH))
        let count = g_unichar_fully_decompose(scalar.value, 1, &parts, gsize(parts.count))
        return parts.prefix(Int(count)).compactMap { Unicode.Scalar($0) }
    }
}
