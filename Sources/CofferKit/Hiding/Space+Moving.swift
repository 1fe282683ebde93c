import CofferStore

extension Space {
    /// Seals items again in another space, with their history, conflicts and marks, and then purges them here. A crash
    /// leaves an item in both spaces, and moving it again finishes the job. Returns the items as they are there.
    ///
    /// Marked items, codes and cards need the passphrase again, as every item does unless the mode is `home`. This
    /// space's audit log shows only a purge.
    @discardableResult
    public func move(_ ids: [Item.ID], to other: Space, monitor: Monitor = Monitor()) throws -> PurgeReport {
        guard other.keys.root != keys.root else { throw CofferError(.invalid, "the items are in that space already.") }
        try other.withState { try $0.requireWritable() }
        let rules = try withState { state in
            try state.requireWritable()
            let records = try ids.map(state.index.existingRecord)
            // Otherwise a space of one's own would be a way round the rules.
            if try state.rules.device.mode > .home || records.contains(where: \.hasSecrets) {
                try state.requirePassphrase(to: "move items")
            }
            for record in records {
                let release = try state.rules.release(record, by: .viewing)
                try state.rules.require(Set(release.item.marks), to: "move \(record.label)")
            }
            return try state.rules
        }
        var moved: [Item] = []
        for batch in ids.withoutRepeats().batches(of: 256) {
            do {
                try withPublicErrors { moved += try move(batch, to: other, under: rules, monitor: monitor) }
            } catch  where !moved.isEmpty {
                storage.tidy()
                return PurgeReport(purged: moved, unfinished: "the rest were not moved: \(CofferError(error))")
            }
        }
        return PurgeReport(purged: moved, unfinished: removeTraces())
    }

    private func move(_ ids: [Item.ID], to other: Space, under rules: Rules, monitor: Monitor) throws -> [Item] {
        let records = try storage.read { try ids.map($0.existingRecord) }
        let (originals, derived) = (other.storage.packWriter(.originals), other.storage.packWriter(.derived))
        var copies: [(id: Item.ID, values: [Assignment]?, trashed: Int?)] = []
        for record in records {
            _ = try rules.release(record, by: .viewing)
            // The same again after a crash, and unlike its id here to anyone without the other space's key.
            var id = try other.id(forOrigin: record.entry.subject.bytes + record.entry.facts.flatMap(\.version.bytes))
            while try other.storage.read({ try $0.entry(.item(id)).isPurged }) {
                id = try other.id(forOrigin: id.value.bytes)
            }
            let values =
                try other.hasEverHeld(id)
                ? nil
                : resealed(record, under: rules, monitor: monitor) {
                    $0 == .originals ? originals : derived
                }
            copies.append((id, values, record.trashing?.time))
        }
        let (items, blobs) = try other.change { transaction in
            try transaction.include(originals)
            try transaction.include(derived)
            for (id, values, trashed) in copies { try values.map { try transaction.create(id, $0, trashed: trashed) } }
            let stored = try copies.map { try transaction.record($0.id) }
            return (try stored.map(transaction.rules.listing), stored.flatMap(\.entry.blobs))
        }
        for blob in blobs { try other.storage.stream(blob) { _ in } }
        try storage.write { transaction in
            for record in records {
                guard try transaction.entry(record.entry.subject).facts == record.entry.facts else {
                    throw CofferError(
                        .failed, "\(record.label) changed while it was being moved, and is in both spaces.")
                }
                try transaction.purge(record.entry.subject)
            }
        }
        return items
    }

    private func resealed(_ record: ItemRecord, under rules: Rules, monitor: Monitor, writer: (Pack.Role) -> PackWriter)
        throws -> [Assignment]
    {
        var blobs: [Blob.ID: Blob] = [:]
        for fact in record.entry.facts where !Field.isOfCrossings(fact.field) {
            for blob in fact.blobs where blobs[blob.id] == nil {
                try monitor.checkCancellation()
                blobs[blob.id] = try record.namingDamage(to: fact.field) {
                    try reseal(blob, into: writer(fact.packRole))
                }
            }
        }
        // A note's versions go by their blobs' ids.
        let renamed = blobs.flatMap { old, new in
            [Field.history, Field.snapshots].map { ($0["\(old)"].name, $0["\(new.id)"].name) }
        }.reduce(into: [:]) { $0[$1.0] = $1.1 }
        var values = record.entry.facts.filter {
            $0.rule != .trash && Field.marks.member(in: $0.field) == nil && !Field.isOfCrossings($0.field)
        }.map {
            fact in
            let field = Field(name: renamed[fact.field] ?? fact.field, rule: fact.rule)
            let value = Assignment(field, bytes: fact.value, blobs: fact.blobs.compactMap { blobs[$0.id] })
            return fact.isAutomatic ? value.automatic : value
        }
        if let code = try storage.read({ try record.codeEntry(in: $0) }), code.settings.kind == .hotp {
            values.append(Assignment(.counter, code.counter))
        }
        return values.filter { $0.field.name != Field.derived.name } + [Assignment(.derived, true).automatic]
            + rules.policy.marks(of: record.entry).portable.map(\.assignment)
    }
}
