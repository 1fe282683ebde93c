/// The `- [ ]` and `- [x]` lines of a Markdown text, outside its fenced code.
package struct Checklist: Sendable {
    /// One line of it.
    package struct Entry: Sendable, Equatable {
        /// What stands after the box.
        package let text: String
        /// Whether the box is ticked.
        package let isChecked: Bool
    }

    private let text: String
    private var boxes: [String.Index] = []
    /// In the order of the text.
    package private(set) var entries: [Entry] = []

    /// Finds the entries of a text.
    package init(in text: String) {
        self.text = text
        var fence: Substring?
        for line in text.split(whereSeparator: \.isNewline) {
            let bare = line.drop { " \t>".contains($0) }
            let marks = bare.prefix { $0 == bare.first && "`~".contains($0) }
            if let open = fence {
                if marks.hasPrefix(open) { fence = nil }
            } else if marks.count >= 3, !bare[marks.endIndex...].contains("`") {
                fence = marks
            } else if let box = Self.box(in: line), let entry = Self.entry(in: line) {
                boxes.append(box)
                entries.append(entry)
            }
        }
    }

    /// The text with some entries ticked or cleared, and nothing else changed.
    package func text(checking positions: Set<Int>, _ isChecked: Bool = true) -> String {
        var (result, rest) = ("", text[...])
        for (position, box) in boxes.enumerated() where positions.contains(position) {
            result += rest[..<box] + (isChecked ? "x" : " ")
            rest = rest[box...].dropFirst()
        }
        return result + rest
    }

    static func entry(in line: Substring) -> Entry? {
        box(in: line).map { Entry(text: String(line[$0...].dropFirst(2)).trimmed, isChecked: line[$0] != " ") }
    }

    /// The character between the brackets.
    private static func box(in line: Substring) -> String.Index? {
        let bare = line.drop { " \t>".contains($0) }
        let digits = bare.prefix(while: \.isNumber)
        let after = bare[digits.endIndex...]
        guard let mark = after.first, (digits.isEmpty ? "-*+" : ".)").contains(mark) else { return nil }
        let box = after.dropFirst().drop { $0 == " " || $0 == "\t" }
        guard box.startIndex > after.dropFirst().startIndex, ["[ ]", "[x]", "[X]"].contains(box.prefix(3)),
            box.dropFirst(3).first?.isWhitespace ?? true
        else { return nil }
        return box.dropFirst().startIndex
    }
}
