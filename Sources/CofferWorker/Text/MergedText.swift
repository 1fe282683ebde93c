/// A page's text gathered from several sources, which often repeat each other.
struct MergedText {
    private(set) var whole: String

    init(_ first: String) { whole = Self.withoutLigatures(first) }

    /// Adds each line that has a word which the earlier sources lack.
    mutating func addNew(lines: [String]) {
        guard !lines.isEmpty else { return }
        let known = Set(Self.words(in: whole))
        for line in lines where !Self.words(in: line).allSatisfy(known.contains) {
            if !whole.isEmpty, !whole.hasSuffix("\n") { whole += "\n" }
            whole += Self.withoutLigatures(line)
        }
    }

    private static func words(in text: String) -> [Substring] {
        text.lowercased().split { !$0.isLetter && !$0.isNumber }
    }

    /// Typeset text holds "ﬁ" as one character, which nobody types in a search.
    private static func withoutLigatures(_ text: String) -> String {
        let letters = ["ff", "fi", "fl", "ffi", "ffl", "st", "st"]
        var result = String.UnicodeScalarView()
        for scalar in text.unicodeScalars {
            let index = Int(scalar.value) - 0xFB00
            if letters.indices.contains(index) {
                result += letters[index].unicodeScalars
            } else {
                result.append(scalar)
            }
        }
        return String(result)
    }
}
