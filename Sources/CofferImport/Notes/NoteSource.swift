import CofferKit

/// Another app's export of notes. Reading one writes nothing and opens no connection.
package struct NoteSource {
    /// Of two that account for as many files, the earlier wins.
    private static let formats: [any NoteFormat.Type] = [
        CatchlightFolder.self, CatchlightExport.self, Joplin.self, StandardNotes.self, GoogleKeep.self, Evernote.self,
        MarkdownFolder.self,
    ]

    private let tree: FileTree
    private let reader: any NoteFormat

    /// Nil if the file or folder is in none of the formats. In a folder that holds several, the one with the most
    /// files is read, and the other files are named as skipped.
    package init?(detecting path: String) throws {
        do {
            tree = try FileTree(path)
        } catch {
            throw CofferError(error)
        }
        let tree = tree
        guard let reader = Self.formats.compactMap({ $0.init(tree) }).max(by: { $0.weight < $1.weight }) else {
            return nil
        }
        self.reader = reader
    }

    /// The format's name, to show.
    package var format: String { reader.name }

    package var needsPhrase: Bool { reader is CatchlightFolder }

    /// Gives the notes one at a time, each with a name for messages. What `each` throws passes through.
    ///
    /// Damage goes to `skipped` if any note could be read, and is otherwise thrown as `.damaged`. A missing or wrong
    /// phrase throws `.locked` before any note is given.
    package func read(
        phrase: String?, each: (_ note: NoteDraft, _ source: String) throws -> Void, skipped: (Skipped) -> Void
    ) throws {
        try withoutActuallyEscaping(each) { each in
            try withoutActuallyEscaping(skipped) { skipped in
                let run = NoteRun(tree, phrase: phrase, each: each, skipped: skipped)
                try reader.read(run)
                try run.finish()
            }
        }
    }
}

/// One app's export.
protocol NoteFormat: SendableMetatype {
    var name: String { get }
    /// How many of the files it accounts for.
    var weight: Int { get }

    /// Nil if no file is in this format.
    init?(_ tree: FileTree)

    func read(_ run: NoteRun) throws
}
