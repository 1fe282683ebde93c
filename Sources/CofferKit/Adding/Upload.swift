import CofferCrypto
import CofferStore

/// A file that arrives in parts. Until it is whole it lies sealed in a file with no name, so it can be of any size.
package final class Upload {
    package static let largest = 64 << 30

    private let space: Space
    private let item: NewItem
    private let modified: Int
    private let isFromOutside: Bool
    private let spool: SealedSpool

    /// - Parameter size: If it is known, a file that cannot fit is refused at once.
    /// - Parameter modified: Milliseconds since 1970.
    /// - Parameter isFromOutside: Whether someone else may have chosen it. It is then not compared with stored files,
    ///   since the time that this takes would tell them.
    package init(
        to space: Space, named name: String, size: Int?, modified: Int? = nil, details: ItemEdit = ItemEdit(),
        isFromOutside: Bool = false
    ) throws {
        let name = try Label.name(
            Label.fitting(Label.components(ofFolder: name).suffix(1)).first ?? "", of: "file's name")
        let values = try space.withState { state in
            try state.requireWritable()
            return try details.newAssignments(fieldTypes: state.index.entry(.space).fieldTypes)
        }
        let vault = space.vault
        (self.space, self.isFromOutside) = (space, isFromOutside)
        (item, self.modified) = (
            NewItem(source: name, values: values + [Assignment(.name, name)]),
            min(modified ?? vault.surroundings.now(), 1 << 42)
        )
        spool = try withPublicErrors {
            // It is there twice for a moment.
            if let size, size <= Self.largest, case let free = try vault.disk.freeSpace(at: vault.root),
                size / 15 * 31 > free
            {
                throw CofferError(
                    .failed,
                    "\(name) needs \(byteCount(size / 15 * 31)) while it is stored, and the vault's disk has \(byteCount(free))."
                )
            }
            return try SealedSpool(in: vault.root, on: vault.disk)
        }
    }

    package func append(_ part: UnsafeRawBufferPointer) throws { try withPublicErrors { try spool.append(part) } }

    /// Stores it without reading it. It throws unless the file is then in the space.
    package func finish(monitor: Monitor) throws -> AddReport {
        try withPublicErrors {
            let file = OpenAgeFile(
                path: FilePath(item.source), reader: try spool.finish(), modified: modified * 1_000_000)
            let intake = Intake(space.storage, totalSize: file.reader.size, monitor: monitor) { [isFromOutside] _, _ in
                !isFromOutside
            }
            intake.take(splittingMailboxes: [Arrival(item: item, size: file.reader.size) { file }])
            var options = AddOptions()
            options.reads = false
            let report = try space.conclude(intake, options: options, monitor: monitor)
            guard report.added.isEmpty, report.duplicates.isEmpty, let skipped = report.skipped.first else {
                return report
            }
            throw CofferError(.failed, "\(skipped.source) was not stored: \(skipped.reason)")
        }
    }
}

extension Space {
    /// Reads those of some items that have never been read.
    package func readNew(_ ids: [Item.ID], monitor: Monitor) throws -> ReadReport {
        try withPublicErrors { try read(ids, password: nil, monitor: monitor, where: \.wasNeverRead) }
    }

    /// Notes in the audit log that another device is let in to upload.
    package func noteReceiving() throws { try withState { $0.audit(AuditEvent(.network, ["to": "receive"])) } }
}
