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
                report.problems = try (state.health.problems + keyFileProblems()).map {
                    .init(description: $0, item: nil)
                }
                return report
            }
            try verifyItems(into: &report, monitor: monitor)
            try verifyPadding(into: &report, monitor: monitor)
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
            for (record, field, blob, locations) in blobs {
                do {
                    try record.namingDamage(to: field) {
                        try storage.stream(blob, at: locations) {
                            try meter.advance(by: field == Field.original.name ? $0.count : 0)
                        }
                    }
                    report.bytes += blob.length
                    report.packsToRewrite.formUnion(try damagedCopies(of: blob, at: locations))
                } catch let error as CofferError where error.code == .damaged {
                    report.problems.append(
                        .init(description: error.description, item: try record.release(by: .listing).item))
                    if let derived = [Field.text, .thumbnail].first(where: { $0.name == field }) {
                        report.itemsToReadAgain[record.id, default: []].append(derived)
                    }
                } catch let error as CofferError where error.code == .notFound {
                    continue  // Another command purged it meanwhile.
                }
            }
            report.items += batch.count
        }
    }

    /// Where two devices have each repacked a blob, a good copy could hide a bad one.
    private func damagedCopies(of blob: Blob, at locations: [BlobLocation]) throws -> [ObjectName] {
        guard locations.reduce(0, { $0 + $1.range.count }) > blob.sealedLength else { return [] }
        return try locations.filter { location in
            let others = locations.filter { !$0.range.overlaps(location.range) }
            guard others.reduce(location.range.count, { $0 + $1.range.count }) >= blob.sealedLength else {
                return false
            }
            do {
                try BlobReader(blob, at: [location] + others, in: storage.store).readSealed(location.range) { _, _ in }
                return false
            } catch is DamagedBlob {
                return true
            }
        }.map(\.pack)
    }

    private func verifyPadding(into report: inout VerifyReport, monitor: Monitor) throws {
        for name in try storage.read({ try $0.packNames(includingDead: false) }) {
            try monitor.checkCancellation()
            let isIntact = try storage.read { index in
                let entry = try index.entry(.pack(name))
                return try entry.flag(.dead)
                    || entry.pack?.hasIntactPadding(in: storage.store, names: keys.names) == true
            }
            if !isIntact { report.packsToRewrite.insert(name) }
        }
        for name in report.packsToRewrite.sorted() {
            let description =
                "pack \(name) is missing, cut or altered. `coffer verify --repair` rewrites it, if the items in it are whole."
            report.problems.append(.init(description: description, item: nil))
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
            + awaited.sorted().map { "segment \($0)… is awaited: it is named by another or only half here. \(loss)" }
    }
}
