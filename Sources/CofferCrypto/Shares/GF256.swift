/// The field of bytes that AES uses. No branch or address depends on a value, since values are secret.
enum GF256 {
    static func product(_ left: UInt8, _ right: UInt8) -> UInt8 {
        var (sum, term) = (UInt8(0), left)
        for bit in 0..<UInt8(8) {
            sum ^= term & (0 &- (right &>> bit & 1))
            term = term &<< 1 ^ 0x1b & (0 &- (term &>> 7))
        }
        return sum
    }

    /// The 254th power, since every value but zero has 1 as its 255th.
    static func inverse(_ value: UInt8) -> UInt8 {
        var (result, square) = (UInt8(1), value)
        for _ in 1..<8 {
            square = product(square, square)
            result = product(result, square)
        }
        return result
    }
}
