import CofferCrypto
import CofferStore

extension Space {
    /// Gives the items of files that were stored already what has come with them since: companions, sidecars, albums.
    func complete(_ intake: Intake, from groups: PhotoGroups, album: (FileWalk.Found) -> String?, monitor: Monitor) {
        let ids = Dictionary(intake.duplicates.map { ($0.source, $0.id) }) { first, _ in first }
        let wanting = groups.items.compactMap { file in
            ids[file.path.description].flatMap { id in
                groups.companions[file.path] == nil && album(file) == nil ? nil : (file: file, id: id)
            }
        }
        for batch in wanting.batches(of: 256) {
            var run = CompanionRun(storage)
            do {
                if let failure = intake.failure { throw failure }
                for (file, id) in batch {
                    for companion in groups.companions[file.path] ?? [] {
                        try monitor.checkCancellation()
                        do {
                            try run.attach(companion, to: id)
                        } catch let failure as SourceFile.Failure {
                            intake.skip(Skipped(companion.path.description, because: failure.cause))
                        }
                    }
                    if let name = album(file) {
                        run.values[id, default: []].append(Assignment(Field.albums[name], true))
                    }
                }
                try run.commit()
                for news in run.news { notify(news) }
            } catch {
                for (file, _) in batch {
                    for left in groups.companions[file.path] ?? [file] {
                        intake.skip(Skipped(left.path.description, because: error))
                    }
                }
            }
        }
    }
}

/// Attaches files to stored items, in one commit. It replaces nothing: other bytes under a known name get a number.
private struct CompanionRun {
    var values: [Item.ID: [Assignment]] = [:]
    private(set) var news: [String] = []
    private let storage: Storage
    private let writer: PackWriter
    private var sealed: [Item.ID: [(name: String, digest: [UInt8])]] = [:]

    init(_ storage: Storage) { (self.storage, writer) = (storage, storage.packWriter(.originals)) }

    mutating func attach(_ file: FileWalk.Found, to id: Item.ID) throws {
        let record = try storage.read { try $0.existingRecord(id) }
        let open = { [storage] in try storage.vault.disk.open(file.path) }
        let digest: [UInt8]
        do {
            digest = try open().sha256()
        } catch {
            throw SourceFile.Failure(cause: error)
        }
        let earlier = sealed[id] ?? []
        let stored = record.attachments.flatMap { record.entry.standing(Field.attachments[$0.name].name) }.flatMap(
            \.blobs)
        guard !earlier.contains(where: { $0.digest == digest }),
            !stored.contains(where: { $0.length == file.size && intactDigest(of: $0) == digest })
        else { return }
        let taken = record.attachments.map(\.name) + earlier.map(\.name)
        let name = ExportNames.folder(file.name) { !taken.contains($0) }
        values[id, default: []] += try Part(attaching: name, open: open).sealed(into: writer)
        sealed[id, default: []].append((name, digest))
        news.append("Attached \(file.path) to \(record.label).")
    }

    func commit() throws {
        guard !values.isEmpty else { return }
        _ = try writer.finish()
        try storage.write { transaction in
            try transaction.include(writer)
            for (id, new) in values {
                let distinct = Dictionary(new.map { ($0.field.name, $0) }) { first, _ in first }
                try transaction.set(Array(distinct.values), on: .item(id))
            }
        }
    }

    /// Nil if it cannot be read, so that a file is never turned away in favour of a damaged copy.
    private func intactDigest(of blob: Blob) -> [UInt8]? {
        var hash = SHA256()
        return (try? storage.stream(blob) { hash.update($0) }) == nil ? nil : hash.finish()
    }
}
