import CofferKit

extension JSON {
    init(_ item: Item, adding extra: [(String, JSON)] = []) {
        var members: [(String, JSON)] = [
            ("id", JSON(item.id.description)), ("kind", JSON(item.kind.rawValue)), ("title", JSON(item.title)),
            ("name", JSON(item.name)), ("size", JSON(item.size)), ("media_type", JSON(item.mediaType)),
            ("tags", JSON(item.tags)), ("folder", JSON(item.folder)), ("added", JSON(Timestamp.text(item.added))),
            ("date", JSON(item.date?.description)), ("type", JSON(item.type)),
            ("correspondent", JSON(item.correspondent)), ("favourite", JSON(item.isFavourite)),
            ("fields", JSON(item.fields) { JSON($0) }), ("protected", JSON(item.isProtected)),
            ("conflict", JSON(!item.conflicts.isEmpty)),
        ]
        if !item.marks.isEmpty {
            members += [("marks", JSON(item.marks.map(\.description))), ("withheld", JSON(item.isWithheld))]
        }
        for (key, number) in [("pages", item.pages), ("width", item.width), ("height", item.height)] where number != nil
        {
            members.append((key, JSON(number)))
        }
        members += item.photoMembers
        if [.note, .code, .card].contains(item.kind) { members.append(("pinned", JSON(item.isFavourite))) }
        if item.kind == .note || item.isArchived { members.append(("archived", JSON(item.isArchived))) }
        if let day = item.expires { members.append(("expires", JSON(day.description))) }
        if let title = item.suggestedTitle { members.append(("suggested_title", JSON(title))) }
        if !item.automaticFields.isEmpty { members.append(("automatic", JSON(item.automaticFields))) }
        if let time = item.modified { members.append(("modified", JSON(Timestamp.text(time)))) }
        if item.kind == .mail { members += [("subject", JSON(item.subject)), ("from", JSON(item.sender))] }
        if item.kind == .note || item.kind == .mail || !item.attachments.isEmpty {
            let files = JSON(item.attachments) {
                ["name": JSON($0.name), "size": JSON($0.size), "media_type": JSON($0.mediaType)]
            }
            members.append(("attachments", files))
        }
        if !item.maskedFields.isEmpty { members.append(("masked", JSON(item.maskedFields) { JSON($0) })) }
        if !item.conflicts.isEmpty { members.append(("conflicts", JSON(item.conflicts) { JSON($0) })) }
        if let time = item.trashed { members.append(("trashed", JSON(Timestamp.text(time)))) }
        if let problem = item.textProblem { members.append(("text_problem", JSON(problem))) }
        self = .object(members + extra)
    }

    init(_ items: [Item]) { self.init(items) { JSON($0) } }

    init(_ skipped: [Skipped]) {
        self.init(skipped) { ["source": JSON($0.source), "reason": JSON($0.reason)] }
    }

    /// Numbers and truth values are JSON's own, if they are well formed.
    private init(_ value: FieldValue) {
        let isLiteral =
            [.number, .boolean].contains(value.type) && (try? FieldValue(value.text, as: value.type)) == value
        self = isLiteral ? .literal(value.text) : .string(value.text)
    }
}

extension Item {
    /// How a message names it.
    var label: String { "\(id.short) \(title)".escaped() }

    /// Its details as `show` lists them. Those with no value are left out.
    var details: [(String, String)] {
        let standard: [(String, String?)] = [
            ("Id", id.description), ("Kind", kind.rawValue), ("File", name),
            ("Size", name.map { _ in byteCount(size) }),
            ("Format", mediaType), ("Pages", pages.map(String.init)),
            ("Pixels", width.flatMap { width in height.map { "\(width) × \($0)" } }), ("Folder", folder),
            ("Tags", tags.joined(separator: ", ")), ("Type", type), ("Date", date?.description),
            ("Ends", expires?.description), ("Suggested title", suggestedTitle == title ? nil : suggestedTitle),
            ("Correspondent", correspondent), ("Favourite", isFavourite ? "yes" : nil),
            ("Archived", isArchived ? "yes" : nil), ("Attachments", attachments.map(\.name).joined(separator: ", ")),
            ("Marks", marks.map(\.description).joined(separator: ", ")), ("Added", Timestamp.text(added)),
            ("In the trash since", trashed.map(Timestamp.text)),
        ]
        let own = fields.mapValues(\.text).merging(maskedFields) { $1 }.sorted { $0.key < $1.key }.map {
            ($0.key, Optional($0.value))
        }
        let notes = conflicts.sorted { $0.key < $1.key }.map {
            ("Conflict in \($0.key)", Optional($0.value.joined(separator: " | ")))
        }
        return (standard + photoDetails + own + notes + [("Text missing", textProblem)]).compactMap { name, value in
            value.flatMap { $0.isEmpty ? nil : (name, $0) }
        }
    }
}
