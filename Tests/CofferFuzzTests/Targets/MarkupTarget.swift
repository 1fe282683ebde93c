import FoundationEssentials

@testable import CofferImport
@testable import CofferKit

/// One text, read as each of the things that are inside exports: HTML, Markdown, front matter, JSON and a date.
enum MarkupTarget: FuzzTarget {
    static let name = "markup"
    static let sources = ["CofferImport/Markup"]
    static let longest = 2048

    static func run(_ input: [UInt8]) throws -> Bool {
        _ = TextStream.decode(start: input)
        guard let text = TextFile.decode(input) else { return false }
        _ = (MarkdownWriter.markdown(of: HTMLTree.parse(text)), Escaper.plain(text), Checklist(in: text))

        let matter = FrontMatter(of: text)
        try check(
            (matter.source + matter.body).utf8.elementsEqual(text.utf8), "front matter and body hold all of a note")
        try check(
            MarkdownScanner(text) { _ in nil }.text.utf8.elementsEqual(text.utf8),
            "Markdown in which no link is replaced stays as it is")
        _ = MarkdownScanner(text) { $0.target.utf8.count % 2 == 0 ? .file(name: $0.target) : .note(title: $0.target) }

        if let json = JSONValue(parsing: text) {
            try check(JSONValue(parsing: json.serialised) == json, "JSON reads back as it was written")
        }
        _ = (JSONElements(named: "items", in: input), Date(written: text).map(Timestamp.text))
        return true
    }
}
