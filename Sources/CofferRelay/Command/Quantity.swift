/// Numbers as an operator writes them. All are small enough to add up without overflow.
enum Quantity {
    static func count(_ text: String) -> Int? { Int(text).flatMap { (1...1_000_000_000).contains($0) ? $0 : nil } }

    static func seconds(_ text: String) -> Int? {
        scaled(text, by: ["s": 1, "m": 60, "h": 3600, "d": 86_400], within: 1...366 * 86_400)
    }

    static func bytes(_ text: String) -> Int? {
        scaled(text, by: ["": 1, "K": 1 << 10, "M": 1 << 20, "G": 1 << 30, "T": 1 << 40], within: 0...1 << 52)
    }

    private static func scaled(_ text: String, by units: [String: Int], within range: ClosedRange<Int>) -> Int? {
        let digits = text.prefix(while: \.isNumber)
        guard let number = Int(digits), let unit = units[String(text.dropFirst(digits.count))],
            number <= range.upperBound / unit, range.contains(number * unit)
        else { return nil }
        return number * unit
    }
}
