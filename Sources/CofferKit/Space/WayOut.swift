import CofferStore
import FoundationEssentials

/// The ways in which something of an item reaches a caller.
enum WayOut: Equatable {
    /// Its details, in a list, a report or a search result.
    case listing
    /// Part of its text, in a search result.
    case snippet
    /// Its text, thumbnail or original.
    case viewing
    /// A plain copy on a disk.
    case export
    /// A copy that is sealed for someone else.
    case share
    /// A code of the moment, which does not give its secret away.
    case code
    /// Anything, secrets included, after the passphrase has been given again.
    case confirmed(Confirmation.Proof)
}

/// What one way out may have of an item. This file alone can make one, and it is the only source of a public `Item`
/// and of the blobs that are handed to callers. So a rule added to `release` holds for every command and app.
struct Release {
    let item: Item
    /// Nil for a listing, which gives no content.
    let content: ItemRecord?

    fileprivate init(item: Item, content: ItemRecord?) { (self.item, self.content) = (item, content) }
}

extension ItemRecord {
    /// The one gate on the way out of the vault.
    func release(by way: WayOut) throws -> Release {
        // This build knows no mark, so it cannot tell what one allows. It shows the details and withholds the content.
        let marks = marks
        var isDetailsOnly = false
        switch way {
        case .listing, .snippet: isDetailsOnly = true
        case .export, .share:
            guard hasSecrets else { break }
            throw CofferError(
                .refused, "\(label) holds a secret, which only `coffer export --with-secrets` writes out.")
        case .viewing, .code, .confirmed: break
        }
        if let mark = marks.first, !isDetailsOnly {
            throw CofferError(.refused, "\(label) has the mark \"\(mark)\", which only a newer Coffer can honour.")
        }
        let item = Item(
            id: id, kind: kind, title: title, name: name, size: original?.length ?? 0, mediaType: mediaType?.name,
            tags: tags, folder: folder, added: Date(milliseconds: added), date: date, expires: expires,
            suggestedTitle: entry.text(.suggestedTitle), automaticFields: automaticFields, type: type,
            correspondent: correspondent, isFavourite: isFavourite, isArchived: entry.flag(.archived),
            modified: entry.number(.modified).map(Date.init(milliseconds:)), attachments: attachments,
            maskedFields: maskedFields, fields: fields,
            trashed: trashing.map { Date(milliseconds: $0.time) }, isProtected: !marks.isEmpty, conflicts: conflicts,
            pages: entry.number(.pages), width: entry.number(.width), height: entry.number(.height),
            taken: taken?.description, location: location, duration: duration, caption: caption, albums: albums,
            textProblem: textProblem, isUnread: isUnread, subject: entry.text(.subject), sender: entry.text(.sender))
        return Release(item: item, content: way == .listing || !marks.isEmpty ? nil : self)
    }
}

extension Index {
    /// Leaves out any that have been purged since.
    func listing(of ids: [Item.ID]) throws -> [Item] {
        try ids.compactMap { try record($0)?.release(by: .listing).item }
    }
}
