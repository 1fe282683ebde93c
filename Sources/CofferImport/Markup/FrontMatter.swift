import CofferKit
import CofferStore

/// The YAML between two `---` lines at the top of a note, as far as notes use it: names with one value or a list.
struct FrontMatter {
    /// Its lines as they were written, with the end of the last. Empty if the note has none.
    private(set) var source = ""
    /// The rest of the note.
    private(set) var body: String
    private var values: [String: [String]] = [:]

    init(of note: String) {
        body = note
        guard note.utf8.starts(with: "---".utf8), case let lines = note.parts(between: "\n"), lines[0].trimmed == "---",
            let end = lines.dropFirst().firstIndex(where: { $0.hasPrefix("---") || $0 == "..." }),
            ["---", "..."].contains(lines[end].trimmed)
        else { return }
        var name: String?
        for line in lines[1..<end] {
            if let item = line.trimmed.after(prefix: "- ") {
                if let name { values[name, default: []].append(Self.scalar(item)) }
            } else if line.utf8.first?.isBlank == false, let colon = line.utf8.firstIndex(of: .ascii(":")) {
                let key = Self.scalar(line.utf8[..<colon].text).lowercased()
                (name, values[key]) = (key, Self.list(line.utf8[colon...].dropFirst().text.trimmed))
            } else if !line.trimmed.isEmpty, !line.trimmed.hasPrefix("#") {
                name = nil
            }
        }
        // Two rules with prose between them are no front matter.
        guard !values.isEmpty else { return }
        source = lines[...end].joined(separator: "\n") + (end + 1 < lines.count ? "\n" : "")
        body = lines[(end + 1)...].joined(separator: "\n")
    }

    /// The values under any of some lower-case names.
    subscript(names: String...) -> [String] { names.flatMap { values[$0] ?? [] }.filter { !$0.isEmpty } }

    private static func list(_ text: String) -> [String] {
        guard text.hasPrefix("["), !text.hasPrefix("[["), let end = text.lastIndex(of: "]") else {
            return [scalar(text)]
        }
        var (items, quote): ([String], Character?) = ([""], nil)
        for character in text[..<end].dropFirst() {
            if character == quote {
                quote = nil
            } else if quote == nil, "\"'".contains(character), items[items.count - 1].last?.isLetter != true {
                quote = character
            }
            if character == ",", quote == nil { items.append("") } else { items[items.count - 1].append(character) }
        }
        return items.map(scalar)
    }

    private static func scalar(_ written: String) -> String {
        let text = written.trimmed
        if let quote = text.first, "\"'".contains(quote), let end = text.dropFirst().lastIndex(of: quote) {
            let inside = String(text[..<end].dropFirst())
            if quote == "'" {
                return inside.split(separator: "''", omittingEmptySubsequences: false).joined(separator: "'")
            }
            return JSONValue(parsing: "\"\(inside)\"")?.string ?? inside
        }
        if ["~", "null", "|", ">", "|-", ">-"].contains(text) { return "" }
        // A comment has a space after its hash, and people write tags without one.
        return text.utf8[..<(text.utf8.position(of: " # ") ?? text.endIndex)].text.trimmed
    }
}
