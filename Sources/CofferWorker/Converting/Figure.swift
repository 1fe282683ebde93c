/// A text that can only be one number, and the format that shows that number much as it was written.
///
/// "1,234" and "1.234" are two different numbers to different readers, and "007", "+4930123" and a long run of digits
/// are names rather than amounts. None of them is a figure.
struct Figure {
    /// With a point, and no grouping.
    let value: String
    /// A spreadsheet's format code.
    let format: String

    private static let currencies = "$€£¥"
    /// Spreadsheets keep 15 digits. An unbroken run of over 9 is an account or telephone number.
    private static let mostDigits = 15, mostPlainDigits = 9

    init?(_ text: String) {
        guard text.utf8.count <= 40 else { return nil }
        var rest = text[...]
        func takeSign() -> Bool { "-−".contains(rest.first ?? " ") && rest.popFirst() != nil }
        var isNegative = takeSign()
        var (before, after) = ("", "")
        if let symbol = rest.first, Self.currencies.contains(symbol) {
            (before, rest) = ("\"\(symbol)\"", rest.dropFirst().drop(while: \.isWhitespace))
            isNegative = isNegative || takeSign()
        } else if let symbol = rest.last, Self.currencies.contains(symbol) {
            (after, rest) = ("\" \(symbol)\"", rest.dropLast())
            if rest.last?.isWhitespace == true { rest.removeLast() }
        }
        func isDigit(_ character: Character) -> Bool { character.isASCII && character.isNumber }
        var groups = rest.split(omittingEmptySubsequences: false) { !isDigit($0) }
        var marks = rest.filter { !isDigit($0) }
        guard !groups.contains(where: \.isEmpty), groups[0] == "0" || groups[0].first != "0" else { return nil }
        var fraction: Substring = ""
        if let mark = marks.last, ".,".contains(mark), !marks.dropLast().contains(mark) {
            fraction = groups.removeLast()
            marks.removeLast()
            guard fraction.count != 3 || !marks.isEmpty || groups[0] == "0" || groups[0].count > 3 else { return nil }
        }
        if let mark = marks.first {
            // With no fraction, points and spaces also group addresses and telephone numbers.
            let grouping = fraction.isEmpty && before + after == "" ? ",'’" : ",.'’ \u{A0}\u{202F}"
            guard grouping.contains(mark), marks.allSatisfy({ $0 == mark }), groups[0] != "0", groups[0].count <= 3,
                groups.dropFirst().allSatisfy({ $0.count == 3 })
            else { return nil }
        }
        let whole = groups.joined()
        let isPlain = marks.isEmpty && fraction.isEmpty
        guard whole.count + fraction.count <= (isPlain ? Self.mostPlainDigits : Self.mostDigits) else { return nil }
        value = (isNegative ? "-" : "") + whole + (fraction.isEmpty ? "" : ".\(fraction)")
        let decimals = fraction.isEmpty ? "" : "." + String(repeating: "0", count: fraction.count)
        format = before + (marks.isEmpty ? "0" : "#,##0") + decimals + after
    }
}
