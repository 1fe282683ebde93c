import CofferKit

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
            ("Correspondent", correspondent),
            ("Sender", delivery.map { "\(sender ?? "unknown"), \($0.isVerified ? "verified" : "NOT verified")" }),
            ("Dropped", delivery?.dropped.joined(separator: ", ")),
            ("Unchecked archives", delivery?.archives.joined(separator: ", ")),
            ("Favourite", isFavourite ? "yes" : nil),
            ("Archived", isArchived ? "yes" : nil), ("Attachments", attachments.map(\.name).joined(separator: ", ")),
            ("AI", isRefusedToAI ? "refused" : hasUsedAI ? "used" : nil),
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
