import CofferStore

/// New items whose blobs are sealed, and which become one segment.
struct IntakeBatch {
    private static let mostItems = 4096
    private static let mostBytes = 128 << 20
    private static let mostMilliseconds = 5000

    let originals: PackWriter
    let derived: PackWriter
    var items: [(item: NewItem, id: Item.ID)] = []
    var fingerprints: [[UInt8]: Item.ID] = [:]
    /// The files that are the same as one of its items.
    var duplicates: [(source: String, id: Item.ID)] = []

    private let storage: Storage
    private let start: Int

    init(in storage: Storage) {
        (originals, derived) = (storage.packWriter(.originals), storage.packWriter(.derived))
        (self.storage, start) = (storage, storage.vault.surroundings.uptime())
    }

    var isDue: Bool {
        items.count >= Self.mostItems || originals.stagedSize + derived.stagedSize >= Self.mostBytes
            || storage.vault.surroundings.uptime() - start > Self.mostMilliseconds
    }

    var sources: [String] { items.map(\.item.source) + duplicates.map(\.source) }

    func commit() throws {
        _ = try (originals.finish(), derived.finish())  // The slow flush comes before the lock is taken.
        try storage.write { transaction in
            try transaction.include(originals)
            try transaction.include(derived)
            for (item, id) in items { try transaction.create(id, item.values, trashed: item.trashed) }
        }
    }
}

extension Transaction {
    func create(_ id: Item.ID, _ values: [Assignment], trashed: Int?) throws {
        try set(values, on: .item(id))
        addedCount += 1
        if let trashed { try set([entry(.item(id)).moveToTrash(at: trashed)], on: .item(id)) }
    }
}
