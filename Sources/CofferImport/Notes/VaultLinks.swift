import CofferKit
import CofferStore

/// Finds the file that a link in a folder of Markdown means, as Obsidian does: from the note, from the top, or by its
/// name alone. It looks only in the folder's listing, so no link leads outside.
struct VaultLinks {
    /// A missing target with one of these is an attachment. Any other may be a note that is not written yet.
    private static let fileSuffixes = Set(
        """
        .png .jpg .jpeg .gif .webp .svg .bmp .tif .tiff .heic .avif .pdf .mp3 .m4a .wav .ogg .flac .3gp .mp4 .mov .mkv \
        .webm .zip .csv .txt .doc .docx .xls .xlsx .ppt .pptx .odt .epub .canvas
        """.parts(between: " "))

    private let tree: FileTree
    private let root: String
    /// By lower-case name, the nearest to the top first.
    private let files: [String: [Member]]

    init(_ tree: FileTree, root: String) {
        (self.tree, self.root) = (tree, root)
        files = Dictionary(grouping: tree.members.sorted { $0.path.utf8.count < $1.path.utf8.count }) {
            $0.name.lowercased()
        }
    }

    /// Nil for a link to the web or to a note.
    func replacement(for link: MarkdownScanner.Link, in note: Member, _ attachments: Attachments)
        -> MarkdownScanner.Replacement?
    {
        guard !link.target.parts(between: "/")[0].has(":") || link.isWiki, !link.target.hasPrefix("//") else {
            return nil
        }
        let written = link.target.parts(between: "#")[0]
        let paths = link.isWiki ? [written] : [written.percentDecoded, written, link.target]
        let name = paths[0].parts(between: "/").last ?? ""
        if let file = paths.lazy.compactMap({ find($0, from: note) }).first {
            guard !MarkdownFolder.suffixes.contains(file.suffix) else { return nil }
            return .file(name: attachments.add(file, key: file.path, named: file.name))
        }
        if Self.fileSuffixes.contains(FileName(name).suffix.lowercased()), find(paths[0] + ".md", from: note) == nil {
            _ = attachments.add(nil, key: "/" + paths[0], named: name)
        }
        return nil
    }

    private func find(_ path: String, from note: Member) -> Member? {
        let exact = [note.beside(path), root + path].compactMap(Self.normalised)
        if let file = exact.lazy.compactMap({ tree[$0] }).first { return file }
        let namesakes = files[path.parts(between: "/").last?.lowercased() ?? ""] ?? []
        return namesakes.first { file in exact.contains { $0.lowercased() == file.path.lowercased() } }
            ?? namesakes.first { $0.path.lowercased().hasSuffix("/" + path.lowercased()) }
    }

    /// Nil if it climbs out of the folder.
    private static func normalised(_ path: String) -> String? {
        var names: [String] = []
        for name in path.parts(between: "/") where !name.isEmpty && name != "." {
            if name != ".." { names.append(name) } else if names.popLast() == nil { return nil }
        }
        return names.joined(separator: "/")
    }
}
