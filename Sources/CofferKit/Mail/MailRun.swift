import CofferMessages
import CofferReader
import CofferStore
import Synchronization

extension Space {
    /// Gives each message among the items its subject, sender, date and attachments, so that reading finds them.
    ///
    /// Doing it again adds only what is missing: it brings back no attachment that the user has removed.
    /// - Returns: The messages that must not count as read, since their attachments may be missing.
    func unpackMail(among items: [Item.ID], settings: Entry, monitor: Monitor) throws -> [Item.ID: CofferError] {
        let ids = try storage.read { index in try items.filter { try index.record($0)?.mediaType?.family == .mail } }
        guard !ids.isEmpty else { return [:] }
        let run = MailRun(
            ids, in: storage, reader: try vault.makeReader(), seconds: Setting.pageTime.number(in: settings),
            monitor: monitor)
        return try run.perform()
    }
}

/// Unpacks messages on one thread for each core. Each thread has a worker, and commits what it has in batches.
private final class MailRun: Sendable {
    private static let batchCount = 512, batchBytes = 64 << 20

    private let queue: WorkQueue<Item.ID>
    private let storage: Storage
    private let reader: Reader
    private let seconds: Int
    private let monitor: Monitor
    private let left = Mutex<[Item.ID: CofferError]>([:])

    init(_ ids: [Item.ID], in storage: Storage, reader: Reader, seconds: Int, monitor: Monitor) {
        queue = WorkQueue(ids, isCancelled: monitor.isCancelled)
        (self.storage, self.reader, self.seconds, self.monitor) = (storage, reader, seconds, monitor)
    }

    func perform() throws -> [Item.ID: CofferError] {
        let untaken = try queue.run {
            let runner = ToolRunner(reader, isCancelled: monitor.isCancelled)
            while try unpackBatch(with: runner) {}
        }.get()
        var left = left.withLock { $0 }
        for id in untaken { left[id] = .cancelled }
        return left
    }

    private func takeNext() -> Item.ID? {
        guard let (number, id) = queue.next() else { return nil }
        monitor.onProgress(.init(stage: "Unpacking", countsBytes: false, done: Double(number), total: queue.jobs.count))
        return id
    }

    /// Returns false if there was nothing left.
    private func unpackBatch(with runner: ToolRunner) throws -> Bool {
        let writer = storage.packWriter(.originals)
        var batch: [(id: Item.ID, values: [Assignment])] = []
        while batch.count < Self.batchCount, writer.stagedSize < Self.batchBytes, let id = takeNext() {
            guard let record = try storage.read({ try $0.record(id) }), let original = record.original else { continue }
            do {
                let mail = try UnpackedMail(load(original, of: record), runner: runner, seconds: seconds)
                let parts = mail.attachments.filter { record.entry[Field.attachments[$0.name]] == nil }
                    .map { name, bytes in Part(attaching: name) { HeldFile(content: bytes) } }
                // No other address takes the place of the one that a relay checked.
                let isChecked = record.entry[.delivery] != nil && record.entry[.sender] != nil
                let values = mail.values.filter { !isChecked || $0.field.name != Field.sender.name }
                batch.append((id, try values + parts.flatMap { try $0.sealed(into: writer) }))
            } catch let error as ReaderError {
                let isStopped = monitor.isCancelled()
                left.withLock { $0[id] = isStopped ? .cancelled : CofferError(.failed, error.description) }
                if !isStopped { batch.append((id, [Assignment(.reading, error.description)])) }
            } catch let error as CofferError where error.code != .failed {
                left.withLock { $0[id] = error }
            }
        }
        guard !batch.isEmpty else { return false }
        _ = try writer.finish()  // The slow flush comes before the lock is taken.
        try storage.write { transaction in
            try transaction.include(writer)
            for (id, values) in batch where try transaction.index.record(id) != nil {
                try transaction.set(values.map(\.automatic), on: .item(id))
            }
        }
        return true
    }

    private func load(_ original: Blob, of record: ItemRecord) throws -> MemoryFile {
        guard original.length <= ReadingLimits.mailBytes else { throw ReaderError(.mailTooLarge) }
        let file = try MemoryFile()
        try record.namingDamage(to: Field.original.name) {
            try storage.stream(original) { part in
                try monitor.checkCancellation()
                try file.append(part)
            }
        }
        return file
    }
}

extension ReadReport {
    /// Notes the messages that `unpackMail` left.
    mutating func add(_ left: [Item.ID: CofferError]) {
        skipped += left.sorted { $0.key < $1.key }.map { Skipped($0.description, because: $1) }
        foundDamage = foundDamage || left.values.contains { $0.code == .damaged }
        wasCancelled = wasCancelled || left.values.contains { $0.code == .cancelled }
    }
}
