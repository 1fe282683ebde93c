/// What `Space.purge` or `Space.move` did.
public struct PurgeReport: Sendable {
    /// The items that are gone from the space: as they last were, or as they are where they were moved to.
    public let purged: [Item]
    /// Why a move stopped early, or why sealed traces are still on the disk. Later changes try again to remove those.
    public let unfinished: String?
}

/// Removing items.
extension Space {
    /// Moves items to the trash, where they stay for the `trash.days` setting at least.
    @discardableResult
    public func trash(_ ids: [Item.ID]) throws -> [Item] {
        try change { transaction in
            transaction.audit(AuditEvent(.trash, items: ids))
            return try transaction.update(ids) { $0.trashing == nil ? [$0.entry.moveToTrash(at: transaction.now)] : [] }
        }
    }

    /// Takes items out of the trash.
    @discardableResult
    public func restore(_ ids: [Item.ID]) throws -> [Item] {
        try change { transaction in
            transaction.audit(AuditEvent(.restore, items: ids))
            return try ids.map { id in
                if try transaction.record(id).trashing != nil {
                    try transaction.set([Assignment(.trash, "")], on: .item(id))
                }
                return try transaction.listing(id)
            }
        }
    }

    /// Destroys items for good, in the trash or not: their keys, details, words and content all leave the vault.
    ///
    /// - Parameter trashed: Those of the items that the user chose because they were in the trash. If one has come
    ///   out since, nothing is purged.
    @discardableResult
    public func purge(_ ids: [Item.ID], expectingInTrash trashed: [Item.ID] = []) throws -> PurgeReport {
        let purged = try withState { state in
            try state.write { transaction in
                if let back = try trashed.map(transaction.record).first(where: { $0.trashing == nil }) {
                    throw CofferError(.failed, "\(back.label) has just come out of the trash. Nothing was purged.")
                }
                let items = try ids.map(transaction.listing)
                for id in Set(ids) { try transaction.purge(.item(id)) }
                return items
            }
        }
        return PurgeReport(purged: purged, unfinished: removeTraces())
    }

    /// Returns why that could not be finished, if so.
    func removeTraces() -> String? {
        do {
            return try withState { try $0.doUpkeep() }
        } catch {
            return CofferError(error).description
        }
    }
}
