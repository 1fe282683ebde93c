/// A share as words of ten bits: four of header, then the value with zeros before it, then the checksum.
extension Share {
    package enum Problem: Error, Equatable {
        /// Positions count from 1.
        case unknownWord(String, position: Int, nearest: [String])
        case wrongCount(Int)
        case wrongChecksum(suspect: Int?)
        /// The checksum is good, but the standard forbids the padding or the group threshold.
        case malformed
    }

    private static let list = shareWords.split(whereSeparator: \.isWhitespace).map(String.init)
    /// Four letters identify a word.
    private static let starts = Dictionary(list.enumerated().map { ($1.prefix(4), $0) }) { first, _ in first }
    private static let headerLength = 4
    private static let overhead = headerLength + ShareChecksum.length

    /// Reads words in lower case, whole or cut to four letters or more.
    package init(words: [String]) throws(Problem) {
        var symbols = [UInt16](repeating: 0, count: words.count)
        defer { symbols.wipe() }
        for (position, word) in words.enumerated() {
            guard let symbol = Self.symbol(for: word) else {
                throw .unknownWord(word, position: position + 1, nearest: WordList.nearest(to: word, among: Self.list))
            }
            symbols[position] = symbol
        }
        let bits = 10 * (symbols.count - Self.overhead)
        let padding = bits % 16
        guard bits >= 128, padding <= 8 else { throw .wrongCount(symbols.count) }
        guard Self.hasGoodChecksum(symbols) else { throw .wrongChecksum(suspect: Self.suspect(in: symbols)) }

        var cursor = 0
        func take(_ width: Int) -> Int {
            defer { cursor += width }
            return (cursor..<cursor + width).reduce(0) { $0 << 1 | Int(symbols[$1 / 10] >> (9 - $1 % 10) & 1) }
        }
        let (identifier, isExtendable, exponent, group) = (take(15), take(1) == 1, take(4), take(4))
        let set = ShareSet(
            identifier: identifier, isExtendable: isExtendable, exponent: exponent, groupThreshold: take(4) + 1,
            groupCount: take(4) + 1, secretSize: (bits - padding) / 8)
        let (member, threshold) = (take(4), take(4) + 1)
        guard take(padding) == 0, set.groupThreshold <= set.groupCount else { throw .malformed }
        let value = SecretBytes(count: set.secretSize) { bytes in
            for index in bytes.indices { bytes[index] = UInt8(truncatingIfNeeded: take(8)) }
        }
        self.init(set: set, group: group, member: member, threshold: threshold, value: value)
    }

    package var words: [String] {
        let valueLength = (value.count * 8 + 9) / 10
        var symbols = [UInt16](repeating: 0, count: Self.overhead + valueLength)
        defer { symbols.wipe() }
        var cursor = 0
        func put(_ number: Int, _ width: Int) {
            for bit in (0..<width).reversed() {
                symbols[cursor / 10] |= UInt16(number >> bit & 1) << (9 - cursor % 10)
                cursor += 1
            }
        }
        put(set.identifier, 15)
        put(set.isExtendable ? 1 : 0, 1)
        for field in [set.exponent, group, set.groupThreshold - 1, set.groupCount - 1, member, threshold - 1] {
            put(field, 4)
        }
        put(0, valueLength * 10 - value.count * 8)
        value.withBytes { for byte in $0 { put(Int(byte), 8) } }
        put(Int(ShareChecksum.residue(of: symbols, isExtendable: set.isExtendable)), 10 * ShareChecksum.length)
        return symbols.map { Self.list[Int($0)] }
    }

    /// Whether a share can have this word.
    package static func isWord(_ typed: String) -> Bool { symbol(for: typed) != nil }

    /// Whether words end in their own checksum, as one run in a billion does by chance.
    package static func hasGoodChecksum(_ words: some Collection<String>) -> Bool {
        var symbols = words.compactMap(symbol)
        defer { symbols.wipe() }
        return symbols.count == words.count && hasGoodChecksum(symbols)
    }

    private static func symbol(for typed: String) -> UInt16? {
        starts[typed.prefix(4)].flatMap { list[$0].hasPrefix(typed) ? UInt16($0) : nil }
    }

    private static func isExtendable(_ symbols: [UInt16]) -> Bool { symbols.count > 1 && symbols[1] & 0x10 != 0 }

    private static func hasGoodChecksum(_ symbols: [UInt16]) -> Bool {
        ShareChecksum.residue(of: symbols, isExtendable: isExtendable(symbols)) == 0
    }

    /// The second word says which of two checksums applies, and it may itself be the wrong one.
    private static func suspect(in symbols: [UInt16]) -> Int? {
        guard ShareChecksum.suspect(in: symbols, isExtendable: !isExtendable(symbols)) != 1 else { return 2 }
        return ShareChecksum.suspect(in: symbols, isExtendable: isExtendable(symbols)).map { $0 + 1 }
    }
}
