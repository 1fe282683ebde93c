import CofferStore

/// The work that follows from facts. Every step can be cut short and is taken up again after a later write.
extension State {
    /// Returns why the traces of purged items could not all be removed, if so.
    @discardableResult
    func doUpkeep(forcingRepackOf forced: Set<ObjectName> = [], remotes: (any PackSource)? = nil) throws -> String? {
        try requireWritable()
        try store.removeLeftovers(of: nameKeys())
        try rescueEdits()
        guard health.allowsFreeing else { return "nothing is freed while a segment is awaited" }
        let expired = try emptyOldTrash()
        if expired > 0 { storage.notices.post("Purged \(counted(expired, "item")) whose time in the trash was up.") }
        try catchUp()
        // Replaced segments that are back came from an older copy, and dead packs may have come with them.
        if remotes == nil, stored.keys.contains(where: { known[$0] == nil }) { try index.reconsiderPacks() }

        // Keys go before packs: once they are gone, a purged item is unreadable even if the rest is cut short.
        let purged = try index.subjects(needing: .scrub)
        if !purged.isEmpty {
            try scrub(Set(purged))
            try deleteRetiredSegments()
            try index.clearRemovedWords()
            try storage.removeUnusedIndex()
            try index.finish(.scrub, for: purged)
        }
        let repacking = try Repacking(in: self, forcing: forced, remotes: remotes)
        try compact()
        try deleteRetiredSegments()
        if !repacking.stuck.isEmpty {
            return
                "\(counted(repacking.stuck.count, "pack")) could not be rewritten, because of damage that `coffer verify` names"
        }
        return repacking.deferred.isEmpty
            ? nil : "\(counted(repacking.deferred.count, "pack")) can be rewritten only by a sync"
    }

    private func rescueEdits() throws {
        let subjects = try index.subjects(needing: .rescue)
        guard !subjects.isEmpty else { return }
        let rescued = try write { transaction in
            try subjects.compactMap { subject in
                let entries = try index.entry(subject).rescue
                entries.forEach(transaction.merge)
                return entries.last?.subject.id
            }
        }
        for id in rescued {
            storage.notices.post(
                "An item was purged elsewhere while it was edited. The edit is in the trash, as \(id).")
        }
        // An edit can land in an item that is purged too, and then has to move once more.
        try index.finish(.rescue, for: subjects.filter { try index.entry($0).rescue.isEmpty })
    }
}

extension Storage {
    /// Follows every change. The change itself is already stored, so a failure here is only a notice.
    func tidy() {
        do {
            try withState { _ = try $0.doUpkeep() }
        } catch {
            notices.post("Tidying up will be tried again after the next change: \(CofferError(error))")
        }
    }
}
