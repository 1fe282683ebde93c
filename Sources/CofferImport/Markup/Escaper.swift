import CofferStore

/// Keeps text from turning into Markdown, with as few backslashes as will do: a mark that pairs with nothing in its
/// paragraph is left alone.
struct Escaper {
    /// The marks that would have an effect.
    private var live: Set<UInt8>

    /// `marks` are those that the paragraph will hold as real markup.
    init(paragraph: String, marks: String = "") {
        live = Set(marks.utf8)
        let bytes = Array(paragraph.utf8)
        var opened: Set<UInt8> = []
        var start = 0
        while start < bytes.count {
            let mark = bytes[start]
            var end = start + 1
            defer { start = end }
            guard mark.isPunctuation else { continue }
            while end < bytes.count, bytes[end] == mark { end += 1 }
            if mark == .ascii(">") { live.insert(.ascii("<")) }
            guard mark.isAny(of: "*_~`") else { continue }
            let (opens, closes) = Self.roles(of: start..<end, in: bytes, edge: .ascii(" "))
            if closes && opened.contains(mark) { live.insert(mark) }
            if opens { opened.insert(mark) }
        }
    }

    /// A user's plain text. Lines typed as a list stay one, since they read the same.
    static func plain(_ text: String) -> String {
        var paragraphs: [[String]] = [[]]
        for line in text.unixLines {
            if line.utf8.allSatisfy(\.isBlank) {
                paragraphs += [[line], []]
            } else {
                paragraphs[paragraphs.count - 1].append(line)
            }
        }
        return paragraphs.flatMap { lines in
            let escaper = Escaper(paragraph: lines.joined(separator: "\n"))
            return lines.enumerated().map { number, line in
                let line = lineStart(escaper.inline(line))
                return number == 0 ? withoutCodeIndent(line) : line
            }
        }.joined(separator: "\n")
    }

    /// Text for between the brackets of a link.
    static func label(_ text: String) -> String { Escaper(paragraph: text, marks: "[]").inline(text.onOneLine) }

    /// Part of one line of the paragraph.
    func inline(_ text: String) -> String {
        let bytes = Array(text.utf8)
        var (result, start, isInAddress) = ([UInt8](), 0, false)
        while start < bytes.count {
            let mark = bytes[start]
            var end = start + 1
            defer { start = end }
            guard mark.isPunctuation else {
                if mark.isBlank { isInAddress = false }
                result.append(mark)
                continue
            }
            let next = end < bytes.count ? bytes[end] : nil
            var isEscaped = false
            switch Unicode.Scalar(mark) {
            case "*", "_", "~", "`":
                while end < bytes.count, bytes[end] == mark { end += 1 }
                let (opens, closes) = Self.roles(of: start..<end, in: bytes, edge: .ascii("."))
                // A backslash inside a bare web address would become part of it.
                isEscaped = live.contains(mark) && (opens || closes) && (!isInAddress || mark.isAny(of: "*`"))
            case ":": isInAddress = isInAddress || (bytes[end...].starts(with: "//".utf8) && Self.endsInScheme(result))
            case "\\": isEscaped = next?.isPunctuation ?? true
            case "[", "]": isEscaped = live.contains(mark)
            case "!": isEscaped = next == nil && live.contains(.ascii("["))
            case "(": isEscaped = result.last == .ascii("]") && !live.contains(.ascii("]"))
            case "<":
                let isMail = bytes[end...].prefix(64).prefix { !$0.isBlank }.contains(.ascii("@"))
                isEscaped = live.contains(mark) && next.map { isMail || $0.isLetter || $0.isAny(of: "/!?") } ?? true
            case "&":
                let name = bytes[end...].prefix(32).prefix { $0.isLetter || $0.isDigit || $0 == .ascii("#") }
                isEscaped = name.count > 1 && bytes[name.endIndex...].first == .ascii(";")
            default: break
            }
            for _ in start..<end { result += isEscaped ? [.ascii("\\"), mark] : [mark] }
        }
        return result.text
    }

    /// Disarms what would start a heading, quote, rule, fence, table, checkbox, definition or HTML block.
    static func lineStart(_ line: String) -> String {
        let bytes = Array(line.utf8)
        var rest = bytes.drop(while: \.isBlank)
        var (markers, isMarkup) = (0, false)
        while !isMarkup, let first = rest.first {
            let afterHashes = rest.drop { $0 == .ascii("#") }
            isMarkup =
                first == .ascii(">") || isRule(rest) || rest.starts(with: "```".utf8) || rest.starts(with: "~~~".utf8)
                || ((1...6).contains(rest.count - afterHashes.count) && afterHashes.first?.isBlank ?? true)
                || (first == .ascii("<") && rest.dropFirst().first.map { $0.isLetter || $0.isAny(of: "/!?") } ?? false)
                || (first == .ascii("[") && rest.drop { $0 != .ascii("]") }.starts(with: "]:".utf8))
                || (markers > 0 && ["[ ]", "[x]", "[X]"].contains { rest.starts(with: $0.utf8) })
            guard !isMarkup, markers < 8, let item = afterListMarker(rest) else { break }
            (rest, markers) = (item, markers + 1)
        }
        return isMarkup ? bytes[..<rest.startIndex].text + "\\" + rest.text : line
    }

    /// What follows `- ` or `1. `, if the line starts so.
    static func afterListMarker(_ line: ArraySlice<UInt8>) -> ArraySlice<UInt8>? {
        let rest = line.drop(while: \.isDigit)
        guard rest.first?.isAny(of: rest.count == line.count ? "-+*" : ".)") == true,
            rest.dropFirst().first?.isBlank == true
        else { return nil }
        return rest.dropFirst().drop(while: \.isBlank)
    }

    /// A rule, a bullet with no item, the underline of a heading, or the second row of a table.
    private static func isRule(_ line: ArraySlice<UInt8>) -> Bool {
        func isOnly(_ marks: String) -> Bool { line.allSatisfy { $0.isBlank || $0.isAny(of: marks) } }
        let marks = line.count { !$0.isBlank }
        return isOnly("=") || (isOnly("*+") && marks == 1) || (isOnly("-:|") && line.contains(.ascii("-")))
            || ((isOnly("*") || isOnly("_")) && marks >= 3)
    }

    /// Four spaces at the start of a paragraph would make it code.
    private static func withoutCodeIndent(_ line: String) -> String {
        let rest = Array(line.utf8).drop(while: \.isBlank)
        let width = line.utf8.prefix(rest.startIndex).reduce(0) { $0 + ($1 == .ascii("\t") ? 4 : 1) }
        guard width >= 4, !rest.isEmpty, afterListMarker(rest) == nil else { return line }
        return String(repeating: "\u{a0}", count: width) + rest.text
    }

    private static func endsInScheme(_ bytes: [UInt8]) -> Bool {
        ["http", "https"].contains { bytes.suffix($0.count).text == $0 }
    }

    /// Whether a run of one mark could open and close a span. `edge` stands for what lies beyond the bytes.
    private static func roles(of run: Range<Int>, in bytes: [UInt8], edge: UInt8) -> (opens: Bool, closes: Bool) {
        let mark = bytes[run.lowerBound]
        if mark == .ascii("`") { return (true, true) }
        let before = run.lowerBound > 0 ? bytes[run.lowerBound - 1] : edge
        let after = run.upperBound < bytes.count ? bytes[run.upperBound] : edge
        guard mark == .ascii("_") else { return (!after.isBlank, !before.isBlank) }
        return (
            !after.isBlank && !before.isLetter && !before.isDigit, !before.isBlank && !after.isLetter && !after.isDigit
        )
    }
}

extension String {
    /// Its lines, whichever of LF, CRLF and CR ends them.
    var unixLines: [String] {
        parts(between: "\n").flatMap { ($0.utf8.last == 0x0d ? $0.utf8.dropLast().text : $0).parts(between: "\r") }
    }
}
