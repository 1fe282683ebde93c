import CofferKit
import CofferStore

/// A decrypted backup: its one JSON file, alone or in the zip or folder that it came in.
struct StandardNotes: NoteFormat {
    let name = "Standard Notes"
    private let backup: Member
    /// The files under `Items`, which repeat the backup.
    private let copies: [Member]

    var weight: Int { 1 + copies.count }

    init?(_ tree: FileTree) {
        let candidates = tree.members.filter {
            tree.isOneFile || ([".txt", ".json"].contains($0.suffix) && $0.folder.parts(between: "/").count <= 2)
        }
        guard let backup = candidates.first(where: Self.isBackup) else { return nil }
        let folder = backup.beside("Items/")
        (self.backup, copies) = (backup, tree.members.filter { $0.path.after(prefix: folder) != nil })
    }

    private static func isBackup(_ member: Member) -> Bool {
        guard member.opening(1024).trimmed.hasPrefix("{"), case let opening = member.opening(65_536),
            opening.has("\"items\"")
        else { return false }
        return opening.has("\"content_type\"") || opening.has("\"enc_item_key\"") || opening.has("org.standardnotes")
            || JSONValue(parsing: opening).map { $0["version"].string == "004" && $0["items"].array != nil } ?? false
    }

    func read(_ run: NoteRun) throws {
        let source = run.take(backup)
        for copy in copies { run.take(copy) }
        guard let bytes = run.attempt(source, { try backup.bytes(allowingCut: true) }) else { return }
        let list = JSONElements(named: "items", in: Array((TextStream.decode(start: bytes) ?? "").utf8))
        var (catalogue, notes) = (StandardNote.Catalogue(), [ArraySlice<UInt8>]())
        var encrypted: [String] = []
        for (number, element) in list.elements.enumerated() {
            guard let item = JSONParser.parse(Array(element)) else {
                run.report(CofferError.damagedJSON, in: "\(source), item \(number + 1)")
                continue
            }
            guard item["deleted"].bool != true else { continue }
            let isNote = item["content_type"].string == "Note"
            if item["content"].string != nil {
                if isNote { encrypted.append("\(source), item \(number + 1)") }
            } else {
                catalogue.add(item)
                if isNote { notes.append(element) }
            }
        }
        guard encrypted.isEmpty || !notes.isEmpty else {
            throw CofferError(
                .invalid,
                "\(source) is an encrypted backup. In Standard Notes open Preferences, Backups, choose Decrypted, "
                    + "and download the backup again.")
        }
        for source in encrypted { run.skip(source, "it is encrypted") }
        for (number, element) in notes.enumerated() {
            let item = JSONParser.parse(Array(element)) ?? .null
            try run.note(
                from: run.source(ofNote: item["content"]["title"].string ?? "", number: number + 1, in: source)
            ) {
                try StandardNote(item: item, catalogue: catalogue, attachments: $0).draft()
            }
        }
        if !list.isComplete {
            run.report(
                CofferError(.damaged, "it is cut short or damaged, and notes or tags may be missing"), in: source)
        }
    }
}
