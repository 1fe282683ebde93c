import CofferCrypto
import CofferStore

/// One space's audit chain on this device. Every method needs the vault's lock, and none needs the index.
///
/// Signed batches lie in numbered volumes, so that a long log is few files. The audit record pins the head, and holds
/// the entries that are not yet a batch.
struct AuditLog {
    struct Record: Equatable {
        var head = AuditHead()
        var unsigned: [String] = []
        var volumes = 0...0
        /// Where the entries that were pruned ended.
        var checkpoint: SignedHead?
    }

    /// A volume takes no more batches once it has this many bytes.
    static let volumeSize = 128 << 10
    /// Unsigned entries become a batch before they outgrow the smallest file.
    private static let batchSize = 3000
    private static let largestBatch = 1 << 20

    let identity: DeviceIdentity
    let vault: Vault
    private let key: SecretKey

    init(of device: DeviceRecord, in vault: Vault) {
        (identity, key, self.vault) = (device.identity, device.auditKey, vault)
    }

    /// Starts the log of a device record that has just been written.
    static func begin(for keys: SpaceKeys, in vault: Vault) throws {
        guard let device = try DeviceRecord.file(for: keys, in: vault).read(DeviceRecord.init).value else {
            throw MalformedData()
        }
        let log = AuditLog(of: device, in: vault)
        var record = Record()
        record.unsigned = [record.head.append(AuditEvent.Name.begin.rawValue, at: vault.surroundings.now())]
        try log.write(record)
    }

    /// - Parameter warn: Hears of what went wrong although the entries are stored.
    func append(_ events: [AuditEvent], warn: (String) -> Void = { _ in }) throws {
        guard !events.isEmpty else { return }
        var record = try recordToWrite {
            warn("Warning: the audit log's record was damaged or missing. See `coffer audit verify`.")
        }
        let (salt, now) = (key.derived(for: Context("audit salt")), vault.surroundings.now())
        for text in events.flatMap({ $0.texts(salt: salt) }) {
            record.unsigned.append(record.head.append(text, at: now))
            guard record.unsigned.count % 256 == 0, Self.size(of: record.unsigned) > Self.largestBatch else { continue }
            try write(record)
            try sign(&record)
        }
        try write(record)
        guard Self.size(of: record.unsigned) > Self.batchSize else { return }
        do {
            try sign(&record)
        } catch {
            warn("Warning: the latest audit entries are not signed yet: \(CofferError(error))")
        }
    }

    /// Makes a batch of the unsigned entries, if there are any.
    func sign() throws {
        var record = try recordToWrite()
        try sign(&record)
    }

    /// Nil if it is damaged or missing.
    func record() throws -> Record? { try recordFile.read(Record.init).value }

    func batches(in volume: Int) throws -> LocalFile.Reading<[AuditBatch]> {
        try file(ofVolume: volume).read { try $0.list(AuditBatch.init) }
    }

    /// The volumes that the record names, and any that follow them, as they do if it was put back to an earlier state.
    func volumes(of record: Record?) throws -> ClosedRange<Int> {
        let first = try record?.volumes.lowerBound ?? (0..<4096).first(where: exists) ?? 0
        var last = record?.volumes.upperBound ?? first
        while try exists(last + 1) { last += 1 }
        return first...last
    }

    /// Whether the chain has that very entry, or has pruned it. It reads no further back than it must.
    func passes(through head: AuditHead) throws -> Bool {
        guard let record = try record() else { return false }
        guard head.count > record.checkpoint?.head.count ?? 0 else { return true }
        let start = "\(head.count) "
        var line = record.unsigned.first { $0.hasPrefix(start) }
        for volume in record.volumes.reversed() where line == nil {
            line = try batches(in: volume).value?.lazy.flatMap(\.lines).first { $0.hasPrefix(start) }
        }
        return line.map(AuditHead.hash) == head.hash
    }

    /// Its files that are there and cannot be read, and the record if that is missing.
    func unreadableFiles() throws -> [LocalFile] {
        let record = try record()
        return try (record == nil ? [recordFile] : []) + volumes(of: record).map(file).filter { try $0.isDamaged() }
    }

    func fileNames() throws -> [ObjectName] {
        try [recordFile.name] + volumes(of: record()).map { file(ofVolume: $0).name }
    }

    /// Drops the batches whose entries are all from before a time, and returns how many entries those were.
    func prune(before time: Int) throws -> Int {
        try sign()
        var record = try recordToWrite()
        let (old, limit) = (record, Timestamp.text(time))
        scan: for volume in old.volumes {
            for batch in try batches(in: volume).value ?? []
            where batch.end.head.count > record.checkpoint?.head.count ?? 0 {
                guard batch.lines.allSatisfy({ AuditEntry.Parts($0).map { $0.time < limit } == true }) else {
                    break scan
                }
                (record.checkpoint, record.volumes) = (batch.end, volume...old.volumes.upperBound)
            }
        }
        guard let end = record.checkpoint?.head.count, record != old else { return 0 }
        record.unsigned.append(
            record.head.append("\(AuditEvent.Name.prune.rawValue) through=\(end)", at: vault.surroundings.now()))
        try write(record, durably: true)
        for volume in old.volumes.lowerBound..<record.volumes.lowerBound {
            try vault.disk.remove(file(ofVolume: volume).path)
        }
        let first = record.volumes.lowerBound
        try write((batches(in: first).value ?? []).filter { $0.end.head.count > end }, to: first)
        return end - (old.checkpoint?.head.count ?? 0)
    }

    func write(_ batches: [AuditBatch], to volume: Int) throws {
        let file = file(ofVolume: volume)
        try file.write(file.seal { $0.list(batches) { $1.encode(to: &$0) } })
    }

    /// A power cut can take the record back by its last change, and never leaves it torn. That saves a flush of the folder.
    func write(_ record: Record, durably: Bool = false) throws {
        let file = try StagedFile(recordFile.path, on: vault.disk)
        try recordFile.seal(record.encode).withUnsafeBytes(file.append)
        try file.place(replacing: true)
        if durably { try vault.disk.flushFolder(recordFile.path.parent) }
    }

    var recordFile: LocalFile { LocalFile("audit record", under: key, in: vault) }

    func file(ofVolume volume: Int) -> LocalFile { LocalFile("audit volume \(volume)", under: key, in: vault) }

    private func exists(_ volume: Int) throws -> Bool { try vault.disk.status(of: file(ofVolume: volume).path) != nil }

    private static func size(of lines: [String]) -> Int { lines.reduce(0) { $0 + $1.utf8.count + 2 } }

    /// If the record is lost, the chain goes on from its last batch, with an entry that says so.
    private func recordToWrite(ifLost: () -> Void = {}) throws -> Record {
        if let record = try record() { return record }
        ifLost()
        try vault.setAside(recordFile.path)
        var record = Record(volumes: try volumes(of: nil))
        record.head = try batches(in: record.volumes.upperBound).value?.last?.end.head ?? AuditHead()
        record.unsigned = [record.head.append(AuditEvent.Name.lost.rawValue, at: vault.surroundings.now())]
        return record
    }

    private func sign(_ record: inout Record) throws {
        guard !record.unsigned.isEmpty else { return }
        let batch = AuditBatch(lines: record.unsigned, end: try SignedHead(record.head, as: identity, in: vault))
        var volume = try volumes(of: record).upperBound
        let reading = try batches(in: volume)
        var batches = reading.value ?? []
        // A crash can leave a batch that the record does not know of. Any other is evidence, and stays.
        if let last = batches.last, batch.lines.starts(with: last.lines) {
            batches.removeLast()
        } else if case .damaged = reading {
            volume += 1
        } else if Self.size(of: batches.flatMap(\.lines)) >= Self.volumeSize {
            (volume, batches) = (volume + 1, [])
        }
        try write(batches + [batch], to: volume)
        (record.unsigned, record.volumes) = ([], record.volumes.lowerBound...volume)
        try write(record)
    }
}

extension AuditLog.Record {
    fileprivate init(from reader: inout ByteReader) throws {
        head = AuditHead(count: try reader.number(), hash: Array(try reader.raw(SHA256.size)))
        unsigned = try reader.list { try $0.text() }
        let (first, more) = (try reader.number(), try reader.number())
        guard more < 1 << 20 else { throw MalformedData() }
        (volumes, checkpoint) = (first...first + more, try reader.list(SignedHead.init).first)
    }

    fileprivate func encode(to writer: inout ByteWriter) {
        writer.number(head.count)
        writer.raw(head.hash)
        writer.list(unsigned) { $0.text($1) }
        writer.number(volumes.lowerBound)
        writer.number(volumes.count - 1)
        writer.list(checkpoint.map { [$0] } ?? []) { $1.encode(to: &$0) }
    }
}
