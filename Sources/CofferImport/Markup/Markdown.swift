import CofferKit
import CofferStore

/// Spells the pieces of Markdown that hold foreign text.
enum Markdown {
    /// `label` is Markdown already.
    static func link(_ label: String, toFile name: String, isImage: Bool) -> String {
        "\(isImage ? "!" : "")[\(label)](\(name.percentEncoded))"
    }

    static func destination(ofAddress address: String) -> String {
        address.percentEncoded { $0 > 0x20 && $0 != 0x7f && !$0.isAny(of: "()<>\\\"|`") }
    }

    /// `[[Title]]`, and `[[Title|label]]` where the link had words of its own.
    static func link(toNote title: String, label: String = "") -> String {
        let (title, label) = (title.onOneLine, label.onOneLine)
        return "[[" + (label.isEmpty || label == title ? title : title.isEmpty ? label : "\(title)|\(label)") + "]]"
    }

    /// Its items are plain text.
    static func checklist(_ items: [(text: String, isChecked: Bool)]) -> String {
        items.map { ($1 ? "- [x] " : "- [ ] ") + Escaper.plain($0.trimmed).swapping("\n", for: "\n  ") }
            .joined(separator: "\n")
    }

    static func codeSpan(_ code: String) -> String {
        let fence = fence(for: code, atLeast: 1)
        return fence.count == 1 ? "`\(code)`" : "\(fence) \(code) \(fence)"
    }

    static func codeBlock(_ code: String, language: String = "") -> String {
        let fence = fence(for: code, atLeast: 3)
        let language = language.utf8.prefix(32).prefix { $0.isLetter || $0.isDigit || $0.isAny(of: "+#-_") }.text
        return "\(fence)\(language)\n\(code)\n\(fence)"
    }

    /// Joins blocks with an empty line between them.
    static func blocks(_ blocks: [String]) -> String { blocks.filter { !$0.isEmpty }.joined(separator: "\n\n") }

    private static func fence(for code: String, atLeast least: Int) -> String {
        let longest = code.utf8.split { $0 != .ascii("`") }.map(\.count).max() ?? 0
        return String(repeating: "`", count: max(least, longest + 1))
    }
}
