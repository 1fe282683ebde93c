extension StandardNote {
    /// By the bits of a text node's `format`, from the lowest.
    private static let formats = ["b", "i", "s", "u", "code", "sub", "sup", "mark"]
    private static let plainElements = [
        "quote": "blockquote", "linebreak": "br", "horizontalrule": "hr", "table": "table", "tablerow": "tr",
        "collapsible-container": "p", "collapsible-title": "div", "collapsible-content": "div",
    ]

    /// A node of the Super editor's tree, whose depth `JSONParser` has bounded.
    func markup(ofSuper node: JSONValue) -> Markup {
        let type = node["type"].string ?? ""
        if type == "list" { return list(node) }
        let children = node["children"].elements.map(markup(ofSuper:))
        switch type {
        case "paragraph": return .tag("div", [:], children.isEmpty ? [.tag("br")] : children)
        case "heading":
            return .tag(["h1", "h2", "h3", "h4", "h5"].first { $0 == node["tag"].string } ?? "h6", [:], children)
        case "code": return .tag("pre", ["class": "language-" + (node["language"].string ?? "")], children)
        case "link", "autolink": return .tag("a", ["href": node["url"].string ?? ""], children)
        case "tablecell":
            return .tag(
                "td", ["colspan": node["colSpan"].spelling ?? "", "rowspan": node["rowSpan"].spelling ?? ""], children)
        case "snfile": return .tag("div", [:], [.markdown(link(toFile: node["fileUuid"].string ?? ""))])
        case "snbubble":
            let uuid = node["itemUuid"].string ?? ""
            if catalogue.fileNames[uuid] != nil { return .markdown(link(toFile: uuid)) }
            return .markdown(Markdown.link(toNote: catalogue.titles[uuid] ?? uuid))
        case "inline-file", "unencrypted-image":
            let (address, name) = (node["src"].string ?? "", node["fileName"].string)
            let image = Markup.Element(name: "img", attributes: ["src": address, "alt": node["alt"].string ?? ""])
            return attachments.add(address: address, named: name).map { Attachments.markup(for: image, linkingTo: $0) }
                ?? .element(image)
        case "youtube": return Self.embedded("https://www.youtube.com/watch?v=" + (node["videoID"].string ?? ""))
        case "tweet": return Self.embedded("https://twitter.com/i/status/" + (node["id"].spelling ?? ""))
        default:
            guard let text = node["text"].string else { return .tag(Self.plainElements[type] ?? "span", [:], children) }
            let bits = node["format"].int ?? 0
            let styled = Self.formats.enumerated().reduce(Markup.text(text)) {
                bits >> $1.offset & 1 == 1 ? .tag($1.element, [:], [$0]) : $0
            }
            return children.isEmpty ? styled : .tag("span", [:], [styled] + children)
        }
    }

    private func list(_ node: JSONValue) -> Markup {
        let kind = node["listType"].string
        let items = node["children"].elements.map { item -> Markup in
            guard item["type"].string == "listitem" else { return markup(ofSuper: item) }
            let children = item["children"].elements.map(markup(ofSuper:))
            // A nested list is the only child of an item that is not shown.
            if children.count == 1, item["children"].elements[0]["type"].string == "list" { return children[0] }
            return .tag("li", kind == "check" ? ["data-checked": "\(item["checked"].bool == true)"] : [:], children)
        }
        return .tag(kind == "number" ? "ol" : "ul", ["start": node["start"].spelling ?? ""], items)
    }

    private static func embedded(_ address: String) -> Markup { .tag("div", [:], [.tag("embed", ["src": address])]) }
}
