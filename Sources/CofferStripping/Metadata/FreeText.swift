/// Judges captions and comments, in which some apps write a position. It cannot tell that words name a place.
enum FreeText {
    private static let longest = 16 << 10
    private static let telltales = [
        "latitude", "longitude", "gps:", "gps=", "gpslat", "geo:", "lat=", "lat:", "<?xpacket",
    ]
    .map { [UInt8](latin1: $0) }

    /// Whether it is text, with nothing that looks like coordinates. Zeros are passed over, for UTF-16's sake.
    ///
    /// - Parameter mayBeBinary: Whether control characters are allowed, as in text with a header.
    static func isHarmless(_ bytes: some Collection<UInt8>, mayBeBinary: Bool = false) -> Bool {
        guard bytes.count <= longest else { return false }
        let text = bytes.filter { $0 != 0 }.map { (0x41...0x5A).contains($0) ? $0 | 0x20 : $0 }
        guard mayBeBinary || text.allSatisfy({ $0 >= 0x20 || $0 == 0x09 || $0 == 0x0A || $0 == 0x0D }) else {
            return false
        }
        return !text.withUnsafeBytes { data in telltales.contains { data.offset(of: $0) != nil } }
            && !hasCoordinates(text)
    }

    /// Two numbers like `48.858`, one like `51.5N`, or degrees and minutes like `48°51'`.
    private static func hasCoordinates(_ text: [UInt8]) -> Bool {
        var (rest, preciseCount) = (text[...], 0)
        func digits() -> Int {
            let count = rest.prefix { (0x30...0x39).contains($0) }.count
            rest = rest.dropFirst(count)
            return count
        }
        func take(_ marks: String...) -> Bool {
            rest = rest.drop { $0 == 0x20 }
            guard let mark = marks.map([UInt8].init(latin1:)).first(where: { rest.starts(with: $0) }) else {
                return false
            }
            rest = rest.dropFirst(mark.count)
            return true
        }
        while !rest.isEmpty {
            let whole = digits()
            guard whole > 0 else {
                rest = rest.dropFirst()
                continue
            }
            var fraction = 0
            if let point = rest.first, point == 0x2E || point == 0x2C {
                rest = rest.dropFirst()
                let before = rest
                fraction = digits()
                // Up to three digits after a comma are thousands, or the start of the next number.
                if point == 0x2C, fraction <= 3 { (rest, fraction) = (before, 0) }
            }
            if whole <= 3, fraction >= 3 { preciseCount += 1 }
            let hasDegrees = take("\u{C2}°", "°", "deg")
            if fraction >= 2, take("n", "e", "w") {
                // Not the start of a word, or an exponent.
                let next = Character(Unicode.Scalar(rest.first ?? 0x20))
                if !next.isLetter, next != "-", next != "+" { return true }
            }
            if hasDegrees, !take("c", "f"), digits() > 0 { return true }
        }
        return preciseCount >= 2
    }
}
