import CofferHTTP
import CofferJSON
import CofferKit

/// Lists and searches.
extension Route {
    static let finding: [Route] = [
        file("items") { call in
            let (results, items) = try find(call, limit: .max / 2)
            var response = Response(items)
            response.headers["Coffer-Total"] = String(results.total)
            return response
        },
        post("search") { call in
            let (results, items) = try find(call, limit: 100)
            return ["items": items, "total": JSON(results.total), "withheld": JSON(results.withheld)]
        }.passive,
        get("facets") { call in
            let space = try call.space()
            var filter = ItemFilter()
            filter.onlyToReview = true
            return [
                "tags": JSON(counts: try space.tags()), "folders": JSON(counts: try space.folders()),
                "types": JSON(counts: try space.types()), "albums": JSON(counts: try space.albums()),
                "review": JSON(try space.browse(filter, range: 0..<0).total),
            ]
        },
        get("timeline") { call in
            JSON(try call.space().timeline(album: call.given.text("album"))) {
                ["month": JSON($0.month), "count": JSON($0.count)]
            }
        },
        get("conflicts") { JSON(try $0.space().conflicts(), JSON.init) },
    ]

    private static func find(_ call: Call, limit: Int) throws -> (SearchResults, JSON) {
        let given = call.given
        func word(_ name: String) throws -> String? { try given.text(name).flatMap { $0.trimmed.isEmpty ? nil : $0 } }
        var filter = ItemFilter()
        (filter.query, filter.folder, filter.type, filter.album) = (
            try word("query"), try word("folder"), try word("type"), try word("album")
        )
        filter.kinds = try word("kind")?.split(separator: ",").map { Item.Kind(rawValue: String($0).trimmed) } ?? []
        filter.tags = try word("tag").map { [$0] } ?? []
        (filter.inTrash, filter.onlyFavourites) = (
            try given.flag("trash") ?? false, try given.flag("favourites") ?? false
        )
        filter.onlyToReview = try given.flag("review") ?? false
        filter.order = try given.choice("sort", among: ["newest": .standard, "taken": .taken]) ?? .standard
        let offset = try given.count("offset") ?? 0
        let results = try call.space().browse(filter, range: offset..<offset + (given.count("limit") ?? limit))
        let items = JSON(results.hits) { hit in
            guard !hit.snippet.parts.isEmpty else { return JSON(hit.item) }
            let parts = JSON(hit.snippet.parts) { ["text": JSON($0.text), "match": JSON($0.isMatch)] }
            return JSON(
                hit.item,
                adding: [
                    ("snippet", JSON(hit.snippet.text)), ("snippet_parts", parts),
                    ("matching_pages", JSON(hit.pages) { JSON($0) }),
                ])
        }
        return (results, items)
    }
}
