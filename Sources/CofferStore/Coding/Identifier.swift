import CofferCrypto

/// 128 bits that name one thing of the kind `Of`. Ids sort as their bytes do.
package struct Identifier<Of>: Hashable, Comparable, Sendable, CustomStringConvertible {
    package static var size: Int { 16 }
    package static var zero: Self { Self(high: 0, low: 0) }

    let high: UInt64
    let low: UInt64

    init(high: UInt64, low: UInt64) { (self.high, self.low) = (high, low) }

    package init?(bytes: [UInt8]) { self.init(bytes: bytes[...]) }

    package init?(bytes: ArraySlice<UInt8>) {
        guard bytes.count == Self.size else { return nil }
        self.init(leading: bytes)
    }

    /// The same bits, as another kind of id.
    package init<Other>(_ other: Identifier<Other>) { self.init(high: other.high, low: other.low) }

    /// An id that every device derives alike from the same context.
    package init(derivedFrom context: Context) { self.init(leading: SHA256.hash(context.bytes)[...]) }

    private init(leading bytes: ArraySlice<UInt8>) {
        high = bytes.prefix(8).reduce(0) { $0 << 8 | UInt64($1) }
        low = bytes.dropFirst(8).prefix(8).reduce(0) { $0 << 8 | UInt64($1) }
    }

    package static func random() -> Self {
        var words: (UInt64, UInt64) = (0, 0)
        withUnsafeMutableBytes(of: &words, Random.fill)
        return Self(high: words.0, low: words.1)
    }

    package var bytes: [UInt8] { withUnsafeBytes(of: (high.bigEndian, low.bigEndian)) { Array($0) } }
    package var description: String { bytes.hex }

    package static func < (left: Self, right: Self) -> Bool { (left.high, left.low) < (right.high, right.low) }
}
