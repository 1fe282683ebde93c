import CUTF8Proc

/// Cuts text into the folded words that are indexed and searched for.
///
/// In scripts that are written without spaces, each character is a word. A query's characters are then a phrase,
/// which finds them anywhere in a sentence with no dictionary.
struct Tokenizer {
    struct Token {
        let bytes: [UInt8]
        /// Where it stands in the text's UTF-8.
        let range: Range<Int>
        /// The two halves of a word that was hyphenated at a line's end, given after both.
        let isRejoined: Bool
    }

    private enum Class { case letter, alone, mark, gap }

    private var word: [UInt8] = []
    private var range = 0..<0
    private var isAlone = false
    private var firstHalf: Token?

    /// `text` is composed UTF-8.
    static func scan(_ text: [UInt8], _ emit: (Token) -> Void) {
        var tokenizer = Tokenizer()
        var position = 0
        while position < text.count {
            let byte = text[position]
            if byte >= 0x80 {
                position += tokenizer.takeScalar(at: position, of: text, emit)
                continue
            }
            if (byte | 0x20) &- 0x61 < 26 || byte &- 0x30 < 10 {
                if tokenizer.isAlone { tokenizer.end(in: text, emit) }
                tokenizer.extend(to: position..<position + 1)
                tokenizer.word.append(byte | 0x20)
            } else {
                tokenizer.end(in: text, emit)
            }
            position += 1
        }
        tokenizer.end(in: text, emit)
    }

    static func words(in text: String) -> [[UInt8]] {
        var words: [[UInt8]] = []
        scan(Array(text.composed.utf8)) { if !$0.isRejoined { words.append($0.bytes) } }
        return words
    }

    /// The words with spaces between them, which FTS5's plainest tokenizer takes as they are.
    static func spaced(_ text: [UInt8]) -> [UInt8] {
        var (words, rejoined): ([UInt8], [UInt8]) = ([], [])
        words.reserveCapacity(text.count)
        scan(text) { token in
            if token.isRejoined {
                rejoined += token.bytes + [0x20]
            } else {
                words += token.bytes
                words.append(0x20)
            }
        }
        return words + rejoined
    }

    /// Returns the scalar's length in bytes.
    private mutating func takeScalar(at position: Int, of text: [UInt8], _ emit: (Token) -> Void) -> Int {
        var value: Int32 = 0
        let length = text[position...].withUnsafeBufferPointer { utf8proc_iterate($0.baseAddress, $0.count, &value) }
        guard length > 0, let scalar = Unicode.Scalar(UInt32(value)) else {
            end(in: text, emit)
            return 1
        }
        // "™" and "²" fold to letters and digits, which are no part of the word before them.
        let standsApart = [UTF8PROC_CATEGORY_SO, UTF8PROC_CATEGORY_NO].contains(utf8proc_category(value))
        if standsApart { end(in: text, emit) }
        Folding.fold(scalar) { part in
            let kind = Self.classify(part)
            if kind == .gap || kind == .alone || kind == .letter && isAlone { end(in: text, emit) }
            guard kind != .gap else { return }
            if kind == .alone { isAlone = true }
            extend(to: position..<position + length)
            word += part.utf8
        }
        if standsApart { end(in: text, emit) }
        return length
    }

    private mutating func extend(to part: Range<Int>) {
        range = (word.isEmpty ? part.lowerBound : range.lowerBound)..<part.upperBound
    }

    private mutating func end(in text: [UInt8], _ emit: (Token) -> Void) {
        guard !word.isEmpty else { return }
        emit(Token(bytes: word, range: range, isRejoined: false))
        if let half = firstHalf, range.lowerBound == half.range.upperBound + 2 {
            emit(Token(bytes: half.bytes + word, range: half.range.lowerBound..<range.upperBound, isRejoined: true))
        }
        let next = range.upperBound
        let isHyphenated = next + 1 < text.count && text[next] == 0x2D && text[next + 1] == 0x0A
        firstHalf = isHyphenated ? Token(bytes: word, range: range, isRejoined: false) : nil
        word.removeAll(keepingCapacity: true)
        isAlone = false
    }

    private static func classify(_ scalar: Unicode.Scalar) -> Class {
        let category = utf8proc_category(Int32(scalar.value)).rawValue
        if (UTF8PROC_CATEGORY_MN.rawValue...UTF8PROC_CATEGORY_ME.rawValue).contains(category) { return .mark }
        guard (UTF8PROC_CATEGORY_LU.rawValue...UTF8PROC_CATEGORY_NO.rawValue).contains(category) else { return .gap }
        switch scalar.value {
        case 0x2B9...0x2BC: return .gap  // Apostrophes that Unicode counts as letters.
        case 0xE00...0xEFF, 0x1000...0x109F, 0x1780...0x17FF: return .alone  // Thai, Lao, Myanmar, Khmer.
        case 0x1100...0x11FF, 0x2E80...0x9FFF, 0xAC00...0xD7FF, 0xF900...0xFAFF, 0x20000...0x3FFFF: return .alone
        default: return .letter
        }
    }
}
