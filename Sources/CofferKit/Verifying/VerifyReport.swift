import CofferStore

/// What `Space.verify` found.
public struct VerifyReport: Sendable {
    /// One thing that is damaged.
    public struct Problem: Sendable {
        /// What it is, and what can be done.
        public let description: String
        /// The item that it affects, if that is known.
        public let item: Item?
    }

    /// How many items were read through, the trash included.
    public internal(set) var items = 0
    /// How many bytes of content were verified.
    public internal(set) var bytes = 0
    /// How many items were not read through, because their content is on a remote or still to arrive.
    public internal(set) var itemsElsewhere = 0
    /// Empty if all is well.
    public internal(set) var problems: [Problem] = []
    /// What a repair mended.
    public internal(set) var repairs: [String] = []
    /// How many segments are beyond repair. The space takes no changes until they are put back or given up.
    public internal(set) var lostSegments = 0

    // What a repair needs to know.
    var damagedPacks: Set<ObjectName> = []
    var packsToRewrite: Set<ObjectName> = []
    var itemsToReadAgain: [Item.ID: [Field]] = [:]
}
