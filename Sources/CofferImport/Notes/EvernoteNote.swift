import CofferCrypto
import CofferKit
import CofferStore
import FoundationEssentials

/// Makes a draft of one `note` element, whose resources and tasks go where its ENML refers to them.
final class EvernoteNote {
    private static let textFields = [
        "author": "author", "source-url": "source url", "place-name": "place", "latitude": "latitude",
        "longitude": "longitude",
    ]
    private static let dateFields = [
        "reminder-time": "reminder", "reminder-done-time": "reminder done", "subject-date": "subject date",
    ]

    private let note: EnexFile.Node
    private let attachments: Attachments
    private var namesByHash: [String: String] = [:]
    private var placed: Set<String> = []
    /// Those that the text has not had yet, by group.
    private var tasks: [String: [EnexFile.Node]]

    init(_ note: EnexFile.Node, attachments: Attachments) {
        (self.note, self.attachments) = (note, attachments)
        tasks = Dictionary(grouping: note.all("task")) { $0["taskGroupNoteLevelID"]?.lowercased() ?? "" }
    }

    func draft(in folder: String) throws -> NoteDraft {
        guard note.all("content").allSatisfy({ $0.bytes.count <= NoteDraft.longestText }) else {
            throw CofferError.tooLarge(NoteDraft.longestText)
        }
        let names = note.all("resource").enumerated().map { add($1, number: $0) }
        let content = note.all("content").map(Self.enml).joined()
        var draft = NoteDraft(
            title: note["title"] ?? "", text: attachments.markdown(fromHTML: content, replacing: markup))
        draft.append(tasks.keys.sorted().map { MarkdownWriter.markdown(of: taskList($0)) })
        draft.append(names.filter { placed.insert($0).inserted }.map(Attachments.link))
        (draft.tags, draft.folder) = (note.all("tag").compactMap(\.text), folder)
        (draft.created, draft.modified) = (Date(written: note["created"]), Date(written: note["updated"]))
        draft.isTrashed = note["deleted"] != nil
        for attribute in note.all("note-attributes").flatMap(\.children) {
            if let field = Self.textFields[attribute.name] { draft.fields[field] = attribute.text }
            if let field = Self.dateFields[attribute.name] {
                draft.fields[field] = Date(written: attribute.text).map(Timestamp.text)
            }
        }
        return draft
    }

    /// Content that is not in CDATA has been parsed already, and gives only its words.
    private static func enml(_ content: EnexFile.Node) -> String {
        content.bytes.text + content.children.map { "<div>\(enml($0))</div>" }.joined()
    }

    private func add(_ resource: EnexFile.Node, number: Int) -> String {
        let bytes = Result { try [UInt8](wrappedBase64: resource.all("data").first?.bytes ?? []) }
        let hash = (try? bytes.get()).flatMap(MD5.hash)?.hex
        let wanted = resource.all("resource-attributes").first?["file-name"] ?? ""
        let name = attachments.add(key: "\(hash ?? "\(number)") \(wanted)", named: wanted, type: resource["mime"]) {
            guard try !bytes.get().isEmpty else { throw CofferError(.notFound, "it is not in the export") }
            return .bytes(try bytes.get())
        }
        if let hash, namesByHash[hash] == nil { namesByHash[hash] = name }
        return name
    }

    private func markup(for element: Markup.Element) -> Markup? {
        switch element.name {
        case "en-media":
            let hash = element.attributes["hash"]?.trimmed.lowercased() ?? ""
            let name =
                namesByHash[hash] ?? attachments.add(nil, key: hash, named: hash, type: element.attributes["type"])
            placed.insert(name)
            return Attachments.markup(for: element, linkingTo: name)
        case "en-crypt":
            let details = ["hint", "cipher", "length"].compactMap { key in
                element.attributes[key].map { "\(key): \($0)" }
            }
            let heading = "Encrypted in Evernote" + (details.isEmpty ? "" : " (\(details.joined(separator: ", ")))")
            return .tag(
                "div", [:], [.tag("p", [:], [.text(heading)]), .tag("pre", [:], [.text(element.text.trimmed)])])
        case "a" where element.attributes["href"]?.hasPrefix("evernote:") == true:
            // The export does not say which note an id belongs to, but a link's words are its title unless edited.
            return element.words.map { .markdown(Markdown.link(toNote: $0)) }
        default:
            guard element.attributes["style"]?.has("--en-task-group") == true else { return nil }
            // What the element holds is a notice for older apps.
            return .tag("div", [:], [taskList(element.style["--en-id"] ?? "")] + element.links)
        }
    }

    private func taskList(_ group: String) -> Markup {
        let sorted = tasks.removeValue(forKey: group)?.sorted { $0["sortWeight"] ?? "" < $1["sortWeight"] ?? "" } ?? []
        let items = sorted.map { task in
            let due = Date(written: task["dueDate"]).map { " (due \(Timestamp.text($0)))" } ?? ""
            return Markup.checkItem((task["title"] ?? "") + due, isChecked: task["taskStatus"] == "completed")
        }
        return .tag("ul", [:], items)
    }
}
