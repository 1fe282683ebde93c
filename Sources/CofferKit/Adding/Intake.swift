import CofferReader
import CofferStore
import Glibc

/// Seals files into packs and commits them in batches, so that flushes are few and an interruption costs little.
final class Intake {
    private static let groupCount = 256
    private static let groupSize = 8 << 20
    private static let batchCount = 4096
    private static let batchSize = 128 << 20
    private static let batchMilliseconds = 5000

    /// The ids of the new items, and of the duplicates' items. All are committed.
    private(set) var added: [Item.ID] = []
    private(set) var duplicates: [(source: String, id: Item.ID)] = []
    private(set) var skipped: [Skipped] = []
    /// What ended the work early: a cancellation, or a vault that cannot be written.
    private(set) var failure: CofferError?

    /// A file that has been opened and, if it is small, sealed.
    private struct Prepared {
        let arrival: Arrival
        let status: FileStamp
        let type: MediaType
        let fingerprint: [UInt8]
        let content: Content
        let mayBeMailbox: Bool
    }

    private enum Content {
        case sealed(Blob, [UInt8])
        case large(SourceFile)
    }

    private let storage: Storage
    private let mayBeDuplicate: (Arrival, Item.ID) -> Bool
    private var meter: ByteMeter
    private var originals: PackWriter
    private var derived: PackWriter
    private var batch: [(item: NewItem, id: Item.ID)] = []
    private var batchFingerprints: [[UInt8]: Item.ID] = [:]
    private var batchDuplicates: [(source: String, id: Item.ID)] = []
    private var batchStart: Int

    /// - Parameter mayBeDuplicate: Whether an item with the same bytes makes an arrival a duplicate.
    init(
        _ storage: Storage, totalSize: Int, monitor: Monitor,
        mayBeDuplicate: @escaping (Arrival, Item.ID) -> Bool = { _, _ in true }
    ) {
        (self.storage, self.mayBeDuplicate) = (storage, mayBeDuplicate)
        meter = ByteMeter(monitor: monitor, stage: "Storing", total: totalSize)
        (originals, derived) = (storage.packWriter(.originals), storage.packWriter(.derived))
        batchStart = storage.vault.surroundings.uptime()
    }

    /// Every arrival ends up added, a duplicate or skipped, once `finish` has been called.
    ///
    /// - Parameter mailbox: Is handed, instead, each file that begins as a mailbox does.
    func take(_ arrivals: [Arrival], mailbox: ((Arrival) -> Void)? = nil) {
        var rest = arrivals[...]
        do {
            while failure == nil, let first = rest.first {
                var size = 0
                let small = rest.prefix(Self.groupCount).prefix { arrival in
                    size += arrival.size
                    return arrival.size <= SourceFile.smallSize && size <= Self.groupSize
                }
                try takeGroup(small.isEmpty ? [first] : Array(small), mailbox: mailbox) { rest = rest.dropFirst() }
                try commitIfDue()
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
        do {
            try commit()
        } catch {
            failure = failure ?? CofferError(error)
        }
        (originals, derived) = (storage.packWriter(.originals), storage.packWriter(.derived))
    }

    private func takeGroup(_ group: [Arrival], mailbox: ((Arrival) -> Void)?, didSettle: () -> Void) throws {
        try meter.monitor.checkCancellation()
        var results: [Result<Prepared, any Error>] = []
        let parts = group.batches(of: 16)
        try Threads.inOrder(parts.count) {
            { part in parts[part].map { arrival in Result { try Self.prepare(arrival) } } }
        } consume: {
            results += $0
        }
        let fingerprints = results.map { try? $0.get().fingerprint }
        let twins = try storage.read { index in
            try fingerprints.map { try $0.map(index.ids(withFingerprint:))?.map(index.existingRecord) ?? [] }
        }
        for (position, arrival) in group.enumerated() {
            let before = meter.done
            do {
                let file = try results[position].get()
                if let mailbox, file.mayBeMailbox {
                    mailbox(arrival)
                    didSettle()
                    continue
                }
                try store(file, unlessAmong: twins[position])
            } catch let failure as SourceFile.Failure {
                skipped.append(Skipped(arrival.item.source, because: failure.cause))
            }
            meter.done = before + arrival.size
            didSettle()
        }
    }

    private static func prepare(_ arrival: Arrival) throws -> Prepared {
        let file = try SourceFile(opening: arrival.open)
        guard file.size <= SourceFile.smallSize else {
            return Prepared(
                arrival: arrival, status: file.status, type: try file.mediaType(), fingerprint: try file.fingerprint(),
                content: .large(file), mayBeMailbox: Mailbox.start(in: try file.read(8, at: 0)) != nil)
        }
        let bytes = try file.read(file.size, at: 0)
        try file.requireUnchanged()
        let blob = Blob(length: bytes.count)
        return Prepared(
            arrival: arrival, status: file.status,
            type: MediaType(sniffing: Array(bytes.prefix(MediaType.sniffLength))),
            fingerprint: SourceFile.fingerprint(size: bytes.count) { _, _ in bytes },
            content: .sealed(blob, blob.seal(bytes)), mayBeMailbox: Mailbox.start(in: bytes) != nil)
    }

    private func store(_ file: Prepared, unlessAmong stored: [ItemRecord]) throws {
        var (arrival, twins) = (file.arrival, stored)
        if let id = batchFingerprints[file.fingerprint], mayBeDuplicate(arrival, id) {
            if case .sealed = file.content { return batchDuplicates.append((arrival.item.source, id)) }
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
        batchFingerprints[file.fingerprint] = try enqueue(arrival.item)
    }

    /// Seals an item's parts. An attachment that cannot be read is named, and does not cost the item.
    @discardableResult
    private func enqueue(_ new: NewItem) throws -> Item.ID {
        var item = new
        item.parts = []
        for part in new.parts {
            do {
                item.values += try part.sealed(into: part.isFile ? originals : derived)
            } catch let failure as SourceFile.Failure {
                let name = Field.attachments.member(in: part.field.name) ?? part.field.name
                skipped.append(Skipped("\(name) of \(item.source)", because: failure.cause))
            }
        }
        let id = item.id ?? .random()
        batch.append((item, id))
        return id
    }

    private func commitIfDue() throws {
        let age = storage.vault.surroundings.uptime() - batchStart
        let size = originals.stagedSize + derived.stagedSize
        if batch.count >= Self.batchCount || size >= Self.batchSize || age > Self.batchMilliseconds { try commit() }
    }

    private func seal(_ content: Content) throws -> Blob {
        switch content {
        case .sealed(let blob, let sealed):
            try originals.append(sealed, of: blob)
            return blob
        case .large(let file):
            var left = file.size
            return try originals.seal(length: file.size, fill: file.read) { count in
                left -= count
                if left == 0 { try file.requireUnchanged() }
                try meter.advance(by: count)
            }
        }
    }

    /// Whether an item has these very bytes, intact. A file is never turned away in favour of a damaged copy.
    private func holds(_ file: Prepared, _ record: ItemRecord) throws -> Bool {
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

    private func commit() throws {
        guard !batch.isEmpty else { return }
        defer {
            (batch, batchFingerprints, batchDuplicates) = ([], [:], [])
            (originals, derived) = (storage.packWriter(.originals), storage.packWriter(.derived))
            batchStart = storage.vault.surroundings.uptime()
        }
        do {
            _ = try (originals.finish(), derived.finish())  // The slow flush comes before the lock is taken.
            try storage.write { transaction in
                try transaction.include(originals)
                try transaction.include(derived)
                for (item, id) in batch { try transaction.create(id, item.values, trashed: item.trashed) }
            }
        } catch {
            let reason = CofferError(error).description
            skipped += (batch.map(\.item.source) + batchDuplicates.map(\.source)).map {
                Skipped(source: $0, reason: reason)
            }
            throw error
        }
        added += batch.map(\.id)
        duplicates += batchDuplicates
    }
}

extension Transaction {
    func create(_ id: Item.ID, _ values: [Assignment], trashed: Int?) throws {
        try set(values, on: .item(id))
        addedCount += 1
        if let trashed { try set([entry(.item(id)).moveToTrash(at: trashed)], on: .item(id)) }
    }
}

extension Item.Kind {
    /// An image counts as a photo until reading finds that it is of a page.
    init(_ type: MediaType) {
        switch type.family {
        case .pdf, .text, .office: self = .document
        case .image: self = .photo
        case .video: self = .video
        case .mail: self = .mail
        case .other: self = .file
        }
    }
}
