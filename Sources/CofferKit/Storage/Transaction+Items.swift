extension Transaction {
    func record(_ id: Item.ID) throws -> ItemRecord {
        try ItemRecord(entry(.item(id))) ?? { throw CofferError(.notFound, "there is no item \(id).") }()
    }

    /// Gives items new values, and returns them as they then are.
    func update(_ ids: [Item.ID], _ values: (ItemRecord) throws -> [Assignment]) throws -> [Item] {
        try ids.map { id in
            let before = try record(id)
            try set(values(before), on: .item(id))
            // Only an edit that a move to the trash could not have seen brings an item back.
            if let trashing = before.trashing {
                try set([entry(.item(id)).moveToTrash(at: trashing.time)], on: .item(id))
            }
            return try listing(id)
        }
    }
}
