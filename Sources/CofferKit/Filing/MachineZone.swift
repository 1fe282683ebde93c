/// The lines of capitals and `<` at the foot of a passport or an identity card, as in ICAO Doc 9303.
struct MachineZone {
    /// Nil if its check digit does not fit.
    private(set) var expiry: CalendarDate?

    init?(in text: Substring) {
        let lines = text.split(whereSeparator: \.isNewline).map { Array($0.utf8.filter { $0 != 0x20 }) }
            .filter { (28...48).contains($0.count) && $0.count { !(0x30...0x5a).contains($0) } <= 2 }
        guard lines.contains(where: { $0.count { $0 == UInt8(ascii: "<") } >= 4 }) else { return nil }
        // In every layout, the birth and its check digit, the sex, and the expiry and its check digit stand together.
        for line in lines {
            for start in 0...line.count - 15 where "MFX<".utf8.contains(line[start + 7]) {
                guard Self.checked(line[start..<start + 7]) != nil,
                    let digits = Self.checked(line[start + 8..<start + 15])
                else { continue }
                let year = digits[0] * 10 + digits[1]
                expiry = CalendarDate(
                    year: year + (year > 70 ? 1900 : 2000), month: digits[2] * 10 + digits[3],
                    day: digits[4] * 10 + digits[5])
            }
        }
    }

    private static func checked(_ field: ArraySlice<UInt8>) -> [Int]? {
        let digits = field.map { Int($0) - 0x30 }
        return digits.allSatisfy((0...9).contains)
            && zip(digits, [7, 3, 1, 7, 3, 1]).map(*).reduce(0, +) % 10 == digits[6] ? digits : nil
    }
}
