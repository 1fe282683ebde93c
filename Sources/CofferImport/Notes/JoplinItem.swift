import CofferKit
import CofferStore

/// A note, notebook, attachment or tag as Joplin writes it: a title, a body, and properties from the end backwards.
struct JoplinItem {
    enum Kind: String {
        case note = "1"
        case notebook = "2"
        case resource = "4"
        case tag = "5"
        case tagging = "6"
    }

    let title: String
    let body: String
    private var properties: [String: String] = [:]

    var kind: Kind? { self["type_"].flatMap(Kind.init) }

    init(_ text: String) throws {
        var lines = text.parts(between: "\n")
        while lines.last?.trimmed == "" { lines.removeLast() }
        while let line = lines.popLast(), let colon = line.utf8.firstIndex(of: .ascii(":")) {
            properties[line.utf8[..<colon].text] = line.utf8[colon...].dropFirst().text.trimmed
        }
        (title, body) = (lines.first ?? "", lines.dropFirst(2).joined(separator: "\n"))
        guard self["type_"] != nil, self["id"] != nil else {
            throw CofferError(.damaged, "it does not end in the properties of a Joplin item")
        }
    }

    /// Nil if it is empty or 0, which both mean unset.
    subscript(name: String) -> String? { properties[name].flatMap { $0.isEmpty || $0 == "0" ? nil : $0 } }

    static func isID(_ text: String) -> Bool { text.utf8.count == 32 && text.allSatisfy(\.isHexDigit) }
}
