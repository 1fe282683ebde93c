import CofferReader
import CofferStore
import Glibc

/// Seals files into packs and commits them in batches, so that flushes are few and an interruption costs little. One
/// batch is committed while the next is sealed.
final class Intake {
    /// What one thread prepares at a time.
    private static let partCount = 16
    private static let partSize = 1 << 20
    /// For so many files, it is quicker to list every stored fingerprint than to ask for each of theirs.
    private static let manyFiles = 64

    /// The ids of the new items, and of the duplicates' items. All are committed.
    private(set) var added: [Item.ID] = []
    private(set) var duplicates: [(source: String, id: Item.ID)] = []
    private(set) var skipped: [Skipped] = []
    /// What ended the work early: a cancellation, or a vault that cannot be written.
    private(set) var failure: CofferError?

    private let storage: Storage
    private let mayBeDuplicate: (Arrival, Item.ID) -> Bool
    private var meter: ByteMeter
    private var batch: IntakeBatch
    private var committing: (batch: IntakeBatch, job: BackgroundJob)?
    /// Hashes of the fingerprints that are stored or on their way, if they have been listed.
    private var knownFingerprints: Set<Int>?

    /// - Parameter mayBeDuplicate: Whether an item with the same bytes makes an arrival a duplicate.
    init(
        _ storage: Storage, totalSize: Int, monitor: Monitor,
        mayBeDuplicate: @escaping (Arrival, Item.ID) -> Bool = { _, _ in true }
    ) {
        (self.storage, self.mayBeDuplicate) = (storage, mayBeDuplicate)
        meter = ByteMeter(monitor: monitor, stage: "Storing", total: totalSize)
        batch = IntakeBatch(in: storage)
    }

    /// Every arrival ends up added, a duplicate or skipped, once `finish` has been called.
    ///
    /// - Parameter mailbox: Is handed, instead, each file that begins as a mailbox does.
    func take(_ arrivals: [Arrival], mailbox: ((Arrival) -> Void)? = nil) {
        var rest = arrivals[...]
        do {
            if failure == nil, knownFingerprints == nil, arrivals.count >= Self.manyFiles { try listFingerprints() }
            while failure == nil, !rest.isEmpty {
                let parts = Self.leadingParts(of: rest)
                try Threads.inOrder(parts.count) {
                    { number in parts[number].map { arrival in (arrival, Result { try PreparedFile(arrival) }) } }
                } consume: { part in
                    try take(part, mailbox: mailbox) { rest = rest.dropFirst() }
                    try commitIfDue()
                }
            }
        } catch {
            failure = CofferError(error)
        }
        skipped += rest.map { Skipped(source: $0.item.source, reason: failure?.description ?? "") }
    }

    /// Stores an item that is not made from one file, such as a note or a code. Nothing is checked for duplicates.
    func take(_ item: NewItem) {
        do {
            if let failure { throw failure }
            try meter.monitor.checkCancellation()
            try enqueue(item)
        } catch {
            failure = CofferError(error)
            return skipped.append(Skipped(item.source, because: error))
        }
        do {
            try commitIfDue()
        } catch {
            failure = CofferError(error)
        }
    }

    func skip(_ skipped: Skipped) { self.skipped.append(skipped) }

    func noteDuplicate(_ source: String, of id: Item.ID) { duplicates.append((source, id)) }

    /// Commits what is sealed, even after a failure.
    func finish() {
        for step in [awaitCommit, commit] {
            do {
                try step()
            } catch {
                failure = failure ?? CofferError(error)
            }
        }
        batch = IntakeBatch(in: storage)
    }

    /// The small files at the start, or else the one large file there.
    private static func leadingParts(of arrivals: ArraySlice<Arrival>) -> [ArraySlice<Arrival>] {
        var (small, parts) = (arrivals.prefix { $0.size <= SourceFile.smallSize }, [ArraySlice<Arrival>]())
        while !small.isEmpty {
            var size = 0
            let part = small.prefix(partCount).prefix { arrival in
                defer { size += arrival.size }
                return size < partSize
            }
            parts.append(part)
            small = small.dropFirst(part.count)
        }
        return parts.isEmpty ? [arrivals.prefix(1)] : parts
    }

    private func listFingerprints() throws {
        try awaitCommit()
        var hashes = Set(batch.fingerprints.keys.map(\.hashValue))
        try storage.read { try $0.forEachFingerprint { hashes.insert($0.hashValue) } }
        knownFingerprints = hashes
    }

    /// The stored items that have each of some fingerprints.
    private func twins(of fingerprints: [[UInt8]]) throws -> [[UInt8]: [ItemRecord]] {
        let likely = Set(fingerprints.filter { knownFingerprints?.contains($0.hashValue) ?? true })
        guard !likely.isEmpty else { return [:] }
        try awaitCommit()
        return try storage.read { index in
            Dictionary(
                uniqueKeysWithValues: try likely.map {
                    ($0, try index.ids(withFingerprint: $0).map(index.existingRecord))
                })
        }
    }

    private func take(
        _ part: [(arrival: Arrival, file: Result<PreparedFile, any Error>)], mailbox: ((Arrival) -> Void)?,
        didSettle: () -> Void
    ) throws {
        try meter.monitor.checkCancellation()
        let twins = try twins(of: part.compactMap { try? $0.file.get().fingerprint })
        for (arrival, prepared) in part {
            let before = meter.done
            do {
                let file = try prepared.get()
                if let mailbox, file.mayBeMailbox {
                    mailbox(arrival)
                    didSettle()
                    continue
                }
                try store(file, of: arrival, unlessAmong: twins[file.fingerprint] ?? [])
            } catch let failure as SourceFile.Failure {
                skipped.append(Skipped(arrival.item.source, because: failure.cause))
            }
            meter.done = before + arrival.size
            didSettle()
        }
    }

    private func store(_ file: PreparedFile, of given: Arrival, unlessAmong stored: [ItemRecord]) throws {
        var (arrival, twins) = (given, stored)
        if let id = batch.fingerprints[file.fingerprint], mayBeDuplicate(arrival, id) {
            if case .sealed = file.content { return batch.duplicates.append((arrival.item.source, id)) }
            try commit()  // Only samples are known to agree, and the rest can be compared once it is stored.
            twins += try storage.read { try $0.record(id).map { [$0] } ?? [] }
        }
        if let twin = try twins.first(where: { try mayBeDuplicate(arrival, $0.id) && holds(file, $0) }) {
            return duplicates.append((arrival.item.source, twin.id))
        }
        var original = Assignment(.original, file.type.name, blobs: [try seal(file.content)])
        original.isAutomatic = arrival.item.isSameEverywhere
        let found = [
            original,
            Assignment(.kind, Item.Kind(file.type).rawValue).automatic,
            Assignment(.fingerprint, bytes: file.fingerprint).automatic,
            Assignment(.added, storage.vault.surroundings.now()),
            Assignment(.modified, file.status.modified / 1_000_000),
        ]
        let given = Set(arrival.item.values.map(\.field.name))
        arrival.item.values += found.filter { !given.contains($0.field.name) }
        batch.fingerprints[file.fingerprint] = try enqueue(arrival.item)
        knownFingerprints?.insert(file.fingerprint.hashValue)
        if let flaw = file.mailFlaw, !given.contains(Field.kind.name) {
            let name = arrival.item.name ?? arrival.item.source
            storage.notices.post(
                "\(name) is mail \(flaw), so it is stored as one text file. Mend that and add it again.")
        }
    }

    /// Seals an item's parts. An attachment that cannot be read is named, and does not cost the item.
    @discardableResult
    private func enqueue(_ new: NewItem) throws -> Item.ID {
        var item = new
        item.parts = []
        for part in new.parts {
            do {
                item.values += try part.sealed(into: part.isFile ? batch.originals : batch.derived)
            } catch let failure as SourceFile.Failure {
                let name = Field.attachments.member(in: part.field.name) ?? part.field.name
                skipped.append(Skipped("\(name) of \(item.source)", because: failure.cause))
            }
        }
        let id = item.id ?? .random()
        batch.items.append((item, id))
        return id
    }

    private func seal(_ content: PreparedFile.Content) throws -> Blob {
        switch content {
        case .sealed(let blob, let sealed):
            try batch.originals.append(sealed, of: blob)
            return blob
        case .large(let file):
            var left = file.size
            return try batch.originals.seal(length: file.size, fill: file.read) { count in
                left -= count
                if left == 0 { try file.requireUnchanged() }
                try meter.advance(by: count)
            }
        }
    }

    /// Whether an item has these very bytes, intact. A file is never turned away in favour of a damaged copy.
    private func holds(_ file: PreparedFile, _ record: ItemRecord) throws -> Bool {
        struct Differs: Error {}
        guard let blob = record.original, blob.length == file.status.size else { return false }
        var offset = 0
        do {
            try storage.stream(blob) { part in
                guard case .large(let source) = file.content, let start = part.baseAddress else { return }
                guard memcmp(try source.read(part.count, at: offset), start, part.count) == 0 else { throw Differs() }
                offset += part.count
                try meter.advance(by: part.count)
            }
            return true
        } catch let error
            where error is Differs || error is DamagedBlob
            || [.notFound, .unavailable].contains((error as? CofferError)?.code)
        {
            meter.done -= offset
            return false
        }
    }

    private func commitIfDue() throws {
        if batch.isDue { try beginCommit() }
    }

    private func commit() throws {
        try beginCommit()
        try awaitCommit()
    }

    private func beginCommit() throws {
        try awaitCommit()
        guard !batch.items.isEmpty else { return }
        committing = (batch, BackgroundJob(batch.commit))
        batch = IntakeBatch(in: storage)
    }

    private func awaitCommit() throws {
        guard let (batch, job) = committing.take() else { return }
        do {
            try job.wait()
        } catch {
            let reason = CofferError(error).description
            skipped += batch.sources.map { Skipped(source: $0, reason: reason) }
            throw error
        }
        added += batch.items.map(\.id)
        duplicates += batch.duplicates
    }
}
