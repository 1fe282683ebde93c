import CofferJSON
import CofferKit

extension Option {
    fileprivate static let onlyKind = Option(
        "kind", "KIND", "Only items of this kind", completion: .words(Item.Kind.all.map(\.rawValue)))
    static let onlyTag = Option("tag", "TAG", "Only items with this tag", repeats: true)
    static let onlyFolder = Option("folder", "FOLDER", "Only items in or below this folder")
    fileprivate static let onlyType = Option("type", "TYPE", "Only items of this type")
    fileprivate static let onlyFavourites = Option("favourites", flag: "Only favourites")
    fileprivate static let expiring = Option("expiring", flag: "Only items with an end date, the earliest first")
    fileprivate static let until = Option("until", "DATE", "With --expiring: only those that end by then")
    fileprivate static let csv = Option("csv", flag: "Print as CSV, for a spreadsheet")
    fileprivate static let limit = Option("limit", "N", "Show the best N; 0 shows all. On a terminal it is 20")
}

/// Finding things.
extension Command {
    static let list = Command(
        name: "ls", summary: "List items, in the order in which they were added",
        options: [
            .onlyKind, .onlyTag, .onlyFolder, .onlyAlbum, .onlyType, .onlyFavourites, .query, .sort, .trash, .expiring,
            .until, .csv,
        ],
        examples: [
            "coffer ls", "coffer ls --kind photo --folder Holidays", "coffer ls --csv > items.csv", "coffer ls --trash",
        ]
    ) { call in
        let arguments = call.arguments
        guard !(call.wantsJSON && arguments.has(.csv)) else { throw arguments.misuse("give --json or --csv, not both") }
        var filter = ItemFilter()
        filter.kind = arguments.text(.onlyKind).map { Item.Kind(rawValue: $0.lowercased()) }
        (filter.tags, filter.folder, filter.type) = (
            arguments.texts(.onlyTag), arguments.text(.onlyFolder), arguments.text(.onlyType)
        )
        (filter.onlyFavourites, filter.inTrash) = (arguments.has(.onlyFavourites), arguments.has(.trash))
        filter.query = arguments.text(.query)
        (filter.album, filter.order) = (arguments.text(.onlyAlbum), try arguments.order())
        if let kind = filter.kind, !Item.Kind.all.contains(kind) {
            throw arguments.misuse("KIND is one of \(Item.Kind.all.map(\.rawValue).joined(separator: ", "))")
        }
        let space = try call.space()
        let items = try call.expiring(among: space.items(filter), in: space)
        call.output(JSON(items)) {
            if arguments.has(.expiring), !arguments.has(.csv), !items.isEmpty {
                let rows = items.map { [$0.id.short, $0.expires?.description ?? "", $0.type ?? "", $0.title] }
                return call.console.printTable(rows, heading: ["ID", "ENDS", "TYPE", "TITLE"])
            }
            guard arguments.has(.csv) else {
                return items.isEmpty ? call.console.say("No items.") : call.console.printTable(items)
            }
            for row in CSV.rows(for: items) { call.console.print(call.console.isTerminal ? row.escaped() : row + "\r") }
        }
        try space.requireComplete()
        return .done
    }

    static let search = Command(
        name: "search", operands: "QUERY…", summary: "Search titles, details and text",
        details: """
            Case and accents do not matter, and no query is an error. An item must match every part:
              boiler warranty     both words            "gas boiler"     these words in this order
              warr*               a word that begins so -oil             not this word or filter
              tag:tax  kind:photo  type:invoice  folder:Home/Boiler  album:Crete  correspondent:bank
              year:2024  after:2024-03  before:2025-01-15                the document's date
              is:favourite  is:pinned  is:archived  is:unread  is:conflict
            """,
        options: [.limit, .trash], takesDashedOperands: true,
        examples: [
            "coffer search \"boiler warranty\"", "coffer search INV-2024/07",
            "coffer search '\"notice period\" year:2024 -tag:old'",
        ]
    ) { call in
        let console = call.console
        let limit = try call.arguments.count(.limit) ?? (console.isTerminal && !call.wantsJSON ? 20 : 0)
        let space = try call.space()
        let query = call.arguments.words.joined(separator: " ")
        let results = try space.search(query, inTrash: call.arguments.has(.trash), limit: limit == 0 ? nil : limit)
        let json = JSON(results.hits) { hit in
            let pages: [(String, JSON)] = [("page", JSON(hit.page)), ("matching_pages", JSON(hit.pages) { JSON($0) })]
            return JSON(hit.item, adding: [("snippet", JSON(hit.snippet.text))] + (hit.page == nil ? [] : pages))
        }
        call.output(json) {
            results.hits.forEach(console.print)
            if results.total == 0 { console.say("Nothing found.") }
        }
        if results.withheld > 0 {
            console.say(
                "The text and details of \(counted(results.withheld, "protected item")) were left out: see `coffer reveal`."
            )
        }
        if results.hits.count < results.total {
            console.say("These are the best \(limit) of \(results.total). --limit 0 shows all.")
        }
        if !call.wantsJSON, results.unread > 0 {
            let items = counted(results.unread, "item")
            console.say("The text of \(items) is not all read: see `coffer search is:unread`.")
        }
        try space.requireComplete(results)
        guard results.unsearchable == 0 else {
            let items = counted(results.unsearchable, "item")
            throw CofferError(
                .damaged, "the text of \(items) is damaged and was not searched. Run `coffer verify --repair`.")
        }
        return .done
    }

    static let show = Command(
        name: "show", operands: "ITEM", summary: "Show an item's details and text",
        examples: ["coffer show 'Boiler warranty'", "coffer show 3fa9 --json"]
    ) { call in
        let (console, space) = (call.console, try call.space())
        let item = try space.open(space.item(named: call.arguments.words[0]).id)
        let pages = try space.text(of: item.id)
        call.output(JSON(item, adding: item.locationMembers + [("text", JSON(pages.joined(separator: "\n\u{c}")))])) {
            console.print(console.styled(item.title.escaped(), .bold))
            console.printTable(item.details.map { [$0, $1] })
            for (number, page) in pages.enumerated() {
                console.print(pages.count > 1 ? "\n" + console.styled("── Page \(number + 1) ──", .dim) : "")
                console.print(console.isTerminal ? page.trimmed.escaped(keepingLayout: true) : page.trimmed)
            }
        }
        try space.requireComplete()
        return .done
    }
}

extension Invocation {
    fileprivate func expiring(among items: [Item], in space: Space) throws -> [Item] {
        guard arguments.has(.expiring) else {
            guard !arguments.has(.until) else { throw arguments.misuse("--until goes with --expiring") }
            return items
        }
        let chosen = Set(items.map(\.id))
        return try space.expiring(until: arguments.text(.until).map(CalendarDate.init(parsing:))).filter {
            chosen.contains($0.id)
        }
    }

    /// Lists the items of one kind that are or are not archived: pinned ones first, and then the latest.
    func listShelf(of kind: Item.Kind, table: ([Item]) -> Void) throws -> Exit {
        var filter = ItemFilter()
        (filter.kind, filter.tags, filter.folder) = (kind, arguments.texts(.onlyTag), arguments.text(.onlyFolder))
        let space = try space()
        let items = try space.items(filter).filter { $0.isArchived == arguments.has(.archived) }.sorted {
            ($0.isFavourite ? 1 : 0, $0.modified ?? $0.added) > ($1.isFavourite ? 1 : 0, $1.modified ?? $1.added)
        }
        output(JSON(items)) { items.isEmpty ? console.say("No \(kind.rawValue)s.") : table(items) }
        try space.requireComplete()
        return .done
    }
}

extension Console {
    fileprivate func print(_ hit: SearchResults.Hit) {
        let pages = hit.pages.prefix(8).map(String.init).joined(separator: ", ") + (hit.pages.count > 8 ? ", …" : "")
        let notes = [
            hit.item.folder, hit.item.date?.description ?? "",
            pages.isEmpty ? "" : "page\(hit.pages.count > 1 ? "s" : "") \(pages)",
        ]
        let place = notes.filter { !$0.isEmpty }.joined(separator: " · ").escaped()
        print(
            "\(hit.item.id.short)  \(styled(hit.item.title.escaped(), .bold))\(place.isEmpty ? "" : "  " + styled("(\(place))", .dim))"
        )
        let line = hit.snippet.parts.map { $0.isMatch ? styled($0.text.escaped(), .match) : $0.text.escaped() }.joined()
        if !line.isEmpty { print("          \(line)") }
    }
}
