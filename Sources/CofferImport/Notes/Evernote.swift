import CofferKit
import CofferStore

/// One `.enex` file, or a folder of them, each of which is then a notebook.
struct Evernote: NoteFormat {
    let name = "Evernote"
    private let files: [(member: Member, path: FilePath)]

    var weight: Int { files.count }

    init?(_ tree: FileTree) {
        files = tree.members.compactMap { member in
            guard case .disk(let path) = member.place, tree.isOneFile || [".enex", ".xml"].contains(member.suffix),
                case let opening = member.opening().trimmed, opening.hasPrefix("<"),
                opening.has("<en-export") || opening.has("<!DOCTYPE en-export")
            else { return nil }
            return (member, path)
        }
        if files.isEmpty { return nil }
    }

    func read(_ run: NoteRun) throws {
        for (member, path) in files {
            let source = run.take(member)
            let names = member.folder.parts(between: "/").filter { !$0.isEmpty } + [FileName(member.name).stem]
            let folder = files.count == 1 ? "" : names.map(\.asFolderName).joined(separator: "/")
            guard var file = run.attempt(source, { try EnexFile(Disk.real.open(path)) }) else { continue }
            while let entries = run.attempt(source, { try file.next() }) ?? nil {
                for entry in entries {
                    let name = entry.note.map {
                        run.source(ofNote: $0["title"] ?? "", number: entry.number, in: source)
                    }
                    if let note = entry.note, entry.failure == nil {
                        try run.note(from: name ?? source) { try EvernoteNote(note, attachments: $0).draft(in: folder) }
                    } else if let failure = entry.failure {
                        run.report(failure, in: name ?? source)
                    }
                }
            }
        }
    }
}
