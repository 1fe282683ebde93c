import CofferStore

/// Lays out lines of Markdown inside lists and quotes. A paragraph is held until it ends, since what must be escaped
/// depends on all of it.
struct MarkdownLines {
    private struct Container {
        /// What starts its first line, until that is written.
        var marker: String?
        let indent: String
    }

    private struct Line {
        var prefix = ""
        /// A heading's hashes or a checkbox.
        var lead = ""
        var spans: [Span] = []
    }

    /// Deeper containers add no indent, so that the output stays in proportion to the input.
    private static let deepestIndent = 16

    private var written: [String] = []
    private var paragraph: [Line] = []
    private var line = Line()
    private var containers: [Container] = []
    /// The empty line that is due before the next text.
    private var gap: String?

    var isAtLineStart: Bool { line.spans.isEmpty }
    /// Where the last text of this line leads.
    var address: String? { line.spans.last?.style.address }
    /// Whether the next text is the first of a list item.
    var isAtItemStart: Bool { isAtLineStart && containers.last.map { $0.marker != nil && $0.indent != "> " } ?? false }

    /// White space collapses as in HTML. Editors scatter no-break spaces between words, and these become plain.
    mutating func add(_ text: String, style: Span.Style) {
        var kept = ""
        var previous = line.spans.last?.text.unicodeScalars.last ?? " "
        for scalar in text.unicodeScalars {
            let isBlank = scalar.isASCII && UInt8(scalar.value).isBlank
            if isBlank && previous == " " { continue }
            previous = isBlank || (scalar == "\u{a0}" && !previous.properties.isWhitespace) ? " " : scalar
            kept.unicodeScalars.append(previous)
        }
        guard !kept.isEmpty else { return }
        if line.spans.last.map({ $0.style == style && !$0.isFinished }) == true {
            line.spans[line.spans.count - 1].text += kept
        } else {
            line.spans.append(Span(text: kept, style: style))
        }
    }

    mutating func add(_ span: Span) { line.spans.append(span) }

    /// Says what the next line with any text starts with.
    mutating func lead(with lead: String) { line.lead = lead }

    mutating func endLine() {
        defer { line.spans = [] }
        guard !isAtLineStart else { return }
        guard line.spans.contains(where: { !$0.text.allSatisfy(\.isWhitespace) }) else { return separate() }
        line.prefix = nextPrefix()
        paragraph.append(line)
        line = Line()
    }

    /// Ends the paragraph, with an empty line if any text follows.
    mutating func separate() {
        if line.spans.contains(where: { !$0.text.allSatisfy(\.isWhitespace) }) { endLine() }
        line.spans = []
        guard containers.last?.marker == nil else { return }
        gap = containers.prefix(Self.deepestIndent).map(\.indent).joined()
    }

    /// Lines that are Markdown already, as a block of their own.
    mutating func add(block: String) {
        separate()
        flush()
        for text in block.parts(between: "\n") {
            let prefix = nextPrefix()
            written.append(prefix + text)
        }
        separate()
    }

    mutating func enter(marker: String, indent: String) {
        endLine()
        flush()
        containers.append(Container(marker: marker, indent: indent))
    }

    mutating func leave() {
        endLine()
        // An empty checkbox still counts.
        if line.lead.hasSuffix("] ") {
            line.prefix = nextPrefix()
            paragraph.append(line)
        }
        line = Line()
        flush()
        _ = containers.popLast()
        if gap != nil { gap = containers.prefix(Self.deepestIndent).filter { $0.marker == nil }.map(\.indent).joined() }
    }

    /// Lets the next line follow at once, as the items of a list do.
    mutating func closeGap() { gap = nil }

    mutating func finish() -> String {
        leave()
        return written.joined(separator: "\n")
    }

    private mutating func nextPrefix() -> String {
        if let gap {
            flush()
            if !written.isEmpty { written.append(gap.has(">") ? gap : "") }
        }
        gap = nil
        var prefix = ""
        for index in containers.indices {
            prefix += containers[index].marker.take() ?? (index < Self.deepestIndent ? containers[index].indent : "")
        }
        return prefix
    }

    private mutating func flush() {
        let escaper = Escaper(
            paragraph: paragraph.map { $0.spans.map(\.text).joined() }.joined(separator: "\n"),
            marks: paragraph.map(\.spans.marks).joined())
        for line in paragraph {
            var text = Array(line.spans.markdown(escaper).utf8)
            while text.last?.isBlank == true { text.removeLast() }
            let startsWithText = line.spans.first.map { !$0.isFinished && $0.style == Span.Style() } ?? false
            let isOpen = startsWithText && line.lead.isEmpty
            written.append(line.prefix + line.lead + (isOpen ? Escaper.lineStart(text.text) : text.text))
        }
        paragraph = []
    }
}
