import CofferStore

/// The text of a block of code, with its white space.
struct CodeBlock {
    let language: String
    /// Those to attachments and notes, which would be dead inside the fence.
    private(set) var links: [String] = []
    private var bytes: [UInt8] = []

    init(_ element: Markup.Element) {
        let classes = element.classes + element.children.flatMap { $0.element?.classes ?? [] }
        language =
            element.style["--en-syntaxlanguage"] ?? classes.lazy.compactMap { $0.after(prefix: "language-") }.first
            ?? ""
        add(element)
        while bytes.last == .ascii("\n") { bytes.removeLast() }
    }

    /// Editors indent code with no-break spaces, which no compiler takes.
    var text: String {
        let scalars = bytes.drop { $0 == .ascii("\n") }.text.unicodeScalars.map { $0 == "\u{a0}" ? " " : $0 }
        return String(String.UnicodeScalarView(scalars)).unixLines.joined(separator: "\n")
    }

    private mutating func add(_ element: Markup.Element) {
        let isLine = MarkdownWriter.lineElements.contains(element.name) || ["p", "li"].contains(element.name)
        if isLine { endLine() }
        if element.name == "br" { bytes.append(.ascii("\n")) }
        let hasLines = element.children.contains { $0.element?.name == "div" }
        for child in element.children {
            switch child {
            case .text(let text): if !hasLines || !text.utf8.allSatisfy(\.isBlank) { bytes += text.utf8 }
            case .element(let inner): add(inner)
            case .markdown(let link): links.append(link)
            }
        }
        if isLine { endLine() }
    }

    private mutating func endLine() { if bytes.last != .ascii("\n") { bytes.append(.ascii("\n")) } }
}
