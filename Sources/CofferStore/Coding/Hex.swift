extension [UInt8] {
    /// Lower-case hexadecimal.
    package var hex: String {
        String(unsafeUninitializedCapacity: count * 2) { text in
            for index in 0..<count * 2 {
                let digit = index % 2 == 0 ? self[index / 2] >> 4 : self[index / 2] & 15
                text[index] = digit + (digit < 10 ? 48 : 87)
            }
            return count * 2
        }
    }

    /// Nil unless the text is whole pairs of lower-case hexadecimal digits.
    package init?(hex text: some Collection<UInt8>) {
        let digits: [UInt8] = text.compactMap {
            (48...57).contains($0) ? $0 - 48 : (97...102).contains($0) ? $0 - 87 : nil
        }
        guard digits.count == text.count, digits.count % 2 == 0 else { return nil }
        self = stride(from: 0, to: digits.count, by: 2).map { digits[$0] << 4 | digits[$0 + 1] }
    }
}
