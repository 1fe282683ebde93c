import CofferKit

/// Making a model's or a server's text safe to show and to store.
extension String {
    /// Another's text as one line, with no control character.
    func line(limit: Int) -> String {
        let words = unicodeScalars.filter { !$0.properties.isBidiControl }.split {
            $0.properties.isWhitespace || $0.properties.generalCategory == .control
        }
        return String(String.UnicodeScalarView(words.joined(separator: [" "]).prefix(limit))).trimmed
    }

    /// Markdown in which no link, picture or tag comes to life, here or in another program.
    var asMarkdown: String {
        replacing("\\", with: "\\\\").replacing("<", with: "\\<").replacing("](", with: "]\\(")
            .replacing("://", with: "\\://").replacing("]:", with: "]\\:") + "\n"
    }
}
