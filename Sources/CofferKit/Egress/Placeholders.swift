/// Takes the user's protected names out of a text, and puts them back into the answer. It does no I/O.
///
/// A name matches as search matches: whole words, whatever their case, accents and the gaps between them. A word of a
/// longer name also matches alone, unless it is written in small letters, as "bank" of "Bank of Orkney" would be.
package struct Placeholders: Sendable {
    private static let opening = "[NAME_"

    /// The longest first.
    private let names: [(words: [[UInt8]], isPart: Bool)]
    /// What each number stands for, as it was first written.
    private var originals: [Int: String] = [:]
    private var numbers: [[[UInt8]]: Int] = [:]

    init(_ protected: [String]) {
        let whole = protected.map(Tokenizer.words).filter { !$0.isEmpty }
        // As in an address or a file's name.
        let joined = whole.filter { $0.count > 1 }.map { [Array($0.joined())] }
        let parts = whole.filter { $0.count > 1 }.joined().filter {
            String(decoding: $0, as: UTF8.self).count > 2 && !Terms.isCommon($0)
        }
        names = (whole + joined).sorted { $0.count > $1.count }.map { ($0, false) } + parts.map { ([$0], true) }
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
        let open = originals.isEmpty ? nil : pending.firstMatch(of: /(?i)\[?(?:N(?:A(?:M(?:E(?:_[0-9]*)?)?)?)?)?\z/)
        let end = open?.range.lowerBound ?? pending.endIndex
        defer { pending.removeSubrange(..<end) }
        return restoring(String(pending[..<end]))
    }

    private static var pattern: Regex<(Substring, Substring)> { /(?i)\[?NAME_([0-9]{1,6})\]?/ }

    private mutating func masking(_ text: [UInt8], avoiding taken: Set<Int>) -> String {
        var tokens: [Tokenizer.Token] = []
        Tokenizer.scan(text) { token in
            // A name that was hyphenated at a line's end takes the place of its halves.
            guard !token.isRejoined || names.contains(where: { $0.words.contains(token.bytes) }) else { return }
            if token.isRejoined { tokens.removeLast(min(2, tokens.count)) }
            tokens.append(token)
        }
        var (result, done, position): ([UInt8], Int, Int) = ([], 0, 0)
        while position < tokens.count {
            let start = tokens[position].range.lowerBound
            let found = names.first { words, isPart in
                tokens[position...].lazy.map(\.bytes).starts(with: words)
                    && !(isPart
                        && String(decoding: text[tokens[position].range], as: UTF8.self).first?.isLowercase == true)
            }
            position += found?.words.count ?? 1
            guard let found, start >= done else { continue }
            let end = tokens[position - 1].range.upperBound
            var number = numbers[found.words] ?? (originals.keys.max() ?? 0) + 1
            while taken.contains(number) { number += 1 }
            if originals[number] == nil {
                let written = String(decoding: text[start..<end], as: UTF8.self).replacing("-\n", with: "")
                (numbers[found.words], originals[number]) = (
                    number, written.split(whereSeparator: \.isWhitespace).joined(separator: " ")
                )
            }
            result += text[done..<start] + "\(Self.opening)\(number)]".utf8
            done = end
        }
        return String(decoding: result + text[done...], as: UTF8.self)
    }
}
