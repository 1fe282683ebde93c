/// A space in figures. It holds no content.
public struct Status: Sendable, Equatable {
    /// The items outside the trash, by kind.
    public let kinds: [Item.Kind: Int]
    /// The size of their originals in bytes.
    public let size: Int
    /// How many of them `Space.read` has yet to try, or has tried and failed.
    public let unread: Int
    /// How many of them have a conflict.
    public let conflicts: Int
    /// The items in the trash.
    public let trashed: Int
    /// The segments that hold the space's facts.
    public let segments: Int
    /// Segments that others name, and that have not arrived.
    public let awaited: Int
    /// What is known to be damaged, short of reading everything as `Space.verify` does.
    public let damage: String?

    /// The items outside the trash.
    public var items: Int { kinds.values.reduce(0, +) }
}

extension Space {
    /// Takes the same time however many items there are.
    public func status() throws -> Status {
        try withState { state in
            let totals = try state.index.totals()
            let live = totals.filter { !$0.isTrashed }
            return Status(
                kinds: Dictionary(live.map { (Item.Kind(rawValue: $0.kind), $0.count) }, uniquingKeysWith: +),
                size: live.map(\.size).reduce(0, +), unread: live.map(\.unread).reduce(0, +),
                conflicts: live.map(\.conflicts).reduce(0, +),
                trashed: totals.filter(\.isTrashed).map(\.count).reduce(0, +),
                segments: state.known.count, awaited: state.health.awaited.count,
                damage: state.health.damage?.description)
        }
    }
}
