import CofferKit

/// Finds the links and tags of Markdown that someone else wrote, outside its code, and changes only the links that
/// it is told to.
struct MarkdownScanner {
    struct Link {
        /// As it was written, without angle brackets, title or backslashes.
        let target: String
        let isWiki: Bool
    }

    enum Replacement {
        case file(name: String)
        case note(title: String)
    }

    /// These bound how far ahead one mark makes it look.
    private static let longestTarget = 1024
    private static let longestCodeMark = 8
    private static let deepestBrackets = 8

    /// The `#tags`, in order, with repeats.
    private(set) var tags: [String] = []
    private var output: [UInt8] = []
    /// Where in the output each open bracket of this paragraph is.
    private var brackets: [Int] = []
    private var isInTable = false

    var text: String { output.text }

    init(_ markdown: String, replacing replace: (Link) -> Replacement?) {
        var fence: ArraySlice<UInt8>?
        var (isInList, isInParagraph) = (false, false)
        for (number, line) in Array(markdown.utf8).split(separator: 0x0a, omittingEmptySubsequences: false).enumerated()
        {
            if number > 0 { output.append(0x0a) }
            let content = line.drop { $0.isBlank || $0 == .ascii(">") }
            let item = Escaper.afterListMarker(content)
            let run = (item ?? content).prefix { $0 == (item ?? content).first && $0.isAny(of: "`~") }
            let afterRun = line[run.endIndex...]
            let isIndented = line.starts(with: "    ".utf8) || line.first == .ascii("\t")
            if let open = fence {
                if item == nil, run.starts(with: open), afterRun.allSatisfy(\.isBlank) { fence = nil }
            } else if run.count >= 3, !afterRun.contains(.ascii("`")) {
                fence = run
            } else if !content.isEmpty, !isIndented || isInList || isInParagraph || item != nil {
                isInList = item != nil || (isInList && (isInParagraph || line.first?.isBlank == true))
                (isInParagraph, isInTable) = (true, content.first == .ascii("|"))
                scan(afterDefinition(in: line, content: content, replace), replace)
                continue
            }
            (isInParagraph, brackets) = (false, [])
            output += line
        }
    }

    private mutating func scan(_ line: ArraySlice<UInt8>, _ replace: (Link) -> Replacement?) {
        var (position, isInTag) = (line.startIndex, false)
        while position < line.endIndex {
            guard line[position].isPunctuation else {
                output.append(line[position])
                position += 1
                continue
            }
            let rest = line[position...]
            // Where a link ends that has been written, and otherwise how many bytes are copied.
            var (end, count): (Int?, Int) = (nil, 1)
            switch Unicode.Scalar(line[position]) {
            case "\\": count = 2
            case "`": count = Self.lengthOfCode(rest)
            case "#": if output.last?.isBlank ?? true, !isInTag { addTag(rest.dropFirst()) }
            case "<":
                isInTag = rest.dropFirst().first?.isLetter == true && rest.prefix(Self.longestTarget).contains(0x3e)
            case ">": isInTag = false
            case "=": if isInTag { end = attribute(rest, replace) }
            case "[":
                end = wikiLink(rest, replace)
                if end == nil { brackets = brackets.suffix(Self.deepestBrackets) + [output.count] }
            case "]": if let start = brackets.popLast() { end = inlineLink(rest, from: start, replace) }
            default: break
            }
            if end == nil { output += rest.prefix(count) }
            position = end ?? position + count
        }
    }

    private mutating func addTag(_ rest: ArraySlice<UInt8>) {
        let word = rest.prefix(Self.longestTarget).prefix { !$0.isBlank }.text
        let tag = word.prefix { $0.isLetter || $0.isNumber || "_-/".contains($0) || $0.isEmoji }
        if tag.contains(where: { !$0.isNumber }) { tags.append(String(tag)) }
    }

    private static func lengthOfCode(_ rest: ArraySlice<UInt8>) -> Int {
        let mark = rest.prefix { $0 == .ascii("`") }.count
        var after = rest.dropFirst(mark).prefix(longestTarget)
        while mark <= longestCodeMark, let start = after.firstIndex(of: .ascii("`")) {
            after = after[start...].drop { $0 == .ascii("`") }
            if after.startIndex - start == mark { return after.startIndex - rest.startIndex }
        }
        return mark
    }

    /// `[[target]]` or `[[target|label]]`.
    private mutating func wikiLink(_ rest: ArraySlice<UInt8>, _ replace: (Link) -> Replacement?) -> Int? {
        guard rest.starts(with: "[[".utf8) else { return nil }
        let inside = rest.dropFirst(2).prefix(Self.longestTarget)
        guard let end = inside.position(of: "]]"), inside[..<end].position(of: "[[") == nil else { return nil }
        let target = inside[..<end].prefix { $0 != .ascii("|") && $0 != .ascii("\\") }
        guard case .file(let name) = replace(Link(target: target.text.trimmed, isWiki: true)) else { return nil }
        let label = inside[target.endIndex..<end].drop { $0.isAny(of: "\\|") }.text
        // After the bar, Obsidian takes a picture's size as well as words.
        let isSize = label.utf8.allSatisfy { $0.isDigit || $0 == .ascii("x") }
        let words = Escaper.label(isSize ? name : label)
        output += Markdown.link(words, toFile: name, isImage: false).utf8
        return end + 2
    }

    /// `rest` starts at the `](` of a link whose `[` is at `start` in the output.
    private mutating func inlineLink(_ rest: ArraySlice<UInt8>, from start: Int, _ replace: (Link) -> Replacement?)
        -> Int?
    {
        guard rest.starts(with: "](".utf8) else { return nil }
        let ahead = rest.dropFirst(2).prefix(Self.longestTarget)
        var depth = 0
        let afterTarget = ahead.first == .ascii("<") ? ahead.drop { $0 != .ascii(">") } : ahead
        let end = afterTarget.indices.first { index in
            guard rest[index - 1] != .ascii("\\") else { return false }
            depth += ahead[index] == .ascii("(") ? 1 : ahead[index] == .ascii(")") ? -1 : 0
            return depth < 0 || depth > Self.deepestBrackets
        }
        guard let end, depth < 0, case (let target, let title) = Self.destination(ahead[..<end]),
            let replacement = replace(Link(target: target, isWiki: false))
        else { return nil }
        let label = output[(start + 1)...].text
        switch replacement {
        case .file(let name):
            if label.isEmpty { output += Escaper.label(name).utf8 }
            output += "](\(name.percentEncoded)\(title))".utf8
        case .note(let title):
            let holdsLink = label.has("](") || label.has("]]")
            let link =
                holdsLink ? label + " " + Markdown.link(toNote: title) : Markdown.link(toNote: title, label: label)
            output[start...] = ArraySlice((isInTable ? link.swapping("|", for: "\\|") : link).utf8)
            brackets = []
        }
        return end + 1
    }

    /// `rest` starts at the `=` of an attribute in an HTML tag.
    private mutating func attribute(_ rest: ArraySlice<UInt8>, _ replace: (Link) -> Replacement?) -> Int? {
        guard [" src", " href"].contains(where: { output.suffix($0.count).text.lowercased() == $0 }),
            let quote = rest.dropFirst().first, quote.isAny(of: "\"'"),
            let end = rest.dropFirst(2).prefix(Self.longestTarget).firstIndex(of: quote),
            case .file(let name) = replace(Link(target: Entities.decode(rest[..<end].dropFirst(2)), isWiki: false))
        else { return nil }
        output += rest.prefix(2) + name.percentEncoded.utf8 + [quote]
        return end + 1
    }

    /// Writes a line such as `[label]: target` if its target is replaced, and gives what is left to scan.
    private mutating func afterDefinition(
        in line: ArraySlice<UInt8>, content: ArraySlice<UInt8>, _ replace: (Link) -> Replacement?
    ) -> ArraySlice<UInt8> {
        let rest = content.drop { $0 != .ascii("]") }
        guard content.first == .ascii("["), !content.starts(with: "[^".utf8), rest.starts(with: "]:".utf8),
            rest.count < Self.longestTarget, case (let target, let title) = Self.destination(rest.dropFirst(2)),
            let replacement = replace(Link(target: target, isWiki: false))
        else { return line }
        let name =
            switch replacement {
            case .file(let name): name
            case .note(let title): title + ".md"
            }
        output += line[..<rest.startIndex] + "]: \(name.percentEncoded)\(title)".utf8
        return []
    }

    /// The target, and whatever follows it as it was written.
    private static func destination(_ bytes: ArraySlice<UInt8>) -> (target: String, title: String) {
        let bytes = bytes.drop(while: \.isBlank)
        if bytes.first == .ascii("<"), let end = bytes.firstIndex(of: .ascii(">")) {
            return (bytes[..<end].dropFirst().text, bytes[(end + 1)...].text)
        }
        let end = bytes.position(of: " \"") ?? bytes.position(of: " '") ?? bytes.endIndex
        let kept = bytes[..<end].indices.filter {
            bytes[$0] != .ascii("\\") || bytes[($0 + 1)...].first?.isPunctuation != true
        }
        return (kept.map { bytes[$0] }.text.trimmed, bytes[end...].text)
    }
}

extension Character {
    fileprivate var isEmoji: Bool { !isASCII && unicodeScalars.first?.properties.isEmoji == true }
}
