import CLibXML

/// The words of an HTML body, through libxml2's forgiving parser. It follows no link and runs nothing.
struct HTMLText {
    private var text: [UInt8] = []
    private var preformatted = 0

    private static let unread: Set = ["style", "script", "title", "template"]
    private static let blocks: Set = [
        "p", "div", "br", "hr", "tr", "li", "dt", "dd", "h1", "h2", "h3", "h4", "h5", "h6", "table", "blockquote",
        "pre",
        "ul", "ol", "section", "article", "header", "footer", "address", "center", "caption", "option",
    ]

    static func text(of html: String) -> String {
        // Old versions stop at a NUL, and the caller has dealt with the encoding.
        let source = html.utf8.map { CChar(bitPattern: $0 == 0 ? 0x20 : $0) }
        let options =
            [HTML_PARSE_NONET, HTML_PARSE_NOERROR, HTML_PARSE_NOWARNING, HTML_PARSE_IGNORE_ENC]
            .reduce(XML_PARSE_HUGE.rawValue) { $0 | $1.rawValue }
        guard let document = htmlReadMemory(source, Int32(source.count), nil, "UTF-8", Int32(options)) else {
            return ""
        }
        defer { xmlFreeDoc(document) }
        var result = HTMLText()
        // Not recursive, since a sender chooses the depth.
        var (next, open) = (document.pointee.children, [xmlNodePtr]())
        while next != nil || !open.isEmpty {
            guard let node = next else {
                let parent = open.removeLast()
                result.mark(name(of: parent), isStart: false)
                next = parent.pointee.next
                continue
            }
            next = node.pointee.next
            if node.pointee.type == XML_TEXT_NODE, let content = node.pointee.content {
                result.add(String(cString: content))
            } else if node.pointee.type == XML_ELEMENT_NODE, case let name = name(of: node), !unread.contains(name) {
                result.mark(name, isStart: true)
                open.append(node)
                next = node.pointee.children
            }
        }
        return String(decoding: result.text, as: UTF8.self)
    }

    private static func name(of node: xmlNodePtr) -> String { node.pointee.name.map { String(cString: $0) } ?? "" }

    private mutating func mark(_ name: String, isStart: Bool) {
        if name == "pre" { preformatted += isStart ? 1 : -1 }
        if Self.blocks.contains(name) { separate(by: 0x0A) }
        if name == "td" || name == "th" { separate(by: 0x09) }
    }

    private mutating func add(_ words: String) {
        for scalar in words.unicodeScalars {
            switch scalar {
            case "\n" where preformatted > 0: separate(by: 0x0A)
            case "\0"..." ", "\u{A0}": if text.last ?? 0 > 0x20 { text.append(0x20) }
            // Invisible, and used as padding or inside words.
            case "\u{AD}", "\u{34F}", "\u{200B}", "\u{FEFF}": break
            default: UTF8.encode(scalar) { text.append($0) }
            }
        }
    }

    private mutating func separate(by byte: UInt8) {
        while text.last == 0x20 || text.last == 0x09 { text.removeLast() }
        if text.last ?? 0x0A != 0x0A { text.append(byte) }
    }
}
