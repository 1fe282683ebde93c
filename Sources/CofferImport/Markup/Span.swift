import CofferKit

/// Part of a line, all in one style.
struct Span {
    /// From the outermost to the innermost.
    enum Emphasis: CaseIterable {
        case bold, italic, struck, marked, underlined, raised, lowered

        fileprivate var spelling: (mark: String?, tag: String) {
            switch self {
            case .bold: ("**", "b")
            case .italic: ("*", "i")
            case .struck: ("~~", "s")
            case .marked: ("==", "mark")
            case .underlined: (nil, "u")
            case .raised: (nil, "sup")
            case .lowered: (nil, "sub")
            }
        }
    }

    struct Style: Equatable {
        var emphases: Set<Emphasis> = []
        var isCode = false
        var address: String?
    }

    var text: String
    var style = Style()
    /// Whether the text is Markdown already.
    var isFinished = false
}

extension [Span] {
    /// The marks that these spans will be written with.
    var marks: String {
        map { span in
            span.style.emphases.compactMap(\.spelling.mark).joined() + (span.style.isCode ? "`" : "")
                + (span.isFinished || span.style.address != nil ? "[]" : "")
                + (span.style.emphases.isEmpty ? "" : "<")
        }.joined()
    }

    /// One line of a paragraph.
    func markdown(_ escaper: Escaper) -> String {
        runs(of: \.style.address).map { address, spans in
            let label = spans.emphasised(Span.Emphasis.allCases[...], escaper)
            guard let address, case (let before, let core, let after) = label.padding, !core.isEmpty else {
                return label
            }
            let destination = Markdown.destination(ofAddress: address)
            let isBare = spans.count == 1 && spans[0].text.trimmed == destination && destination.has("://")
            return before + (isBare ? "<\(destination)>" : "[\(core)](\(destination))") + after
        }.joined()
    }

    private func emphasised(_ emphases: ArraySlice<Span.Emphasis>, _ escaper: Escaper) -> String {
        guard let emphasis = emphases.first else {
            return map { span in
                if span.isFinished { return span.text }
                guard span.style.isCode else { return escaper.inline(span.text) }
                let (before, core, after) = span.text.padding
                return before + (core.isEmpty ? "" : Markdown.codeSpan(core)) + after
            }.joined()
        }
        let runs = runs { $0.style.emphases.contains(emphasis) }
        let texts = runs.map { $0.spans.emphasised(emphases.dropFirst(), escaper) }
        return texts.indices.map { index in
            guard runs[index].key, case (let before, let core, let after) = texts[index].padding, !core.isEmpty else {
                return texts[index]
            }
            let left = before.last ?? (index > 0 ? texts[index - 1].last : nil)
            let right = after.first ?? texts.dropFirst(index + 1).first?.first
            let (mark, tag) = emphasis.spelling
            guard let mark, Self.takesMark(inside: core.first, outside: left),
                Self.takesMark(inside: core.last, outside: right)
            else { return "\(before)<\(tag)>\(core)</\(tag)>\(after)" }
            return before + mark + core + mark + after
        }.joined()
    }

    /// Markdown ignores a mark that has punctuation inside it and a word outside, and misreads two that touch.
    private static func takesMark(inside: Character?, outside: Character?) -> Bool {
        guard let inside, let outside else { return true }
        return outside != "*" && (inside.isLetter || inside.isNumber || outside.isWhitespace || outside.isPunctuation)
    }

    private func runs<Key: Equatable>(of key: (Span) -> Key) -> [(key: Key, spans: [Span])] {
        reduce(into: []) { runs, span in
            if runs.isEmpty || runs[runs.count - 1].key != key(span) { runs.append((key(span), [])) }
            runs[runs.count - 1].spans.append(span)
        }
    }
}

extension String {
    /// The white space at either end, and what is between.
    fileprivate var padding: (before: String, core: String, after: String) {
        let rest = drop(while: \.isWhitespace)
        let end = rest.lastIndex { !$0.isWhitespace }.map(index(after:)) ?? endIndex
        return (String(self[..<rest.startIndex]), String(rest[..<end]), String(rest[end...]))
    }
}
