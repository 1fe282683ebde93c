import CofferCrypto

/// The sizes that objects may have.
package enum Padding {
    package static let smallest = 4096

    /// The next Padmé size (Nikitin and others, 2019), which shows only the top few bits of a length and wastes
    /// under 7% of it.
    package static func paddedSize(_ length: Int) -> Int {
        guard length > smallest else { return smallest }
        let exponent = highestBit(length)
        let mask = 1 << (exponent - highestBit(exponent) - 1) - 1
        return (length + mask) & ~mask
    }

    /// The least plain length, from `length` up, whose sealed stream has a padded size.
    package static func paddedPlainLength(_ length: Int) -> Int {
        var size = paddedSize(SealedStream.sealedLength(forPlain: length))
        while true {
            if let plain = SealedStream.plainLength(forSealed: size) { return plain }
            size = paddedSize(size + 1)
        }
    }

    private static func highestBit(_ value: Int) -> Int { Int.bitWidth - 1 - value.leadingZeroBitCount }
}
