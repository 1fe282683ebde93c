import CofferCrypto
import CofferStore

extension Space {
    /// Reads and checks every stored byte of the space. It changes nothing but the index.
    public func verify(monitor: Monitor = Monitor()) throws -> VerifyReport {
        try withPublicErrors {
            var report = try storage.withState { state in
                try state.index.database.pages?.verify()
                try state.catchUp(rereading: true)
                var report = VerifyReport(lostSegments: state.health.lost.count + state.health.awaited.count)
                report.problems = try (state.health.problems + keyFileProblems() + state.auditFileProblems()).map {
                    .init(description: $0, item: nil)
                }
                return report
            }
            try storage.goingThroughAll {
                try verifyItems(into: &report, monitor: monitor)
                try verifyPacks(into: &report, monitor: monitor)
            }
            return report
        }
    }

    private func keyFileProblems() throws -> [String] {
        var problems: [String] = []
        do {
            _ = try (vault.header(), vault.deviceSecret())
        } catch let error as CofferError {
            problems.append(error.description)
        }
        if try storage.isFirst() && DropBox(vault: vault).recipient() != DropBox.identity(of: keys).recipient {
            problems.append(
                "the public drop key, drop.pub, is missing or not this space's. `coffer verify --repair` writes it again."
            )
        }
        let records = [
            (SyncRecord.file(for: keys, in: vault), "list of remotes"),
            (PackRecord.file(for: keys, in: vault), "list of packs that are elsewhere"),
        ]
        for (file, what) in records where try file.isDamaged() {
            problems.append(
                "this device's \(what), local/\(file.name), is damaged. `coffer verify --repair` sets it aside.")
        }
        let remedy = "No item is affected. Run `coffer recover` with your twelve words."
        let file = SlotRecord.file(for: keys, in: vault)
        guard let record = try file.read(SlotRecord.init).value else {
            return problems + ["the record of this space's slots, local/\(file.name), is damaged or missing. \(remedy)"]
        }
        for slot in record.files {
            let bytes = try ignoringDamage {
                try vault.disk.contents(of: vault.localPath(slot.name), limit: SmallObject.largest)
            }
            if bytes.map(SHA256.hash) != slot.digest {
                problems.append("the slot or phrase record local/\(slot.name) is damaged or missing. \(remedy)")
            }
        }
        return problems
    }

    private func verifyItems(into report: inout VerifyReport, monitor: Monitor) throws {
        let (ids, size) = try storage.read { (try $0.ids(), try $0.totals().map(\.size).reduce(0, +)) }
        var meter = ByteMeter(monitor: monitor, stage: "Verifying", total: size)
        for batch in ids.batches(of: 256) {
            let blobs = try storage.read { index in
                try batch.compactMap(index.record).flatMap { record in
                    try record.entry.facts.flatMap { fact in
                        try fact.blobs.map {
                            (record, fact.field, $0, try index.locations(of: $0.id, includingDead: false))
                        }
                    }
                }
            }
            var elsewhere: Set<Item.ID> = []
            for (record, field, blob, locations) in blobs {
                do {
                    try record.namingDamage(to: field) {
                        try storage.stream(blob, at: locations, fetching: false) {
                            try meter.advance(by: field == Field.original.name ? $0.count : 0)
                        }
                    }
                    report.bytes += blob.length
                } catch let error as CofferError where error.code == .damaged {
                    report.problems.append(
                        .init(
                            description: error.description, item: try storage.withState { try $0.rules.listing(record) }
                        ))
                    report.damagedPacks.formUnion(locations.map(\.pack))
                    if Field.isRemade(field) {
                        report.itemsToReadAgain[record.id, default: []].append(Field(name: field))
                    }
                } catch let error as CofferError where error.code == .unavailable {
                    elsewhere.insert(record.id)
                } catch let error as CofferError where error.code == .notFound {
                    continue  // Another command purged it meanwhile.
                }
            }
            report.items += batch.count - elsewhere.count
            report.itemsElsewhere += elsewhere.count
        }
    }

    /// What reading the items does not show: padding, and a bad copy of a blob that has a good one too.
    private func verifyPacks(into report: inout VerifyReport, monitor: Monitor) throws {
        let (packs, holdings, names) = try storage.withState {
            (try $0.index.packNames(includingDead: false), try $0.packRecord(), try $0.nameKeys())
        }
        for name in packs where holdings.holds(name) {
            try monitor.checkCancellation()
            let isIntact = try storage.read { index in
                guard try !index.entry(.pack(name)).flag(.dead), let check = try PackCheck(name, in: index) else {
                    return true
                }
                return try check.pack.hasIntactPadding(in: storage.store, names: names)
                    && (!check.hasSpareCopies || !check.companions.allSatisfy(holdings.holds)
                        || check.damagedBlobs(in: storage.store, neighbours: storage.store).isEmpty)
            }
            if !isIntact { report.packsToRewrite.insert(name) }
        }
        report.damagedPacks.formUnion(report.packsToRewrite)
        for name in report.packsToRewrite.sorted() {
            let description =
                "pack \(name) is missing, cut or altered. `coffer verify --repair` rewrites it, if the items in it are whole."
            report.problems.append(.init(description: description, item: nil))
        }
    }
}

extension State {
    fileprivate func auditFileProblems() throws -> [String] {
        try (record.map { try AuditLog(of: $0, in: storage.vault).unreadableFiles() } ?? []).map {
            "part of the audit log, local/\($0.name), is damaged or missing. `coffer verify --repair` sets it aside."
        }
    }
}

extension Health {
    fileprivate var problems: [String] {
        let record =
            "this device's record of the space, in local/, is damaged or missing. `coffer verify --repair` writes a new one."
        let loss =
            "Items or edits may be missing. Put it back from a copy of the vault, or give it up with `coffer verify --repair --give-up`."
        return (isRecordDamaged ? [record] : [])
            + damaged.sorted().map { id in
                "segment \(id)… is damaged or missing. "
                    + (lost.contains(id)
                        ? loss : "The index still has its facts, and `coffer verify --repair` mends it from there.")
            }
            + awaited.sorted().map { "segment \($0)… is awaited: another names it, and a sync may bring it. \(loss)" }
    }
}
