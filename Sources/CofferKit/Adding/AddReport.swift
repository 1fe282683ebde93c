/// What became of each file in a batch.
public struct AddReport: Sendable {
    /// A file whose bytes the space has already.
    public struct Duplicate: Sendable {
        /// The file.
        public let source: String
        /// The item that has the same bytes. It was left as it is.
        public let item: Item
    }

    /// The new items. All are on the disk.
    public internal(set) var added: [Item] = []
    /// The files that were there already.
    public internal(set) var duplicates: [Duplicate] = []
    /// The files that were not stored.
    public package(set) var skipped: [Skipped] = []
    /// Whether the monitor stopped the work. Doing the same again carries on.
    public internal(set) var wasCancelled = false
}

/// How files are added.
public struct AddOptions: Sendable {
    /// The kind that the items get, instead of the one that their bytes suggest.
    public var kind: Item.Kind?
    /// Details for every new item. Its folder takes the place of an added directory's own name.
    public var details = ItemEdit()
    /// Whether to read text and make thumbnails once the originals are stored.
    public var reads = true
    /// Whether photos and videos are put into albums named after their folders, those that are stored already too.
    public var makesAlbums = false
    /// The password of locked PDFs. It is used for reading, and not kept.
    public var password: [UInt8]?

    /// Reads, and guesses each item's kind.
    public init() {}
}
