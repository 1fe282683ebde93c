import CofferKit
import CofferStore
import FoundationEssentials

/// Gathers the attachments of one note, and names them. One that is absent is reported and still has a name, so that
/// the text keeps its link.
final class Attachments {
    /// In bytes. It leaves room for a number and a suffix.
    private static let longestStem = 200
    private static let mostInMemory = 1 << 30
    private static let suffixes = [
        "image/jpeg": ".jpg", "image/svg+xml": ".svg", "audio/mpeg": ".mp3", "audio/mp4": ".m4a", "text/plain": ".txt",
        "video/quicktime": ".mov", "application/msword": ".doc",
    ]

    private(set) var present: [NoteDraft.Attachment] = []
    private let source: String
    private let run: NoteRun
    private var namesByKey: [String: String] = [:]
    /// For each name in use, in lower case, the number that the next of that name tries.
    private var nextNumbers: [String: Int] = [:]
    private var inMemory = 0

    init(of source: String, in run: NoteRun) { (self.source, self.run) = (source, run) }

    /// The link to an attachment, which shows it if it is a picture.
    static func link(to name: String) -> String {
        Markdown.link(Escaper.label(name), toFile: name, isImage: Item.Attachment.isPicture(name))
    }

    /// Adds a file of the export, or notes its absence under `key`. Gives its name in the note.
    func add(_ member: Member?, key: String, named wanted: String, type: String? = nil) -> String {
        add(key: member?.path ?? key, named: wanted, type: type) {
            guard let member else { throw CofferError(.notFound, "it is not in the export") }
            run.take(member)
            return try member.content()
        }
    }

    /// Adds what a `data:` address holds. Nil if it is another kind of address.
    func add(address: String, named wanted: String?) -> String? {
        guard let rest = address.after(prefix: "data:"), let comma = rest.utf8.firstIndex(of: .ascii(",")) else {
            return nil
        }
        let (header, data) = (rest.utf8[..<comma].text.parts(between: ";"), rest.utf8[comma...].dropFirst().text)
        return add(key: address, named: wanted ?? "", type: header.first) {
            let decoded = Array(data.percentDecoded.utf8)
            return .bytes(header.last == "base64" ? try [UInt8](wrappedBase64: decoded) : decoded)
        }
    }

    /// `content` is asked for once for each key. `type` gives a name without a suffix one.
    func add(key: String, named wanted: String, type: String?, content: () throws -> NoteDraft.Attachment.Content)
        -> String
    {
        if let name = namesByKey[key] { return name }
        let name = unusedName(like: wanted, type: type)
        namesByKey[key] = name
        do {
            guard inMemory <= Self.mostInMemory else { throw CofferError(.failed, "the note has over 1 GiB already") }
            let content = try content()
            if case .bytes(let bytes) = content { inMemory += bytes.count }
            present.append(.init(name: name, content: content))
        } catch {
            run.skip(source, "its attachment \"\(name)\" is missing: \(Skipped(source, because: error).reason)")
        }
        return name
    }

    /// Markdown for HTML whose inline pictures become attachments. `replacement` is asked about each element first.
    func markdown(fromHTML html: String, replacing replacement: (Markup.Element) -> Markup? = { _ in nil }) -> String {
        let tree = HTMLTree.parse(html).replacing { element in
            if let markup = replacement(element) { return markup }
            guard element.name == "img", let name = add(address: element.attributes["src"] ?? "", named: nil) else {
                return nil
            }
            return Self.markup(for: element, linkingTo: name)
        }
        return MarkdownWriter.markdown(of: tree)
    }

    /// What stands for an element that refers to an attachment, with any words of its own.
    static func markup(for element: Markup.Element, linkingTo name: String) -> Markup {
        let words = element.attributes["alt"]?.trimmed ?? ""
        let link = words.isEmpty ? link(to: name) : Markdown.link(Escaper.label(words), toFile: name, isImage: true)
        let isRedundant = element.children.allSatisfy { if case .text(name) = $0 { true } else { false } }
        return .tag("span", [:], (isRedundant ? [] : element.children + [.text(" ")]) + [.markdown(link)])
    }

    private func unusedName(like wanted: String, type: String?) -> String {
        let scalars = wanted.trimmed.unicodeScalars.map { scalar in
            let isUnsafe = "/\\:*?\"<>|".unicodeScalars.contains(scalar) || scalar.properties.isBidiControl
            return isUnsafe || scalar.properties.generalCategory == .control ? "_" : scalar
        }
        let parts = FileName(String(String.UnicodeScalarView(scalars)))
        var stem = String.UnicodeScalarView(
            parts.stem.unicodeScalars.drop { ".- ".unicodeScalars.contains($0) }.prefix(Self.longestStem))
        while String(stem).utf8.count > Self.longestStem { stem.removeLast() }
        let base = String(stem).unlessEmpty ?? "attachment"
        let suffix = parts.suffix.unlessEmpty ?? Self.suffix(ofType: type?.trimmed.lowercased() ?? "")
        let key = (base + suffix).lowercased()
        var name = base + suffix
        while nextNumbers[name.lowercased()] != nil {
            name = "\(base) (\(nextNumbers[key, default: 2]))\(suffix)"
            nextNumbers[key, default: 2] += 1
        }
        nextNumbers[name.lowercased()] = 2
        return name
    }

    private static func suffix(ofType type: String) -> String {
        let subtype = type.parts(between: "/").dropFirst().first ?? ""
        return suffixes[type] ?? FileName("_." + (subtype.after(prefix: "x-") ?? subtype)).suffix
    }
}

extension [UInt8] {
    /// Decodes Base64 that may have line breaks and indents.
    init(wrappedBase64 text: [UInt8]) throws {
        guard let data = Data(base64Encoded: Data(text), options: .ignoreUnknownCharacters) else {
            throw CofferError(.damaged, "its Base64 is damaged")
        }
        self.init(data)
    }
}
