/// Which items to list. An item must meet every part that is set. Names are matched without case or accents.
public struct ItemFilter: Sendable {
    /// How items are sorted.
    @nonexhaustive public enum Order: Sendable {
        /// As they were added or, with a query, the best first.
        case standard
        /// By the time taken, the earliest first. Items with none come last.
        case taken
    }

    /// Whether to look in the trash, instead of outside it.
    public var inTrash = false
    /// Only this kind.
    public var kind: Item.Kind?
    /// Only items with all of these tags.
    public var tags: [String] = []
    /// Only items in or below this folder.
    public var folder: String?
    /// Only items in or below this album.
    public var album: String?
    /// Only this type.
    public var type: String?
    /// Only favourites.
    public var onlyFavourites = false
    /// Only what this search finds, the best first.
    public var query: String?
    /// How they are sorted.
    public var order = Order.standard

    /// Only these kinds, unless it is empty.
    package var kinds: [Item.Kind] = []
    /// Only documents and mail whose filing has not been looked over.
    package var onlyToReview = false

    /// Every item outside the trash.
    public init() {}

    var filters: [Query.Filter] {
        let top = Label.components(ofFolder: folder?.trimmed.folded ?? "").joined(separator: "/")
        let single: [Query.Filter?] = [
            kind.map { .kind($0.rawValue) }, top.isEmpty ? nil : .folder(top), type.map { .type($0.trimmed.folded) },
            onlyFavourites ? .favourite : nil, onlyToReview ? .toReview : nil,
            kinds.isEmpty ? nil : .kind(kinds.map(\.rawValue).joined(separator: ",")),
            album.map { .album(Label.components(ofFolder: $0.folded).map(\.trimmed).joined(separator: "/")) },
        ]
        return single.compactMap { $0 } + tags.map { .tag($0.trimmed.folded) }
    }
}
