import CofferKit
import CofferStore
import FoundationEssentials

/// A `.jex` file or a raw folder. Items come in any order, so a first pass learns their names, and a second reads
/// one note at a time.
struct Joplin: NoteFormat {
    /// What notes refer to, by id.
    private struct Catalogue {
        var notes: [String: String] = [:]
        var notebooks: [String: (name: String, parent: String?)] = [:]
        var resources: [String: (name: String, type: String?)] = [:]
        var files: [String: Member] = [:]
        var tags: [String: String] = [:]
        var tagsOfNotes: [String: [String]] = [:]
    }

    private static let deepestNotebook = 64
    private static let longestName = 1024

    let name = "Joplin"
    let weight: Int
    private let items: [Member]

    init?(_ tree: FileTree) {
        items = tree.members.filter { $0.suffix == ".md" && JoplinItem.isID(FileName($0.name).stem) }
        guard items.prefix(20).contains(where: { (try? JoplinItem($0.text())) != nil }) else { return nil }
        // Its items are Markdown files too, and must outweigh themselves with a few others beside them.
        weight = items.count * 2
    }

    func read(_ run: NoteRun) throws {
        var (catalogue, notes) = (Catalogue(), [Member]())
        for member in run.tree.members where member.folder.parts(between: "/").last == "resources" {
            catalogue.files[member.name.parts(between: ".")[0]] = member
        }
        for member in items {
            let source = run.take(member)
            guard let item = run.attempt(source, { try JoplinItem(member.text()) }), let id = item["id"] else {
                continue
            }
            guard item["encryption_applied"] == nil else {
                run.skip(source, "it is encrypted. Let Joplin decrypt everything, and export again")
                continue
            }
            let title = String(item.title.prefix(Self.longestName))
            switch item.kind {
            case .note:
                catalogue.notes[id] = title
                notes.append(member)
            case .notebook: catalogue.notebooks[id] = (title.asFolderName, item["parent_id"])
            case .resource: catalogue.resources[id] = (Self.fileName(of: item), item["mime"])
            case .tag: catalogue.tags[id] = title
            case .tagging: catalogue.tagsOfNotes[item["note_id"] ?? "", default: []].append(item["tag_id"] ?? "")
            case nil: break
            }
        }
        for member in notes {
            try run.note(from: run.take(member)) { try draft(JoplinItem(member.text()), catalogue, $0) }
        }
    }

    private static func fileName(of resource: JoplinItem) -> String {
        let name = resource["filename"] ?? String(resource.title.prefix(longestName))
        guard let suffix = resource["file_extension"], FileName(name).suffix.isEmpty else { return name }
        return (name.unlessEmpty ?? "attachment") + "." + suffix
    }

    private func draft(_ item: JoplinItem, _ catalogue: Catalogue, _ attachments: Attachments) -> NoteDraft {
        var note = NoteDraft(title: item.title, text: text(of: item, catalogue, attachments))
        note.tags = catalogue.tagsOfNotes[item["id"] ?? ""]?.compactMap { catalogue.tags[$0] } ?? []
        var (names, seen, parent) = ([String](), Set<String>(), item["parent_id"])
        while let id = parent, let notebook = catalogue.notebooks[id], seen.insert(id).inserted,
            seen.count <= Self.deepestNotebook
        {
            names.append(notebook.name)
            parent = notebook.parent
        }
        note.folder = names.reversed().joined(separator: "/")
        note.created = Date(written: item["user_created_time"]) ?? Date(written: item["created_time"])
        note.modified = Date(written: item["user_updated_time"]) ?? Date(written: item["updated_time"])
        note.isTrashed = item["deleted_time"] != nil
        (note.fields["author"], note.fields["source url"]) = (item["author"], item["source_url"])
        for name in ["latitude", "longitude"] where item[name].flatMap(Double.init) != 0 {
            note.fields[name] = item[name]
        }
        if item["is_todo"] != nil {
            note.fields["to-do"] = item["todo_completed"] == nil ? "open" : "done"
            for (field, name) in ["due": "todo_due", "completed": "todo_completed"] {
                note.fields[field] = Date(unixMilliseconds: item[name].flatMap { Int($0) }).map(Timestamp.text)
            }
        }
        return note
    }

    private func text(of item: JoplinItem, _ catalogue: Catalogue, _ attachments: Attachments) -> String {
        guard item["markup_language"] == "2" else {
            return MarkdownScanner(item.body) { target($0.target, catalogue, attachments) }.text
        }
        return attachments.markdown(fromHTML: item.body) { element in
            switch target(element.attributes["src"] ?? element.attributes["href"] ?? "", catalogue, attachments) {
            case nil: return nil
            case .file(let name): return Attachments.markup(for: element, linkingTo: name)
            case .note(let title):
                return .tag("span", [:], element.links + [.markdown(Markdown.link(toNote: title, label: element.text))])
            }
        }
    }

    /// What `:/id` stands for. An id that the export does not have counts as a missing attachment.
    private func target(_ address: String, _ catalogue: Catalogue, _ attachments: Attachments)
        -> MarkdownScanner.Replacement?
    {
        guard let parts = address.after(prefix: ":/")?.parts(between: "#"), JoplinItem.isID(parts[0]) else {
            return nil
        }
        let id = parts[0]
        if let title = catalogue.notes[id] { return .note(title: ([title] + parts.dropFirst()).joined(separator: "#")) }
        let (file, resource) = (catalogue.files[id], catalogue.resources[id])
        return .file(
            name: attachments.add(file, key: id, named: resource?.name ?? file?.name ?? id, type: resource?.type))
    }
}
