import CofferKit
import FoundationEssentials

/// One note of Standard Notes, whose text is in the format of the editor that wrote it.
struct StandardNote {
    /// What other items say of notes, by uuid.
    struct Catalogue {
        private(set) var titles: [String: String] = [:]
        private(set) var fileNames: [String: String] = [:]
        private(set) var tags: [String: [String]] = [:]
        /// The files that are linked to a note.
        private(set) var files: [String: [String]] = [:]
        /// Older backups record a note's editor only here.
        private(set) var editors: [String: String] = [:]

        mutating func add(_ item: JSONValue) {
            let (uuid, content) = (item["uuid"].string ?? "", item["content"])
            let references = content["references"].elements.compactMap { $0["uuid"].string }
            switch item["content_type"].string {
            case "Note": titles[uuid] = String((content["title"].string ?? "").prefix(1024))
            case "Tag": for note in references { tags[note, default: []].append(content["title"].string ?? "") }
            case "SN|File":
                fileNames[uuid] = content["name"].string
                for note in references { files[note, default: []].append(uuid) }
            case "SN|Component":
                for note in content["associatedItemIds"].elements.compactMap(\.string) {
                    editors[note] = content["package_info"]["identifier"].string
                }
            default: break
            }
        }
    }

    /// A word in an editor's identifier, and the type of note that it writes.
    private static let editorTypes = [
        ("super", "super"), ("markdown", "markdown"), ("plus-editor", "rich-text"), ("bold-editor", "rich-text"),
        ("task", "task"), ("checklist", "task"), ("code", "code"), ("sheets", "spreadsheet"),
        ("token-vault", "authentication"),
    ]

    let item: JSONValue
    let catalogue: Catalogue
    let attachments: Attachments

    private var uuid: String { item["uuid"].string ?? "" }

    func draft() throws -> NoteDraft {
        let content = item["content"]
        guard content.object != nil else { throw CofferError(.damaged, "it has no content") }
        let details = content["appData"]["org.standardnotes.sn"]
        func isSet(_ name: String) -> Bool { content[name].bool == true || details[name].bool == true }
        var note = NoteDraft(title: content["title"].string ?? "", text: try markdown(of: content["text"].string ?? ""))
        let linked = catalogue.files[uuid, default: []].filter { content["text"].string?.has($0) != true }
        note.append(linked.map(link(toFile:)))
        note.tags = catalogue.tags[uuid] ?? []
        note.created = Date(written: item["created_at"].string)
        // A note that never synced was last changed in 1970.
        let changes = [details["client_updated_at"], item["updated_at"]].compactMap { Date(written: $0.string) }
        note.modified = changes.first { $0.timeIntervalSince1970 > 0 }
        (note.isPinned, note.isArchived, note.isTrashed) = (isSet("pinned"), isSet("archived"), isSet("trashed"))
        for flag in ["starred", "protected"] where isSet(flag) { note.fields[flag] = "yes" }
        return note
    }

    /// A backup names files and holds none of their bytes.
    func link(toFile uuid: String) -> String {
        Attachments.link(to: attachments.add(nil, key: uuid, named: catalogue.fileNames[uuid] ?? uuid))
    }

    private var type: String? {
        if let type = item["content"]["noteType"].string, type != "unknown" { return type }
        let editor = item["content"]["editorIdentifier"].string ?? catalogue.editors[uuid] ?? ""
        return Self.editorTypes.first { editor.has($0.0) }?.1
    }

    private func markdown(of text: String) throws -> String {
        guard text.utf8.count <= NoteDraft.longestText else { throw CofferError.tooLarge(NoteDraft.longestText) }
        guard !text.isEmpty else { return "" }
        let lines = text.unixLines.joined(separator: "\n")
        switch type {
        case "markdown": return lines
        case "rich-text": return attachments.markdown(fromHTML: text)
        case "code", "spreadsheet", "authentication": return Markdown.codeBlock(lines)
        case "task": return JSONValue(parsing: text)?["groups"].array.map(Self.checklists) ?? lines
        case "super":
            guard let root = JSONValue(parsing: text)?["root"], root.exists else { return Escaper.plain(text) }
            return MarkdownWriter.markdown(of: markup(ofSuper: root))
        default: return Escaper.plain(text)
        }
    }

    private static func checklists(_ groups: [JSONValue]) -> String {
        Markdown.blocks(
            groups.flatMap { group in
                let tasks = group["tasks"].elements.map {
                    ($0["description"].string ?? "", $0["completed"].bool == true)
                }
                let heading = Markup.tag("h2", [:], [.text(group["name"].string ?? "")])
                return [MarkdownWriter.markdown(of: heading), Markdown.checklist(tasks)]
            })
    }
}
