import CofferReader

/// Making new things of stored ones, in a worker.
extension Space {
    /// An item's original in a memory file, for a worker.
    ///
    /// - Parameter way: Where the result will go. `.viewing` is for what stays in the space.
    func workerInput(of id: Item.ID, by way: WayOut = .viewing, monitor: Monitor) throws -> (
        item: Item, file: MemoryFile
    ) {
        let item = try withState { try $0.open($0.index.existingRecord(id), by: way).item }
        if let problem = Reading(refusingSize: item.size)?.problem {
            throw CofferError(.failed, "\"\(item.title)\": \(problem).")
        }
        let file = try withPublicErrors { try MemoryFile() }
        let hasFile = try stream(.original, of: id, by: way) { part in
            try monitor.checkCancellation()
            try file.append(part)
        }
        guard hasFile else { throw CofferError(.failed, "\(item.mention) has no file.") }
        return (item, file)
    }

    /// With the space's OCR languages.
    func toolRunner(monitor: Monitor) throws -> ToolRunner {
        let languages = try withState { Setting.ocrLanguages.value(in: try $0.index.entry(.space)) }
        return ToolRunner(
            try vault.makeReader(), languages: Setting.languages(in: languages),
            isCancelled: monitor.isCancelled)
    }

    /// Stores a file that Coffer has made, and reads it. It carries every mark of its sources.
    ///
    /// - Parameter parts: Attachments, or text that need not be read again.
    /// - Parameter details: For the new item. Unless they name a folder, it gets that of its first source.
    func addDerived(
        _ bytes: [UInt8], named name: String, from sources: [Item.ID], parts: [Part] = [], values: [Assignment] = [],
        details: ItemEdit = ItemEdit(), options: AddOptions = AddOptions(), monitor: Monitor
    ) throws -> Item {
        let inherited = try withState { state in
            try state.requireWritable()
            let records = try sources.map(state.index.existingRecord)
            var details = details
            details.folder = details.folder ?? records.first.flatMap { $0.folder.isEmpty ? nil : $0.folder }
            let marks = try Set(records.flatMap { try state.rules.policy.marks(of: $0.entry) })
            return try details.assignments(for: nil, fieldTypes: state.index.entry(.space).fieldTypes)
                + marks.map(\.assignment)
                + [
                    Assignment(.derived, !records.isEmpty),
                    Assignment(.aiRefused, records.contains { $0.entry.flag(.aiRefused) }),
                ]
                .filter { !$0.value.isEmpty }.map(\.automatic)
        }
        let own = [Assignment(.name, name.composed), Assignment(.modified, vault.surroundings.now())]
        let item = NewItem(source: name, values: own + values + inherited, parts: parts)
        let intake = Intake(storage, totalSize: bytes.count, monitor: monitor) { _, _ in false }
        intake.take([Arrival(item: item, size: bytes.count) { HeldFile(content: bytes) }])
        let report = try withPublicErrors { try conclude(intake, options: options, monitor: monitor) }
        for skipped in report.skipped where !report.added.isEmpty {
            notify("Left out \(skipped.source): \(skipped.reason)")
        }
        guard let added = report.added.first else {
            throw report.wasCancelled
                ? .cancelled : CofferError(.failed, "\(name) was not stored: \(report.skipped.first?.reason ?? "")")
        }
        guard let record = try storage.read({ try $0.record(added.id) }), record.type == nil, let text = record.text
        else { return added }
        // It came with its text, and so was not filed. A learned tag could bring back a word that was redacted.
        let pages = Pages.split(try withPublicErrors { try storage.bytes(of: text) })
        try change { try $0.file(added.id, pages: pages, learns: false) }
        return try self.item(added.id)
    }
}
