/// A date as it stands in a line of a document.
struct WrittenDate {
    /// Day first, and month first. Where only one reading is possible, they are the same.
    let readings: (dayFirst: CalendarDate, monthFirst: CalendarDate)
    /// Set if it is numbers that can be read only one way, which shows how the document's other dates are meant.
    let provesDayFirst: Bool?
    /// The words between the date before it, or the line's start, and this one.
    let label: String

    /// Numbers and words, each with the marks that come before it.
    private struct Token {
        let gap: String
        let text: Substring
        let number: Int?
    }

    private static let months = [
        "jan january januar janner janv janvier ene enero", "feb february februar fev fevr fevrier febrero",
        "mar march marz maerz mrz mars marzo", "apr april avr avril abr abril", "may mai mayo",
        "jun june juni juin junio",
        "jul july juli juil juillet julio", "aug august aou aout ago agosto",
        "sep sept september septembre septiembre setiembre", "oct okt october oktober octobre octubre",
        "nov november novembre noviembre", "dec dez dic december dezember decembre diciembre",
    ].enumerated().reduce(into: [Substring: Int]()) { table, month in
        for name in month.element.split(separator: " ") { table[name] = month.offset + 1 }
    }
    private static let fillers: Set<Substring> = ["st", "nd", "rd", "th", "er", "o", "of", "de", "del", "day"]

    /// - Parameter thisYear: A year of two digits is at most 15 years after it.
    static func all(in line: Substring, thisYear: Int) -> [WrittenDate] {
        let tokens = tokens(of: String(line.prefix(400)).folded)
        var (found, position, labelStart): ([WrittenDate], Int, Int) = ([], 0, 0)
        while position < tokens.count {
            // A star before a date marks a birth.
            let label = {
                (tokens[labelStart..<position].suffix(8).map(\.text)
                    + (tokens[position].gap.contains("*") ? ["born"] : [])).joined(separator: " ")
            }
            let rest = tokens[position...]
            guard let (date, length) = numeric(rest, thisYear, label) ?? spelled(rest, thisYear, label) else {
                position += 1
                continue
            }
            found.append(date)
            position += length
            labelStart = position
        }
        return found
    }

    private static func tokens(of line: String) -> [Token] {
        var (tokens, rest): ([Token], Substring) = ([], line[...])
        while let start = rest.firstIndex(where: { $0.isLetter || $0.isNumber }) {
            let isNumber = rest[start].isNumber
            let text = rest[start...].prefix { isNumber ? $0.isNumber : $0.isLetter }
            tokens.append(
                Token(gap: String(rest[..<start]), text: text, number: isNumber && text.count <= 4 ? Int(text) : nil))
            rest = rest[text.endIndex...]
        }
        return tokens
    }

    private static func year(_ token: Token, _ thisYear: Int) -> Int? {
        guard let number = token.number else { return nil }
        if token.text.count == 2 { return 2000 + number > thisYear + 15 ? 1900 + number : 2000 + number }
        return (1900...thisYear + 100).contains(number) ? number : nil
    }

    private static func numeric(_ tokens: ArraySlice<Token>, _ thisYear: Int, _ label: () -> String) -> (
        WrittenDate, Int
    )? {
        let parts = Array(tokens.prefix(4))
        guard parts.count >= 3, let first = parts[0].number, let second = parts[1].number, let third = parts[2].number,
            parts[1].text.count <= 2
        else { return nil }
        let mark = parts[1].gap.trimmed
        // Identity cards have only spaces. Anything with a fourth part is a telephone, version or account number.
        let isSpaced = mark.isEmpty && parts.prefix(3).map(\.text.count) == [2, 2, 4]
        guard [".", "/", "-"].contains(mark) || isSpaced, parts[2].gap.trimmed == mark,
            isSpaced
                || parts[0].gap != mark
                    && (parts.count < 4 || parts[3].gap != mark || parts[3].number == nil
                        || mark == "-" && parts[2].text.count == 4)
        else { return nil }
        if parts[0].text.count == 4 {
            return year(parts[0], thisYear).flatMap { CalendarDate(year: $0, month: second, day: third) }.map {
                (WrittenDate(readings: ($0, $0), provesDayFirst: nil, label: label()), 3)
            }
        }
        guard parts[0].text.count <= 2, let year = year(parts[2], thisYear) else { return nil }
        let dayFirst = CalendarDate(year: year, month: second, day: first)
        let monthFirst = CalendarDate(year: year, month: first, day: second)
        guard let either = dayFirst ?? monthFirst else { return nil }
        let readings = (either, mark == "." || isSpaced ? either : monthFirst ?? either)
        return (
            WrittenDate(
                readings: readings, provesDayFirst: dayFirst == nil ? false : monthFirst == nil ? true : nil,
                label: label()), 3
        )
    }

    /// `14 March 2024`, `March 14th, 2024`, `1er mars 2024`, `14 de marzo de 2024`, and a passport's `14 MAR/MARS 24`.
    private static func spelled(_ tokens: ArraySlice<Token>, _ thisYear: Int, _ label: () -> String) -> (
        WrittenDate, Int
    )? {
        var (day, month): (Int?, Int?) = (nil, nil)
        for (count, token) in tokens.prefix(7).enumerated() {
            if let day, let month, let year = year(token, thisYear) {
                // In `March 14 10:30`, the last number is an hour.
                guard tokens.dropFirst(count + 1).first?.gap != ":" else { return nil }
                return CalendarDate(year: year, month: month, day: day).map {
                    (WrittenDate(readings: ($0, $0), provesDayFirst: nil, label: label()), count + 1)
                }
            } else if let named = months[token.text], month == nil || month == named {
                month = named
            } else if day == nil, token.text.count <= 2, let number = token.number {
                day = number
            } else if count == 0 || !fillers.contains(token.text) {
                return nil
            }
        }
        return nil
    }
}
