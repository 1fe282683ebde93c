import CofferKit
import FoundationEssentials

/// Keep's part of a Google Takeout. The folder's name depends on the account's language, so its files tell it.
struct GoogleKeep: NoteFormat {
    /// How many files of a folder are tried. A Takeout with photos has a JSON file for each.
    private static let mostProbes = 20

    let name = "Google Keep"
    private let files: [Member]

    var weight: Int { files.count }

    init?(_ tree: FileTree) {
        let candidates = tree.members.filter { tree.isOneFile || $0.suffix == ".json" }
        let folders = Dictionary(grouping: candidates, by: \.folder).filter { _, members in
            members.prefix(Self.mostProbes).contains { member in
                let opening = member.opening(65_536).trimmed
                return opening.hasPrefix("{")
                    && (opening.has("\"userEditedTimestampUsec\"")
                        || (opening.has("\"isTrashed\"") && opening.has("\"isArchived\"")))
            }
        }
        files = candidates.filter { folders[$0.folder] != nil }
        if files.isEmpty { return nil }
    }

    func read(_ run: NoteRun) throws {
        for file in files {
            try run.note(from: run.take(file)) { attachments in
                let note = try draft(file.json()) { name, type in
                    attachments.add(
                        Self.attachment(name, beside: file, in: run.tree), key: name, named: name, type: type)
                }
                // These repeat what the JSON says.
                for copy in [FileName(file.name).stem + ".html", "Labels.txt"] {
                    if let copy = run.tree[file.beside(copy)] { run.take(copy) }
                }
                return note
            }
        }
    }

    /// Takeout often gives a file another suffix than its note says.
    private static func attachment(_ name: String, beside note: Member, in tree: FileTree) -> Member? {
        let others = [".jpg", ".jpeg", ".png", ".gif", ".3gp", ".3gpp", ".m4a", ".aac"].map { FileName(name).stem + $0 }
        return ([name] + others).lazy.compactMap { tree[note.beside($0)] }.first
    }

    private func draft(_ json: JSONValue, attach: (_ name: String, _ type: String?) -> String) throws -> NoteDraft {
        guard
            ["textContent", "listContent", "userEditedTimestampUsec", "isTrashed"].contains(where: { json[$0].exists })
        else { throw CofferError(.invalid, "it is not a Keep note") }
        let words = json["textContent"].string ?? ""
        var note = NoteDraft(title: json["title"].string ?? "", text: Escaper.plain(words))
        let items = json["listContent"].elements.map { ($0["text"].string ?? "", $0["isChecked"].bool == true) }
        note.append([Markdown.checklist(items)])
        note.append(
            json["attachments"].elements.compactMap { file in
                file["filePath"].string.map { Attachments.link(to: attach($0, file["mimetype"].string)) }
            })
        note.append(json["annotations"].elements.map { MarkdownWriter.markdown(of: Self.preview($0)) })
        note.tags = json["labels"].elements.compactMap { $0["name"].string }
        note.modified = Date(unixMilliseconds: json["userEditedTimestampUsec"].int.map { $0 / 1000 })
        note.created = Date(unixMilliseconds: json["createdTimestampUsec"].int.map { $0 / 1000 }) ?? note.modified
        note.isPinned = json["isPinned"].bool == true
        note.isArchived = json["isArchived"].bool == true
        note.isTrashed = json["isTrashed"].bool == true
        if json["color"].string != "DEFAULT" { note.fields["colour"] = json["color"].string?.lowercased() }
        note.fields["shared with"] = json["sharees"].elements.compactMap { $0["email"].string }.joined(separator: ", ")
        return note
    }

    /// The card that Keep shows for a link.
    private static func preview(_ annotation: JSONValue) -> Markup {
        let address = annotation["url"].string ?? ""
        let link = Markup.tag("a", ["href": address], [.text(annotation["title"].string?.unlessEmpty ?? address)])
        return .tag("p", [:], [link, .tag("div", [:], [.text(annotation["description"].string ?? "")])])
    }
}
