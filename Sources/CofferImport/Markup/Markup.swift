import CofferKit
import CofferStore

/// Rich text as a tree of HTML's elements. Whatever makes one bounds its depth.
enum Markup {
    case text(String)
    case element(Element)
    /// Finished Markdown for part of a line.
    case markdown(String)

    struct Element {
        /// In lower case, as are the names of the attributes.
        let name: String
        var attributes: [String: String] = [:]
        var children: [Markup] = []

        /// The properties of its `style`, in lower case.
        var style: [String: String] {
            (attributes["style"]?.lowercased().parts(between: ";") ?? []).reduce(into: [:]) { style, rule in
                let parts = rule.parts(between: ":")
                if parts.count == 2 { style[parts[0].trimmed] = parts[1].trimmed }
            }
        }

        /// The text inside it, with no structure.
        var text: String {
            children.map {
                switch $0 {
                case .text(let text): text
                case .element(let element): element.text
                case .markdown: ""
                }
            }.joined()
        }

        /// The finished Markdown inside it.
        var links: [Markup] { children.flatMap { if case .markdown = $0 { [$0] } else { $0.element?.links ?? [] } } }

        /// Its text, if it has some and holds no link.
        var words: String? { links.isEmpty ? text.trimmed.unlessEmpty : nil }

        func holds(where isWanted: (Element) -> Bool) -> Bool {
            children.contains { $0.element.map { isWanted($0) || $0.holds(where: isWanted) } ?? false }
        }
    }

    static func tag(_ name: String, _ attributes: [String: String] = [:], _ children: [Markup] = []) -> Markup {
        .element(Element(name: name, attributes: attributes, children: children))
    }

    static func checkItem(_ text: String, isChecked: Bool) -> Markup {
        .tag("li", ["data-checked": "\(isChecked)"], [.text(text)])
    }

    var element: Element? { if case .element(let element) = self { element } else { nil } }

    /// Puts something else in the place of each element for which `replacement` gives it, inner elements first.
    func replacing(_ replacement: (Element) -> Markup?) -> Markup {
        guard var element else { return self }
        element.children = element.children.map { $0.replacing(replacement) }
        return replacement(element) ?? .element(element)
    }
}
