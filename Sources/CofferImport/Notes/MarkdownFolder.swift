import CofferKit
import CofferStore
import FoundationEssentials

/// A folder of Markdown such as an Obsidian vault, or one Markdown file. Only links to attachments are changed.
struct MarkdownFolder: NoteFormat {
    static let suffixes: Set = [".md", ".markdown", ".mdown", ".mkd"]

    let name: String
    let weight: Int
    private let notes: [Member]
    private let isObsidian: Bool
    /// The vault's folder in the tree, with its slash. A zip of a vault has one above everything.
    private let root: String

    init?(_ tree: FileTree) {
        let settings = tree.members.lazy.map { $0.path.parts(between: "/") }.filter {
            $0.prefix(2).contains(".obsidian")
        }
        let above = settings.first.map { $0[0] == ".obsidian" ? "" : $0[0] + "/" }
        isObsidian = above != nil
        root = above.flatMap { above in tree.members.allSatisfy { $0.path.hasPrefix(above) } ? above : nil } ?? ""
        notes = tree.members.filter { member in
            Self.suffixes.contains(member.suffix)
                && !member.folder.parts(between: "/").contains { $0.hasPrefix(".") && $0 != ".trash" }
        }
        if notes.isEmpty { return nil }
        name = isObsidian ? "Obsidian" : "Markdown"
        weight = above == root ? .max - 1 : notes.count
    }

    func read(_ run: NoteRun) throws {
        let (links, pinned) = (VaultLinks(run.tree, root: root), bookmarks(run))
        for member in notes {
            try run.note(from: run.take(member)) { attachments in
                var note = try draft(member) { links.replacement(for: $0, in: member, attachments) }
                note.isPinned = note.isPinned || pinned.contains(member.path)
                return note
            }
        }
    }

    private func draft(_ member: Member, replacing: (MarkdownScanner.Link) -> MarkdownScanner.Replacement?) throws
        -> NoteDraft
    {
        let matter = FrontMatter(of: try member.text())
        let body = MarkdownScanner(matter.body, replacing: replacing)
        // Obsidian shows the file's name, and its links use it.
        let title = (isObsidian ? nil : matter["title"].first) ?? FileName(member.name).stem
        var note = NoteDraft(title: title, text: matter.source + body.text)
        // A property can link to a file, and a Markdown link in its place would break the YAML.
        var linked: Set<String> = []
        _ = MarkdownScanner(matter.source) { link in
            if case .file(let name) = replacing(link) { linked.insert(name) }
            return nil
        }
        note.append(linked.sorted().map(Attachments.link))
        let listed = matter["tags", "tag"].flatMap { $0.parts(between: ",") }
        let tags = isObsidian ? listed.flatMap { $0.parts(between: " ") } : listed
        var seen: Set<String> = []
        note.tags = (tags.map { $0.trimmed.after(prefix: "#") ?? $0.trimmed } + body.tags)
            .filter { seen.insert($0.lowercased()).inserted }
        let folders = (member.path.after(prefix: root) ?? member.path).parts(between: "/").dropLast()
        note.folder = folders.filter { $0 != ".trash" }.map(\.asFolderName).joined(separator: "/")
        note.isTrashed = folders.contains(".trash")
        let (created, modified) = (
            matter["created", "created_at", "date created", "creation date", "date"],
            matter["modified", "updated", "updated_at", "date modified", "lastmod"]
        )
        note.created = created.compactMap(Date.init(written:)).first ?? member.modified
        note.modified = modified.compactMap(Date.init(written:)).first ?? member.modified
        (note.isPinned, note.isArchived) = (matter["pinned"] == ["true"], matter["archived"] == ["true"])
        note.fields["aliases"] = matter["aliases", "alias"].joined(separator: ", ")
        note.fields["author"] = matter["author"].joined(separator: ", ")
        note.fields["source url"] = matter["source", "url"].first { $0.has("://") }
        return note
    }

    /// The paths of the bookmarked notes. Obsidian's other settings count as read.
    private func bookmarks(_ run: NoteRun) -> Set<String> {
        var paths: Set<String> = []
        for member in run.tree.members {
            guard let inside = member.path.utf8.position(of: ".obsidian/") else { continue }
            let (source, vault) = (run.take(member), member.path.utf8[..<inside].text)
            guard ["bookmarks.json", "starred.json"].contains(where: { member.path == "\(vault).obsidian/\($0)" })
            else { continue }
            var items = run.attempt(source, member.json)?["items"].elements ?? []
            while let item = items.popLast() {
                items += item["items"].elements
                if let path = item["path"].string { paths.insert(vault + path) }
            }
        }
        return paths
    }
}
