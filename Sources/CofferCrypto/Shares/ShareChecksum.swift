/// RS1024, the Reed-Solomon code that is a share's last three words. It notices any three wrong words.
enum ShareChecksum {
    static let length = 3

    private static let generator: [UInt32] = [
        0x00e0_e040, 0x01c1_c080, 0x0383_8100, 0x0707_0200, 0x0e0e_0009, 0x1c0c_2412, 0x3808_6c24, 0x3090_fc48,
        0x21b1_f890, 0x03f3_f120,
    ]

    /// Zero for a good share. With zeros in the checksum's place, it is the checksum.
    static func residue(of symbols: [UInt16], isExtendable: Bool) -> UInt32 {
        let start = (isExtendable ? "shamir_extendable" : "shamir").utf8.reduce(1) { step($0) ^ UInt32($1) }
        return symbols.reduce(start) { step($0) ^ UInt32($1) } ^ 1
    }

    /// The position, from 0, of the one word that would explain a bad checksum. What the word should be stays unsaid:
    /// with three or more wrong, a mended share could be a false one.
    static func suspect(in symbols: [UInt16], isExtendable: Bool) -> Int? {
        let residue = residue(of: symbols, isExtendable: isExtendable)
        // The code is linear, so the residue is that of the error alone.
        for error in 1..<UInt32(1024) {
            var effect = error
            for position in symbols.indices.reversed() {
                if effect == residue { return position }
                effect = step(effect)
            }
        }
        return nil
    }

    private static func step(_ state: UInt32) -> UInt32 {
        var (next, top) = ((state & 0xf_ffff) << 10, state >> 20)
        for term in generator {
            next ^= term & (0 &- (top & 1))
            top >>= 1
        }
        return next
    }
}
