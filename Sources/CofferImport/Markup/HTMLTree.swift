/// Builds a tree from HTML however ill-formed, closing what its writer left open.
struct HTMLTree {
    /// Deeper elements are left empty, and what they held follows them.
    static let deepestNesting = 100
    /// Further elements become spaces. It bounds memory, since an element takes far more of it than its tag does.
    private static let mostElements = 1_000_000

    private static let childless: Set = [
        "area", "base", "br", "col", "embed", "hr", "img", "input", "link", "meta", "param", "source", "track", "wbr",
        "en-media", "en-todo",
    ]

    /// The open elements that a new one ends, unless one of `within` is nearer.
    private static let endings: [String: (ends: Set<String>, within: Set<String>)] = [
        "li": (["li"], ["ul", "ol", "table"]), "p": (["p"], ["div", "li", "table", "blockquote"]),
        "dt": (["dt", "dd"], ["dl"]), "dd": (["dt", "dd"], ["dl"]), "tr": (["tr"], ["table"]),
        "td": (["td", "th"], ["table"]), "th": (["td", "th"], ["table"]), "a": (["a"], ["table"]),
    ]

    private var open = [Markup.Element(name: "")]
    private var elements = 0

    static func parse(_ html: String) -> Markup {
        var tree = HTMLTree()
        for token in HTMLTokenizer(html) {
            switch token {
            case .text(let text): tree.add(.text(text))
            case .open(let element, let isEmpty): tree.start(element, isEmpty: isEmpty)
            case .close(let name): tree.close([name], within: name == "table" ? [] : ["table"])
            }
        }
        tree.close(from: 1)
        return .element(tree.open[0])
    }

    private mutating func start(_ element: Markup.Element, isEmpty: Bool) {
        elements += 1
        guard elements <= Self.mostElements else { return add(.text(" ")) }
        if let (ends, within) = Self.endings[element.name] { close(ends, within: within) }
        if isEmpty || Self.childless.contains(element.name) || open.count > Self.deepestNesting {
            add(.element(element))
        } else {
            open.append(element)
        }
    }

    private mutating func close(_ names: Set<String>, within: Set<String>) {
        guard let index = open.lastIndex(where: { names.contains($0.name) || within.contains($0.name) }) else { return }
        if names.contains(open[index].name) { close(from: index) }
    }

    private mutating func close(from index: Int) {
        while open.count > max(index, 1) { add(.element(open.removeLast())) }
    }

    private mutating func add(_ child: Markup) { open[open.count - 1].children.append(child) }
}
