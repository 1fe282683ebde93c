import CofferKit

/// One reading of an export: hands on its notes, and accounts for every file and failure.
final class NoteRun {
    let tree: FileTree
    let phrase: String?
    private let each: (NoteDraft, String) throws -> Void
    private let skipped: (Skipped) -> Void
    private var taken: Set<String> = []
    private var hasGivenNote = false
    /// The first damage is held back, since it is the error of an export that gives no note.
    private var firstDamage: Skipped?

    init(
        _ tree: FileTree, phrase: String?, each: @escaping (NoteDraft, String) throws -> Void,
        skipped: @escaping (Skipped) -> Void
    ) {
        (self.tree, self.phrase, self.each, self.skipped) = (tree, phrase, each, skipped)
        if let damage = tree.damage { firstDamage = Skipped(source: tree.path, reason: damage) }
    }

    /// What `make` throws stops only this note.
    func note(from source: String, _ make: (Attachments) throws -> NoteDraft) throws {
        let attachments = Attachments(of: source, in: self)
        guard var note = attempt(source, { try make(attachments) }) else { return }
        var seen: Set<String> = [""]
        note.tags = note.tags.map(\.trimmed).filter { seen.insert($0).inserted }
        note.fields = note.fields.compactMapValues(\.trimmed.unlessEmpty)
        note.attachments = attachments.present
        hasGivenNote = true
        try each(note, source)
    }

    /// Nil if it fails, which is reported.
    func attempt<Value>(_ source: String, _ work: () throws -> Value) -> Value? {
        do {
            return try work()
        } catch {
            report(error, in: source)
            return nil
        }
    }

    func report(_ error: any Error, in source: String) {
        let entry = Skipped(source, because: error)
        if firstDamage == nil, CofferError(error).code == .damaged { firstDamage = entry } else { skipped(entry) }
    }

    func skip(_ source: String, _ reason: String) { skipped(Skipped(source: source, reason: reason)) }

    /// Says that a file is accounted for, and gives its name for messages.
    @discardableResult
    func take(_ member: Member) -> String {
        taken.insert(member.path)
        return tree.source(of: member.path)
    }

    /// The name for messages of one note in a file of many.
    func source(ofNote title: String, number: Int, in file: String) -> String {
        "\(file), note \(number)" + (title.isEmpty ? "" : " \"\(String(title.prefix(60)).onOneLine)\"")
    }

    func finish() throws {
        if let firstDamage {
            guard hasGivenNote else { throw CofferError(.damaged, "\(firstDamage.source): \(firstDamage.reason).") }
            skipped(firstDamage)
        }
        tree.skipped.forEach(skipped)
        for member in tree.members where !taken.contains(member.path) {
            skip(tree.source(of: member.path), "it is not a note, and no note refers to it")
        }
    }
}

extension NoteDraft {
    /// In bytes, as its app wrote it.
    static let longestText = 64 << 20

    /// Adds blocks of Markdown after the text.
    mutating func append(_ blocks: [String]) { text = Markdown.blocks([text] + blocks) }
}

extension String {
    /// A notebook's name as that of one folder.
    var asFolderName: String {
        let name = onOneLine.swapping("/", for: "_")
        return ["", ".", ".."].contains(name) ? "_" + name : name
    }
}
