import CofferKit
import CofferStore

/// Turns rich text into Markdown. A `div` is a line, as in Evernote, and the text of an unknown element is kept.
struct MarkdownWriter {
    typealias Element = Markup.Element

    static let lineElements: Set = [
        "div", "address", "article", "aside", "caption", "center", "dd", "details", "dl", "dt", "fieldset",
        "figcaption",
        "figure", "footer", "form", "header", "legend", "main", "nav", "option", "section", "summary", "td", "th", "tr",
    ]

    private static let emphases: [String: Span.Emphasis] = [
        "b": .bold, "strong": .bold, "i": .italic, "em": .italic, "s": .struck, "strike": .struck, "del": .struck,
        "mark": .marked, "u": .underlined, "sup": .raised, "sub": .lowered,
    ]

    private static let longestAddress = 8192
    /// An address is written again on each line of its link, so only the first few get it.
    private static let mostLinkedLines = 4

    private var lines = MarkdownLines()
    private var style = Span.Style()
    private var linkedLines = 0
    private var listDepth = 0
    /// Whether the line is an item that a checkbox began, which ends with the line.
    private var isInCheckbox = false
    /// Whether the last line was made a list item by a checkbox, so that plain text after it needs an empty line.
    private var followsCheckbox = false

    static func markdown(of markup: Markup) -> String {
        var writer = MarkdownWriter()
        writer.write(markup)
        return writer.lines.finish()
    }

    private mutating func write(_ markup: Markup) {
        switch markup {
        case .text(let text):
            if !text.utf8.allSatisfy(\.isBlank) {
                leaveCheckboxes()
                countLinkedLine()
            }
            var style = style
            if linkedLines > Self.mostLinkedLines { style.address = nil }
            lines.add(text, style: style)
        case .markdown(let text):
            leaveCheckboxes()
            // Links do not nest, but an image may be inside one.
            countLinkedLine()
            let address = text.hasPrefix("!") && linkedLines <= Self.mostLinkedLines ? style.address : nil
            lines.add(Span(text: text, style: .init(address: address), isFinished: true))
        case .element(let element):
            let (outer, outerLines, properties) = (style, linkedLines, element.style)
            apply(element, properties)
            write(element, properties)
            if style.address != outer.address { linkedLines = outerLines }
            style = outer
        }
    }

    private mutating func write(_ children: [Markup]) { for child in children { write(child) } }

    private mutating func write(_ element: Element, _ properties: [String: String]) {
        if element.isCodeBlock { return writeCode(element) }
        switch element.name {
        case "br": if lines.isAtLineStart { lines.separate() } else { endLine() }
        case "hr": add(block: "---")
        case "img": writeImage(element)
        case "en-todo": writeCheckbox(isChecked: element.attributes["checked"]?.lowercased() == "true")
        case "input" where element.attributes["type"]?.lowercased() == "checkbox":
            writeCheckbox(isChecked: element.attributes["checked"] != nil)
        case "ul", "ol": writeList(element, properties)
        case "li": writeList(Element(name: "ul", children: [.element(element)]), [:])
        case "table": writeTable(element)
        case "iframe", "video", "audio", "source", "embed":
            if let source = element.attributes["src"] { write(.tag("a", ["href": source], [.text(source + " ")])) }
            write(element.children)
        case "blockquote":
            separate()
            lines.enter(marker: "> ", indent: "> ")
            write(element.children)
            endLine()
            lines.leave()
            separate()
        case "p", "h1", "h2", "h3", "h4", "h5", "h6", "title":
            separate()
            let level = Int(element.name.dropFirst())
            if let level { lines.lead(with: String(repeating: "#", count: level) + " ") }
            write(element.children)
            separate()
            if level != nil { lines.lead(with: "") }
        default:
            let isLine = Self.lineElements.contains(element.name)
            if isLine { endLine() }
            write(element.children)
            if isLine { endLine() }
        }
    }

    private mutating func apply(_ element: Element, _ properties: [String: String]) {
        if let emphasis = Self.emphases[element.name] { style.emphases.insert(emphasis) }
        if ["code", "kbd", "samp", "tt"].contains(element.name) { style.isCode = true }
        if element.name == "a", style.address == nil {
            (style.address, linkedLines) = (Self.address(element.attributes["href"]), 0)
        }
        if let weight = properties["font-weight"] {
            if weight.hasPrefix("bold") || Int(weight) ?? 0 >= 600 { style.emphases.insert(.bold) }
            if weight == "normal" || weight == "400" { style.emphases.remove(.bold) }
        }
        if properties["font-style"] == "italic" { style.emphases.insert(.italic) }
        if properties["text-decoration"]?.has("line-through") == true { style.emphases.insert(.struck) }
        if properties["--en-highlight"] != nil || properties["-evernote-highlight"] == "true" {
            style.emphases.insert(.marked)
        }
    }

    /// Nil for one that leads nowhere or runs code.
    private static func address(_ text: String?) -> String? {
        guard let text, text.utf8.count <= longestAddress, let address = text.trimmed.unlessEmpty else { return nil }
        let scheme = address.utf8.filter { $0 > 0x20 }.prefix(11).text.lowercased()
        return ["javascript:", "vbscript:", "data:"].contains(where: scheme.hasPrefix) ? nil : address
    }

    /// A picture on the web becomes a link, so that showing the note fetches nothing.
    private mutating func writeImage(_ image: Element) {
        let description = image.attributes["alt"]?.trimmed.unlessEmpty
        if style.address == nil { (style.address, linkedLines) = (Self.address(image.attributes["src"]), 0) }
        write(.text(description ?? (style.address == nil ? "" : "image")))
    }

    private mutating func writeCheckbox(isChecked: Bool) {
        let box = isChecked ? "[x] " : "[ ] "
        if lines.isAtItemStart { return lines.lead(with: box) }
        endLine()
        lines.enter(marker: "- ", indent: "  ")
        lines.lead(with: box)
        (isInCheckbox, followsCheckbox) = (true, false)
    }

    private mutating func endLine() {
        lines.endLine()
        guard isInCheckbox else { return }
        lines.leave()
        (isInCheckbox, followsCheckbox) = (false, true)
    }

    private mutating func countLinkedLine() { if style.address != lines.address { linkedLines += 1 } }

    private mutating func leaveCheckboxes() { if followsCheckbox { separate() } }

    private mutating func separate() {
        endLine()
        lines.separate()
        followsCheckbox = false
    }

    private mutating func add(block: String) {
        separate()
        lines.add(block: block)
    }

    private mutating func writeList(_ list: Element, _ properties: [String: String]) {
        if listDepth == 0 { separate() } else { endLine() }
        listDepth += 1
        let isChecklist = properties["--en-todo"] == "true" || list.hasClass("joplin-checklist")
        var number = min(max(list.attributes["start"].flatMap { Int($0) } ?? 1, 0), 100_000_000)
        // An item stays open until the next, since a nested list may stand beside it and not inside.
        var isInItem = false
        for child in list.children {
            guard let item = child.element, item.name == "li" else {
                write(child)
                continue
            }
            endLine()
            if isInItem { lines.leave() }
            if isInItem || listDepth > 1 { lines.closeGap() }
            let marker = list.name == "ol" ? "\(number). " : "- "
            lines.enter(marker: marker, indent: String(repeating: " ", count: marker.count))
            (number, isInItem, followsCheckbox) = (number + 1, true, false)
            let state = item.attributes["data-checked"] ?? (isChecklist ? item.style["--en-checked"] ?? "" : nil)
            if let state { lines.lead(with: state == "true" || item.hasClass("checked") ? "[x] " : "[ ] ") }
            write(.tag("span", item.attributes, item.children))
        }
        endLine()
        if isInItem { lines.leave() }
        listDepth -= 1
        separate()
    }

    private mutating func writeCode(_ element: Element) {
        let code = CodeBlock(element)
        if !code.text.isEmpty { add(block: Markdown.codeBlock(code.text, language: code.language)) }
        for link in code.links { write(.tag("div", [:], [.markdown(link)])) }
    }

    private mutating func writeTable(_ element: Element) {
        separate()
        if let table = Table(element) {
            write(table.strays)
            if !table.rows.isEmpty { add(block: table.markdown) }
        } else {
            write(element.children)
        }
        separate()
    }
}

extension Markup.Element {
    var classes: [String] { attributes["class"]?.parts(between: " ") ?? [] }

    func hasClass(_ name: String) -> Bool { classes.contains(name) }

    var isCodeBlock: Bool {
        name == "pre" || attributes["style"]?.swapping(" ", for: "").has("-en-codeblock:true") == true
    }
}
