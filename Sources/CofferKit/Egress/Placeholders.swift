/// Takes the user's protected names out of a text, and puts them back into the answer. It does no I/O.
///
/// A name matches as search matches: whole words, whatever their case, accents and the gaps between them. Each word of
/// a name also matches alone, since to replace too much costs little.
package struct Placeholders: Sendable {
    private static let opening = "[NAME_"

    /// The longest first.
    private let names: [[[UInt8]]]
    private let parts: Set<[UInt8]>
    /// What each number stands for, as it was first written.
    private var originals: [Int: String] = [:]
    private var numbers: [[[UInt8]]: Int] = [:]

    init(_ protected: [String]) {
        let spellings =
            protected
            + protected.map { name in
                zip("äöüÄÖÜ", ["ae", "oe", "ue", "Ae", "Oe", "Ue"]).reduce(name) {
                    $0.replacing(String($1.0), with: $1.1)
                }
            }
        names = Set(spellings.map(Tokenizer.words)).filter { !$0.isEmpty }.sorted { $0.count > $1.count }
        // Joined too, as in an address or a file's name.
        parts = Set(names.joined() + names.map { Array($0.joined()) }).filter {
            String(decoding: $0, as: UTF8.self).count > 1 && !Terms.isCommon($0)
        }
    }

    /// With an `s` or digits after it too, and a longer one anywhere in a word.
    private func isPart(_ word: [UInt8]) -> Bool {
        let letters = word.filter { !(0x30...0x39).contains($0) }
        return parts.contains(word) || parts.contains(letters)
            || parts.contains {
                $0.count > 2 && letters == $0 + [UInt8(ascii: "s")] || $0.count > 4 && word.firstRange(of: $0) != nil
            }
    }

    var isEmpty: Bool { names.isEmpty }

    mutating func masking(_ texts: [String]) -> [String] {
        guard !isEmpty else { return texts }
        // A number that the texts themselves spell must not be taken for a name.
        let taken = Set(texts.flatMap { $0.matches(of: Self.pattern).compactMap { Int($0.1) } })
        return texts.map { masking(Array($0.composed.utf8), avoiding: taken) }
    }

    /// Models drop the brackets or change the case now and then.
    package func restoring(_ text: String) -> String {
        guard !originals.isEmpty else { return text }
        return text.replacing(Self.pattern) { match in
            guard let name = Int(match.1).flatMap({ originals[$0] }) else { return String(match.0) }
            let isBracketed = match.0.hasPrefix("[") && match.0.hasSuffix("]")
            return isBracketed ? name : (match.0.hasPrefix("[") ? "[" : "") + name + (match.0.hasSuffix("]") ? "]" : "")
        }
    }

    /// Restores the part of a growing text that no later piece can change, and takes it off.
    package func takeSettled(from pending: inout String) -> String {
        let open =
            originals.isEmpty ? nil : pending.suffix(16).firstMatch(of: /(?i)\[?(?:N(?:A(?:M(?:E(?:_[0-9]*)?)?)?)?)?\z/)
        let end = open?.range.lowerBound ?? pending.endIndex
        defer { pending.removeSubrange(..<end) }
        return restoring(String(pending[..<end]))
    }

    private static var pattern: Regex<(Substring, Substring)> { /(?i)\[?NAME_([0-9]{1,6})\]?/ }

    private mutating func masking(_ text: [UInt8], avoiding taken: Set<Int>) -> String {
        var tokens: [Tokenizer.Token] = []
        Tokenizer.scan(text) { token in
            // A name that was hyphenated at a line's end takes the place of its halves.
            guard !token.isRejoined || isPart(token.bytes) else { return }
            if token.isRejoined { tokens.removeLast(min(2, tokens.count)) }
            tokens.append(token)
        }
        var (result, done, position): ([UInt8], Int, Int) = ([], 0, 0)
        while position < tokens.count {
            let start = tokens[position].range.lowerBound
            let word = tokens[position].bytes
            let found =
                names.first { tokens[position...].lazy.map(\.bytes).starts(with: $0) } ?? (isPart(word) ? [word] : nil)
            position += found?.count ?? 1
            guard let found, start >= done else { continue }
            let end = tokens[position - 1].range.upperBound
            var number = numbers[found] ?? (originals.keys.max() ?? 0) + 1
            while taken.contains(number) { number += 1 }
            if originals[number] == nil {
                let written = String(decoding: text[start..<end], as: UTF8.self).replacing("-\n", with: "")
                (numbers[found], originals[number]) = (
                    number, written.split(whereSeparator: \.isWhitespace).joined(separator: " ")
                )
            }
            result += text[done..<start] + "\(Self.opening)\(number)]".utf8
            done = end
        }
        return String(decoding: result + text[done...], as: UTF8.self)
    }
}
