import CofferMessages
import CofferReader
import CofferStore
import Synchronization

/// Reads items on one thread for each core, and commits the results every few seconds.
final class ReadingRun: Sendable {
    private static let commitMilliseconds = 3000
    private static let commitBytes = 16 << 20
    private static let commitCount = 512

    /// What was read from one item.
    private struct Outcome {
        let id: Item.ID
        var original: Reading?
        var keepsText = false
        var attachments: [(name: String, blob: Blob, reading: Reading)] = []

        var readings: [Reading] { (original.map { [$0] } ?? []) + attachments.map(\.reading) }
        var problem: String? { readings.lazy.compactMap(\.problem).first }
    }

    private struct Shared {
        /// Finished items count 1, and those under way the share of their pages that is done.
        var finished = 0
        var shares: [Item.ID: Double] = [:]
        var results: [Outcome] = []
        var lastCommit: Int
        var textSize = 0
        var commits = 0
        var report = ReadReport()
    }

    private let queue: WorkQueue<Item.ID>
    private let storage: Storage
    private let reader: Reader
    private let settings: Entry
    private let password: [UInt8]?
    private let listsItems: Bool
    private let monitor: Monitor
    private let shared: Mutex<Shared>

    /// - Parameter listsItems: Whether the report names what was read, which takes memory for each item.
    init(
        _ ids: [Item.ID], in storage: Storage, reader: Reader, settings: Entry, password: [UInt8]?, listsItems: Bool,
        monitor: Monitor
    ) {
        queue = WorkQueue(ids, isCancelled: monitor.isCancelled)
        (self.storage, self.reader, self.listsItems) = (storage, reader, listsItems)
        (self.settings, self.password, self.monitor) = (settings, password, monitor)
        shared = Mutex(Shared(lastCommit: storage.vault.surroundings.uptime()))
    }

    func perform() throws -> ReadReport {
        defer { reader.close() }
        let ending = queue.run {
            while let id = queue.next()?.job {
                try read(id)
                progress(id, share: nil)
                try commit(onlyIfDue: true)
            }
        }
        try commit(onlyIfDue: false)
        var (report, left) = (shared.withLock { $0.report }, try ending.get())
        report.skipped += left.map { Skipped($0.description, because: CofferError.cancelled) }
        report.wasCancelled = report.wasCancelled || !left.isEmpty
        return report
    }

    private func read(_ id: Item.ID) throws {
        progress(id, share: 0)
        let found = try storage.read { index in
            try index.record(id).map { ($0, try $0.original.map { try index.locations(of: $0.id) }) }
        }
        guard let (record, locations) = found else { return }
        do {
            guard record.isReadable || !record.readableAttachments.isEmpty else {
                throw CofferError(.invalid, record.textProblem ?? "it has no file to read")
            }
            var outcome = Outcome(id: id)
            if record.isReadable, let original = record.original, let type = record.mediaType {
                // Text that came with an import has no reading of its own, and is kept.
                outcome.keepsText = record.text != nil && record.entry[.reading] == nil
                outcome.original = try record.namingDamage(to: Field.original.name) {
                    try read(original, at: locations, as: type, of: id, wantsText: !outcome.keepsText)
                }
                // Text that is damaged is what reading again is meant to replace.
                if record.entry.flag(.aiUsed), let pages = outcome.original?.pages,
                    let old = try? record.text.map({ try storage.bytes(of: $0) })
                {
                    outcome.original?.pages = Pages.carryingReadings(of: Pages.split(old), into: pages)
                }
            }
            for attachment in record.readableAttachments {
                let field = Field.attachments[attachment.name]
                let isDone = record.entry[Field.attachmentTexts[attachment.name]]?.value.isEmpty == true
                // An item with nothing left to read was named in order to be read again.
                // Sidecars are weighed against each other, and so are all read.
                let isSidecar = attachment.mediaType == MediaType.details.name
                guard !isDone || !record.isUnread || isSidecar, let blob = record.entry.blob(field) else { continue }
                let reading = try record.namingDamage(to: field.name) {
                    try read(blob, at: nil, as: MediaType(name: attachment.mediaType), of: id, wantsText: true)
                }
                outcome.attachments.append((attachment.name, blob, reading))
            }
            shared.withLock { [outcome] shared in
                shared.results.append(outcome)
                shared.textSize += outcome.readings.flatMap(\.pages).reduce(0) { $0 + $1.utf8.count }
            }
        } catch let error as CofferError where error.code != .failed {
            shared.withLock { shared in
                shared.report.skipped.append(Skipped(id.description, because: error))
                if error.code == .damaged { shared.report.foundDamage = true }
                if error.code == .cancelled { shared.report.wasCancelled = true }
            }
        }
    }

    private func read(
        _ original: Blob, at locations: [BlobLocation]?, as type: MediaType, of id: Item.ID, wantsText: Bool
    ) throws -> Reading {
        let excerpt = type.family == .video ? VideoExcerpt(size: original.length) : nil
        if excerpt == nil, let refusal = Reading(refusingSize: original.length) { return refusal }
        let file = try MemoryFile()
        for range in excerpt?.ranges ?? [0..<original.length] {
            try storage.stream(original, at: locations, range: range) { part in
                try monitor.checkCancellation()
                try file.append(part)
            }
        }
        var options = ReadingOptions(
            languages: Setting.languages(in: Setting.ocrLanguages.value(in: settings)),
            password: password, wantsText: wantsText, secondsPerPage: Setting.pageTime.number(in: settings))
        options.omittedMebibytes = excerpt?.omittedMebibytes ?? 0
        let reading = reader.read(file, as: type, options: options, isCancelled: monitor.isCancelled) {
            [self] done, total in
            progress(id, share: Double(done) / Double(max(1, total)))
        }
        guard let reading else { throw CofferError.cancelled }
        return reading
    }

    /// A nil share means that the item is finished.
    private func progress(_ id: Item.ID, share: Double?) {
        let done = shared.withLock { shared in
            shared.shares[id] = share
            if share == nil { shared.finished += 1 }
            return shared.shares.values.reduce(Double(shared.finished), +)
        }
        monitor.onProgress(.init(stage: "Reading", countsBytes: false, done: done, total: queue.jobs.count))
    }

    private func commit(onlyIfDue: Bool) throws {
        let now = storage.vault.surroundings.uptime()
        let results = shared.withLock { shared -> [Outcome] in
            let isDue =
                now - shared.lastCommit > Self.commitMilliseconds || shared.textSize > Self.commitBytes
                || shared.results.count >= Self.commitCount
            guard isDue || !onlyIfDue else { return [] }
            defer { (shared.results, shared.textSize, shared.lastCommit) = ([], 0, now) }
            return shared.results
        }
        guard !results.isEmpty else { return }
        let items = try storage.write { transaction in
            let writer = storage.packWriter(.derived)
            var items: [Item] = []
            for outcome in results {
                guard let record = try transaction.index.record(outcome.id) else { continue }
                let attached = outcome.attachments.map { (name: $0.name, reading: $0.reading) }
                try transaction.set(
                    record.captureValues(original: outcome.original, attachments: attached), on: .item(record.id))
                var values =
                    try outcome.original?.assignments(for: record, keepingText: outcome.keepsText, sealingInto: writer)
                    ?? []
                for (name, blob, reading) in outcome.attachments
                where record.entry.blob(Field.attachments[name]) == blob {
                    let (field, text) = (Field.attachmentTexts[name], Pages.join(reading.pages))
                    guard reading.problem == nil || record.entry.blob(field)?.length ?? 0 <= text?.count ?? 0 else {
                        continue
                    }
                    values.append(
                        Assignment(field, reading.problem ?? "", blobs: try text.map { [try writer.seal($0)] } ?? []))
                }
                try transaction.set(values.map(\.automatic), on: .item(record.id))
                if let reading = outcome.original, !outcome.keepsText {
                    try transaction.file(record.id, pages: reading.pages)
                }
                try transaction.protect(record.id, ifCalledForBy: attached.map(\.reading.pages))
                if listsItems, outcome.problem == nil { items.append(try transaction.listing(record.id)) }
            }
            try transaction.include(writer)
            return items
        }
        let failed = results.compactMap { outcome in
            outcome.problem.map { Skipped(source: "\(outcome.id)", reason: $0) }
        }
        let commits = shared.withLock { shared in
            shared.report.read += items
            shared.report.skipped += failed
            shared.commits += 1
            return shared.commits
        }
        // Every use of the space looks at each segment, so a long run must not let them pile up.
        if commits.isMultiple(of: Compaction.fanIn) { storage.tidy() }
    }
}

extension Reading {
    fileprivate func assignments(for record: ItemRecord, keepingText: Bool, sealingInto writer: PackWriter) throws
        -> [Assignment]
    {
        let text = Pages.join(pages)
        // A try that went worse than an earlier one, such as without the password, takes nothing away.
        if problem != nil, let earlier = record.text, earlier.length > text?.count ?? 0 {
            return keepingText ? [Assignment(.reading, "")] : []
        }
        var values = [Assignment(.reading, problem ?? "")]
        if !keepingText, text != nil || record.text != nil {
            values.append(Assignment(.text, "", blobs: try text.map { [try writer.seal($0)] } ?? []))
        }
        if let thumbnail { values.append(Assignment(.thumbnail, "", blobs: [try writer.seal(thumbnail)])) }
        for (field, number) in [(Field.pages, pageCount), (.width, width), (.height, height)] {
            if let number { values.append(Assignment(field, number)) }
        }
        if looksLikeDocument || pageCount ?? 0 > 1 && record.mediaType?.name == "image/tiff" {
            values.append(Assignment(.kind, Item.Kind.document.rawValue))
        }
        return values
    }
}
