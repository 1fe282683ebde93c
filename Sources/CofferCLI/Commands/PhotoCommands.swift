import CofferJSON
import CofferKit

extension Option {
    static let caption = Option("caption", "TEXT", "Set the caption")
    static let makeAlbums = Option("albums", flag: "Put photos and videos into albums named after their folders")
    static let onlyAlbum = Option("album", "ALBUM", "Only items in or below this album")
    static let sort = Option("sort", "ORDER", "By the time added, or taken", completion: .words(["added", "taken"]))
    fileprivate static let size = Option("size", "PIXELS", "The most on the longer side, instead of 2048")
    fileprivate static let thumbnail = Option("thumbnail", flag: "Give the stored thumbnail instead, of a PDF too")
}

/// Previews and albums.
extension Command {
    static let photoCommands: [Command] = [
        .preview, .albumList, .albumCreate, .albumAdd, .albumTakeOut, .albumRename, .albumRemove,
    ]

    private static let preview = Command(
        name: "preview", operands: "ITEM", summary: "Write an upright JPEG of a photo or video to standard output",
        details: "It is made now, has no metadata, and is never larger than the original.",
        options: [.size, .thumbnail],
        examples: ["coffer preview IMG_2682 > view.jpg", "coffer preview 3fa9 --size 800 | display"]
    ) { call in
        let arguments = call.arguments
        guard !call.wantsJSON, !call.console.isTerminal else {
            throw arguments.misuse("preview gives a JPEG's bytes: add `> FILE`, and no --json")
        }
        let side = try arguments.count(.size)
        guard side == nil || !arguments.has(.thumbnail) else {
            throw arguments.misuse("give --size or --thumbnail, not both")
        }
        let (space, item) = try call.spaceAndItem(preferring: .photo)
        let jpeg: [UInt8]? =
            try arguments.has(.thumbnail)
            ? space.thumbnail(of: item.id)
            : call.monitored { try space.preview(of: item.id, side: side ?? 2048, monitor: $0) }
        guard let jpeg else {
            throw CofferError(.failed, "\(item.label) has no thumbnail. `coffer show` says if it was read.")
        }
        try call.console.output.write(jpeg)
        return .done
    }

    private static let albumList = counts("album", "List albums") { try $0.albums() }

    private static let albumCreate = Command(
        name: "album create", operands: "ALBUM", summary: "Make an empty album",
        examples: ["coffer album create 'Holidays/Crete 2024'"]
    ) { call in
        let space = try call.space()
        let name = try space.createAlbum(call.arguments.words[0])
        let count = try space.albums()[name] ?? 0
        call.output(["name": JSON(name), "count": JSON(count)]) { call.console.print(name.escaped()) }
        return .done
    }

    private static let albumAdd = Command(
        name: "album add", operands: "ALBUM ITEM…", summary: "Put items into an album, making it if need be",
        options: [.query],
        examples: [
            "coffer album add Family IMG_2682", "coffer album add Holidays/Crete --query 'kind:photo date:2024-07'",
        ]
    ) { call in
        let (space, album, ids) = try call.spaceAlbumAndItems()
        return call.report(try space.add(ids, toAlbum: album)) { "Put \($0) into the album." }
    }

    private static let albumTakeOut = Command(
        name: "album remove", operands: "ALBUM ITEM…", summary: "Take items out of an album and those below it",
        options: [.query], examples: ["coffer album remove Family IMG_2682"]
    ) { call in
        let (space, album, ids) = try call.spaceAlbumAndItems()
        return call.report(try space.remove(ids, fromAlbum: album)) { "Took \($0) out of the album." }
    }

    private static let albumRename = Command(
        name: "album rename", operands: "OLD NEW", summary: "Rename or move an album, with all below it",
        examples: ["coffer album rename Crete Holidays/Crete"]
    ) { call in
        let words = call.arguments.words
        return call.report(try call.space().renameAlbum(words[0], to: words[1])) { "Renamed the album, with \($0)." }
    }

    private static let albumRemove = Command(
        name: "album rm", operands: "ALBUM", summary: "Remove an album and those below it, keeping their items",
        examples: ["coffer album rm Holidays/Crete"]
    ) { call in
        call.report(try call.space().removeAlbum(call.arguments.words[0])) { "Removed the album, and kept its \($0)." }
    }
}

extension Invocation {
    /// For a command whose first operand is an album.
    fileprivate func spaceAlbumAndItems() throws -> (Space, String, [Item.ID]) {
        let (names, query) = (arguments.words.dropFirst(), arguments.text(.query))
        guard let album = arguments.words.first, names.isEmpty != (query == nil) else {
            throw arguments.misuse("name the album, and then name items or give --query")
        }
        let space = try space()
        var filter = ItemFilter()
        filter.query = query
        let items = try query == nil ? names.map { try space.item(named: $0) } : space.items(filter)
        try space.requireComplete()
        guard !items.isEmpty else { throw CofferError(.notFound, "no item matches \"\(query ?? "")\".") }
        return (space, album, items.map(\.id).withoutRepeats())
    }
}

extension Arguments {
    func order() throws -> ItemFilter.Order {
        switch text(.sort)?.lowercased() {
        case nil, "added": return .standard
        case "taken": return .taken
        default: throw misuse("ORDER is added or taken")
        }
    }
}
