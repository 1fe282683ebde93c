extension Space {
    /// Stores codes under fresh ids, all in one commit.
    ///
    /// One with the secret and settings of a stored code is a duplicate, and only raises that one's counter if its own
    /// is higher. Two different secrets under one name are both kept.
    ///
    /// - Parameter details: Applied to every new code.
    @discardableResult
    public func addCodes(_ entries: [CodeEntry], details: ItemEdit = ItemEdit()) throws -> AddReport {
        var raised: [String] = []
        let report = try change { transaction in
            var (report, added): (AddReport, [[UInt8]: Item.ID]) = (AddReport(), [:])
            let types = try transaction.index.entry(.space).fieldTypes
            for (position, var entry) in entries.enumerated() {
                if let twin = try added[entry.fingerprint].map(transaction.record).flatMap({
                    entry.isCovered(by: $0) ? $0 : nil
                })
                    ?? transaction.index.duplicate(of: entry)
                {
                    if let old = twin.entry.number(.counter), old < entry.counter {
                        raised.append("The counter of \(twin.label) went up from \(old) to \(entry.counter).")
                    }
                    let item = try transaction.raiseCounter(of: twin.id, to: entry.counter)
                    report.duplicates.append(.init(source: entry.name(number: position + 1), item: item))
                    continue
                }
                do {
                    entry.counter = try transaction.index.highestCounter(of: entry, or: entry.counter)
                    var own = details
                    own.addedTags += Label.fitting(entry.groups)
                    if entry.isPinned { own.isFavourite = true }
                    let values =
                        try entry.assignments() + entry.noteAssignments.filter { !$0.value.isEmpty }
                        + own.assignments(for: nil, fieldTypes: types) + [Assignment(.added, transaction.now)]
                    let id = Item.ID.random()
                    try transaction.create(id, values, trashed: entry.isTrashed ? transaction.now : nil)
                    added[entry.fingerprint] = id
                    report.added.append(try transaction.listing(id))
                } catch let error as CofferError where error.code == .invalid && entries.count > 1 {
                    report.skipped.append(Skipped(entry.name(number: position + 1), because: error))
                }
            }
            return report
        }
        raised.forEach(notify)
        return report
    }

    /// For each entry, the stored code that makes it a duplicate, if there is one.
    public func duplicates(of entries: [CodeEntry]) throws -> [Item?] {
        try withState { state in try entries.map { try state.index.duplicate(of: $0).map(state.rules.listing) } }
    }
}

extension Index {
    func duplicate(of entry: CodeEntry) throws -> ItemRecord? {
        try records(withFingerprint: entry.fingerprint).first(where: entry.isCovered)
    }
}

extension Transaction {
    /// Keeps the copies of a code from falling back when the one with the highest counter is purged.
    func handDownCounter(of purged: Entry) throws {
        guard let counter = purged.number(.counter), let fingerprint = purged[.fingerprint]?.value else { return }
        for copy in try index.records(withFingerprint: fingerprint)
        where try ItemRecord(entry(copy.entry.subject)) != nil {
            _ = try raiseCounter(of: copy.id, to: counter)
        }
    }

    /// Never lowers it.
    func raiseCounter(of id: Item.ID, to counter: Int) throws -> Item {
        try update([id]) { counter > $0.entry.number(.counter) ?? 0 ? [Assignment(.counter, counter)] : [] }[0]
    }
}

extension CodeEntry {
    /// A copy in the trash does not keep out a code that is in use.
    fileprivate func isCovered(by twin: ItemRecord) -> Bool { twin.trashing == nil || isTrashed }

    fileprivate func name(number: Int) -> String {
        let names = [issuer, account].filter { !$0.isEmpty }.map { $0.prefix(100) }
        return names.isEmpty ? "code \(number)" : names.joined(separator: ": ")
    }
}
