import Glibc

extension Array {
    /// A binary search, in elements that are sorted by `start`.
    func lastIndex(startingAtOrBefore offset: Int, by start: (Element) -> Int) -> Int? {
        var (low, high) = (0, count)
        while low < high {
            let middle = (low + high) / 2
            if start(self[middle]) <= offset { low = middle + 1 } else { high = middle }
        }
        return low > 0 ? low - 1 : nil
    }
}

extension [UInt8] {
    init(_ number: Int, width: Int, isLittleEndian: Bool = false) {
        self = (0..<width).map { UInt8(truncatingIfNeeded: number >> (8 * (isLittleEndian ? $0 : width - 1 - $0))) }
    }

    init(latin1 text: String) { self = text.unicodeScalars.map { UInt8(truncatingIfNeeded: $0.value) } }

    /// - Parameter mark: In Latin-1.
    func has(_ mark: String, at offset: Int = 0) -> Bool { dropFirst(offset).starts(with: [UInt8](latin1: mark)) }

    func padded(to length: Int, with byte: UInt8 = 0) -> [UInt8] {
        self + [UInt8](repeating: byte, count: Swift.max(0, length - count))
    }
}

extension Collection<UInt8> {
    var latin1: String { String(String.UnicodeScalarView(map(Unicode.Scalar.init))) }
}

extension UnsafeRawBufferPointer {
    func offset(of mark: [UInt8], from start: Int = 0) -> Int? {
        guard let base = baseAddress, let first = mark.first else { return nil }
        var next = start
        while next + mark.count <= count, let hit = memchr(base + next, Int32(first), count - mark.count + 1 - next) {
            next = UnsafeRawPointer(hit) - base
            if memcmp(hit, mark, mark.count) == 0 { return next }
            next += 1
        }
        return nil
    }
}

extension Set<String> {
    /// Names with white space between them. A `_` stands for a space in a name.
    init(words: String) {
        self.init(words.split(whereSeparator: \.isWhitespace).map { String($0.map { $0 == "_" ? " " : $0 }) })
    }
}
