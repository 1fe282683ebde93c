import CofferKit
import FoundationEssentials

/// A note of Catchlight's, from its folder or its Markdown export.
enum CatchlightTake {
    /// Plain text, or a check item.
    typealias Block = (text: String, isChecked: Bool?)

    private static let weekdays = [
        1: "Sunday", 2: "Monday", 3: "Tuesday", 4: "Wednesday", 5: "Thursday", 6: "Friday", 7: "Saturday",
    ]

    static func draft(of take: JSONValue) -> NoteDraft {
        var blocks: [Block] = take["bodyText"].string?.unlessEmpty.map { [($0, nil)] } ?? []
        blocks += take["checklistItems"].elements.map { ($0["text"].string ?? "", $0["isComplete"].bool == true) }
        if let newer = take["blocks"].array, !newer.isEmpty {
            blocks = newer.map {
                ($0["text"].string ?? "", $0["kind"].string == "check" ? $0["isComplete"].bool == true : nil)
            }
        }
        return draft(blocks, details: take)
    }

    /// It has no title, so its first line stands in, and stays in the text.
    static func draft(_ blocks: [Block], details: JSONValue) -> NoteDraft {
        var runs: [[Block]] = []
        for block in blocks {
            if runs.last?.last.map({ ($0.isChecked == nil) == (block.isChecked == nil) }) != true { runs.append([]) }
            runs[runs.count - 1].append(block)
        }
        let texts = runs.map { run in
            run[0].isChecked == nil
                ? Escaper.plain(run.map(\.text).joined(separator: "\n"))
                : Markdown.checklist(run.map { ($0.text, $0.isChecked == true) })
        }
        let title = blocks.lazy.flatMap(\.text.unixLines).compactMap(\.trimmed.unlessEmpty).first ?? ""
        var note = NoteDraft(title: String(title.prefix(200)), text: Markdown.blocks(texts))
        note.created = Date(written: details["createdAt"].string)
        note.modified = Date(written: details["modifiedAt"].string)
        note.isPinned = details["isImportant"].bool == true || details["isObie"].bool == true
        note.fields = reminder(details["timeReminder"]).merging(place(details["locationReminder"])) { $1 }
        return note
    }

    private static func reminder(_ reminder: JSONValue) -> [String: String] {
        guard let date = Date(written: reminder["scheduledDate"].string) else { return [:] }
        var fields = ["reminder": Timestamp.text(date)]
        if let recurrence = reminder["recurrence"].string, recurrence != "none" {
            let days = reminder["weekdays"].elements.compactMap { $0.int.flatMap { weekdays[$0] } }
            fields["reminder repeats"] = ([recurrence] + days).joined(separator: ", ")
        }
        if reminder["isDone"].bool == true { fields["reminder done"] = "yes" }
        return fields
    }

    private static func place(_ reminder: JSONValue) -> [String: String] {
        guard reminder.exists else { return [:] }
        let fields = [
            "place": reminder["locationName"].string, "latitude": reminder["latitude"].spelling,
            "longitude": reminder["longitude"].spelling,
            "place reminder": reminder["triggerOnArrival"].bool == false ? "on leaving" : "on arrival",
        ]
        return fields.compactMapValues { $0 }
    }
}
