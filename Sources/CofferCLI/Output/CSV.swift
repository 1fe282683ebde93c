import CofferKit

/// Items as a spreadsheet reads them (RFC 4180).
enum CSV {
    /// The heading, and then a row for each item. The user's own fields follow the standard ones.
    static func rows(for items: [Item]) -> some Sequence<String> {
        let fields = Set(items.flatMap(\.fields.keys)).sorted()
        let heading = [
            "id", "kind", "title", "name", "size", "folder", "tags", "type", "date", "correspondent", "favourite",
            "added",
        ]
        let body = items.lazy.map { item in
            let standard = [
                item.id.description, item.kind.rawValue, item.title, item.name ?? "", String(item.size), item.folder,
                item.tags.joined(separator: ", "), item.type ?? "", item.date?.description ?? "",
                item.correspondent ?? "",
                String(item.isFavourite), Timestamp.text(item.added),
            ]
            let own = fields.map { name in
                item.fields[name].map { $0.type == .number && Double($0.text) != nil ? $0.text : cell($0.text) } ?? ""
            }
            return (standard.map(cell) + own).joined(separator: ",")
        }
        let top = (heading + fields.map { heading.contains($0) ? "field \($0)" : $0 }).map(cell).joined(separator: ",")
        return [AnySequence([top]), AnySequence(body)].joined()
    }

    /// Text that a spreadsheet would run as a formula gets an apostrophe first.
    private static func cell(_ text: String) -> String {
        let scalars = text.unicodeScalars
        let first = scalars.first { $0 != " " }
        let safe = first.map("=+-@\t\r\n＝＋－＠".unicodeScalars.contains) == true ? "'" + text : text
        guard scalars.contains(where: ",;\"\t\r\n".unicodeScalars.contains) else { return safe }
        return "\"" + String(String.UnicodeScalarView(safe.unicodeScalars.flatMap { $0 == "\"" ? [$0, $0] : [$0] }))
            + "\""
    }
}
