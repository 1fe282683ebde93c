import CofferKit
import CofferStore
import FoundationEssentials

/// Catchlight's Markdown export: every note under a dated heading, and their details in a comment at the end.
struct CatchlightExport: NoteFormat {
    private struct Heading {
        let line: Int
        /// Midnight of its day, here.
        let day: Date
        /// What follows the day.
        let remark: String
    }

    private static let dataMark = "<!-- catchlight:data"

    let name = "Catchlight export"
    private let files: [Member]

    var weight: Int { files.count }

    init?(_ tree: FileTree) {
        files = tree.members.filter { member in
            guard tree.isOneFile || member.suffix == ".md" else { return false }
            let matter = FrontMatter(of: member.opening(512))
            return !matter["exported"].isEmpty && matter["takes"].first.flatMap { Int($0) } != nil
        }
        if files.isEmpty { return nil }
    }

    func read(_ run: NoteRun) throws {
        for file in files {
            let source = run.take(file)
            guard let bytes = run.attempt(source, { try file.bytes() }) else { continue }
            try read(FrontMatter(of: TextStream.decode(start: bytes) ?? ""), from: source, run)
        }
    }

    private func read(_ matter: FrontMatter, from source: String, _ run: NoteRun) throws {
        var lines = matter.body.parts(between: "\n")
        var (details, isDamaged) = ([JSONValue](), false)
        if let mark = lines.lastIndex(where: { $0.trimmed == Self.dataMark }),
            !lines[mark...].contains(where: { Self.heading($0, line: 0) != nil })
        {
            let json = lines[(mark + 1)...].prefix { $0.trimmed != "-->" }
            let parsed = JSONValue(parsing: json.joined(separator: "\n"))?.array
            (details, isDamaged) = (parsed ?? [], parsed == nil)
            lines.removeSubrange(mark..<min(json.endIndex + 1, lines.count))
        }
        var headings = lines.indices.compactMap { Self.heading(lines[$0], line: $0) }
        if headings.count > details.count { headings = Self.fitting(headings, to: details) ?? headings }
        if headings.count != details.count { (details, isDamaged) = ([], isDamaged || !details.isEmpty) }
        let preface = lines[..<(headings.first?.line ?? lines.count)]
        if preface.contains(where: { !$0.trimmed.isEmpty }), !headings.isEmpty {
            try run.note(from: source) { _ in CatchlightTake.draft(Self.blocks(preface), details: .null) }
        }
        for (index, heading) in headings.enumerated() {
            let body = lines[(heading.line + 1)..<(headings.dropFirst(index + 1).first?.line ?? lines.count)]
            var note = CatchlightTake.draft(Self.blocks(body), details: details.isEmpty ? .null : details[index])
            note.created = note.created ?? heading.day
            if details.isEmpty, heading.remark.has("🔔") || heading.remark.has("📍") {
                note.fields["reminder"] = heading.remark.after(prefix: " · ")
            }
            try run.note(from: run.source(ofNote: note.title, number: index + 1, in: source)) { _ in note }
        }
        let promised = matter["takes"].first.flatMap { Int($0) }
        if headings.count < promised ?? 1 {
            run.report(CofferError(.damaged, "it is cut short or damaged, and notes are missing"), in: source)
        } else if isDamaged {
            run.report(CofferError(.damaged, "its closing data is damaged, so times and pins are missing"), in: source)
        }
    }

    private static func heading(_ text: String, line: Int) -> Heading? {
        let kinds = ["Note", "Task", "Reminder", "Script"]
        guard let rest = kinds.lazy.compactMap({ text.after(prefix: "## \($0) — ") }).first,
            let day = Date(written: String(rest.prefix(10)))
        else { return nil }
        return Heading(line: line, day: day, remark: String(rest.dropFirst(10)))
    }

    /// Bodies are not escaped, so a line of one can look like a heading. A true heading has its note's day, in some
    /// time zone.
    private static func fitting(_ headings: [Heading], to details: [JSONValue]) -> [Heading]? {
        var fitted: [Heading] = []
        for heading in headings where fitted.count < details.count {
            let created = Date(written: details[fitted.count]["createdAt"].string) ?? heading.day
            if (-26...50).contains(created.timeIntervalSince(heading.day) / 3600) { fitted.append(heading) }
        }
        return !details.isEmpty && fitted.count == details.count ? fitted : nil
    }

    private static func blocks(_ lines: ArraySlice<String>) -> [CatchlightTake.Block] {
        var lines = lines
        while lines.last?.isEmpty == true { lines.removeLast() }
        return lines.map { line in
            if let text = line.after(prefix: "- [x] ") { return (text, true) }
            return line.after(prefix: "- [ ] ").map { ($0, false) } ?? (line, nil)
        }
    }
}
