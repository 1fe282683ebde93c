import CofferKit

/// The options with which `add` and `edit` set an item's details.
extension Option {
    static let title = Option("title", "TITLE", "Set the title")
    static let tag = Option("tag", "TAG", "Add a tag", repeats: true)
    static let untag = Option("untag", "TAG", "Remove a tag", repeats: true)
    static let folder = Option("folder", "FOLDER", "Set the folder, such as Home/Insurance")
    static let type = Option("type", "TYPE", "Set the type: any word of yours, such as invoice")
    static let date = Option("date", "DATE", "Set the document's date, such as 2024-07-31")
    static let expires = Option("expires", "DATE", "Set the day on which an ID or a contract ends")
    static let correspondent = Option("correspondent", "NAME", "Set who it is from or to")
    static let favourite = Option("favourite", flag: "Make it a favourite, which pins a note, code or card. Also --pin")
    static let noFavourite = Option("no-favourite", flag: "Make it no longer a favourite. Also --unpin")
    static let archive = Option("archive", flag: "Keep it out of the lists of notes, codes and cards")
    static let unarchive = Option("unarchive", flag: "Bring it back into those lists")
    static let archived = Option("archived", flag: "List the archived ones instead")
    static let set = Option("set", "FIELD=VALUE", "Set a field of your own", repeats: true)

    static let details = [title, tag, folder, type, date, expires, correspondent, favourite, set]
}

extension Arguments {
    func itemEdit() throws -> ItemEdit {
        var edit = ItemEdit()
        (edit.addedTags, edit.removedTags) = (texts(.tag), texts(.untag))
        guard !has(.favourite) || !has(.noFavourite) else {
            throw misuse("give --favourite or --no-favourite, not both")
        }
        edit.isFavourite = has(.favourite) ? true : has(.noFavourite) ? false : nil
        guard !has(.archive) || !has(.unarchive) else { throw misuse("give --archive or --unarchive, not both") }
        edit.isArchived = has(.archive) ? true : has(.unarchive) ? false : nil
        edit.expires = try text(.expires).map { $0.isEmpty ? nil : try CalendarDate(parsing: $0) }
        let named = [Option.title, .folder, .type, .date, .correspondent, .caption].compactMap { option in
            text(option).map { (option.name, $0) }
        }
        let pairs = try texts(.set).map { pair in
            guard let equals = pair.firstIndex(of: "=") else {
                throw misuse("--set takes FIELD=VALUE, not \"\(pair)\"")
            }
            return (String(pair[..<equals]).trimmed, String(pair[equals...].dropFirst()))
        }
        // `--set title=…` means the title, so no field of the user's can be mistaken for a standard one.
        for (name, value) in named + pairs {
            switch name.lowercased() {
            case "title": edit.title = value
            case "folder": edit.folder = value
            case "type": edit.type = value
            case "date": edit.date = .some(value.isEmpty ? nil : try CalendarDate(parsing: value))
            case "correspondent": edit.correspondent = value
            case "caption": edit.caption = value
            case "favourite", "favorite":
                edit.isFavourite = try !value.isEmpty && FieldValue(value, as: .boolean).text == "true"
            default: edit.fields[name] = value
            }
        }
        return edit
    }
}
