import Glibc

/// Which cell styles of a workbook show a number as a date or a time.
struct SheetFormats {
    private enum Shown { case number, date, time }

    private var styles: [Shown] = []
    private var countsFrom1904 = false

    init(styles part: String?, workbook: String, in container: Container) throws {
        var (codes, styles, countsFrom1904) = ([Int: String](), [Shown](), false)
        try XMLReader.read(workbook, in: container) { event in
            if case .open("workbookPr", let attributes) = event {
                countsFrom1904 = ["1", "true"].contains(attributes["date1904"])
            }
        }
        if let part {
            try XMLReader.read(part, in: container, skipping: ["cellStyleXfs", "dxfs"]) { event in
                guard case .open(let name, let attributes) = event else { return }
                let id = attributes["numFmtId"].flatMap { Int($0) } ?? 0
                if name == "numFmt" { codes[id] = attributes["formatCode"].map { String($0.prefix(255)) } }
                if name == "xf" { styles.append(codes[id].map(Self.shown(by:)) ?? Self.shown(byBuiltIn: id)) }
            }
        }
        (self.styles, self.countsFrom1904) = (styles, countsFrom1904)
    }

    /// A date or time is text in ISO 8601. A number has the 15 digits that a spreadsheet shows.
    func cell(_ value: Double, style: Int) -> Cell {
        guard value.isFinite else { return Cell() }
        let shown = styles.indices.contains(style) ? styles[style] : .number
        guard shown != .number, (0..<2_900_000).contains(value), shown == .date || value < 1 else {
            return Cell(text: Self.printed("%.15g", value), kind: .number(value))
        }
        // The 1900 system counts a 29 February 1900.
        let days = value - (countsFrom1904 ? 24_107 : value < 60 ? 25_568 : 25_569)
        var (seconds, parts) = (time_t((days * 86_400).rounded()), tm())
        gmtime_r(&seconds, &parts)
        let date = Self.printed("%04d-%02d-%02d", parts.tm_year + 1900, parts.tm_mon + 1, parts.tm_mday)
        let time = Self.printed(
            parts.tm_sec == 0 ? "%02d:%02d" : "%02d:%02d:%02d", parts.tm_hour, parts.tm_min, parts.tm_sec)
        return Cell(text: shown == .time ? time : time == "00:00" ? date : "\(date) \(time)", kind: .text)
    }

    private static func shown(byBuiltIn id: Int) -> Shown {
        switch id {
        case 14...17, 22, 27...31, 36, 50...58: .date
        case 18...21, 32...35, 45...47: .time
        default: .number
        }
    }

    private static func shown(by code: String) -> Shown {
        var (rest, letters) = (code.lowercased()[...], Set<Character>())
        while let character = rest.popFirst() {
            switch character {
            case "\"": rest = rest.drop { $0 != "\"" }.dropFirst()
            case "[": rest = rest.drop { $0 != "]" }
            case "\\", "_", "*": rest = rest.dropFirst()
            default: letters.insert(character)
            }
        }
        return !letters.isDisjoint(with: "dy") ? .date : letters.isDisjoint(with: "hs") ? .number : .time
    }

    private static func printed(_ format: String, _ values: any CVarArg...) -> String {
        var buffer = [CChar](repeating: 0, count: 40)
        let count = withVaList(values) { vsnprintf(&buffer, 40, format, $0) }
        return String(decoding: buffer.prefix(max(0, Int(count))).map(UInt8.init(bitPattern:)), as: UTF8.self)
    }
}
