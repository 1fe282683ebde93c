import CofferMessages
import CofferReader
import CofferStore

/// A kind of office file that Coffer writes. Later releases may add kinds.
public struct OfficeFormat: Hashable, Sendable {
    let target: ConversionTool.Target

    /// Paragraphs and tables, with a page break between pages.
    public static let docx = OfficeFormat(target: .docx)
    /// A sheet for each page, with tables as cells.
    public static let xlsx = OfficeFormat(target: .xlsx)
    /// A slide for each page.
    public static let pptx = OfficeFormat(target: .pptx)

    package static let all: [OfficeFormat] = [.docx, .xlsx, .pptx]

    /// The extension of its files, without the dot.
    public var name: String { target.rawValue }
}

extension Space {
    /// Makes a new item with an item's text and tables. It carries that item's marks, and goes in its folder.
    ///
    /// - Parameter details: For the new item.
    public func convert(
        _ id: Item.ID, to format: OfficeFormat, details: ItemEdit = ItemEdit(), monitor: Monitor = Monitor()
    ) throws -> Item {
        try withState { try $0.requireWritable() }
        let (item, bytes) = try converted(id, to: format, by: .viewing, monitor: monitor)
        let stem = item.title.unicodeScalars.prefix(120).map { $0 == "/" || $0 < " " ? "-" : String($0) }.joined()
        return try addDerived(bytes, named: "\(stem).\(format.name)", from: [id], details: details, monitor: monitor)
    }

    /// As `convert`, but writes a plain file for this user alone, and stores nothing. It replaces no file.
    public func export(_ id: Item.ID, as format: OfficeFormat, toFile path: String, monitor: Monitor = Monitor()) throws
    {
        try export(id, as: format, to: FilePath(path), monitor: monitor)
    }

    package func export(_ id: Item.ID, as format: OfficeFormat, to path: FilePath, monitor: Monitor) throws {
        try vault.requireOutside(path)
        let event = AuditEvent(.export, ["as": format.name], hashing: ["to": path.description], items: [id])
        try lettingOut(event) {
            _ = try $0.rules.release($0.index.existingRecord(id), by: .leaving($1))
        } _: {
            try vault.writeExported(
                converted(id, to: format, by: .leaving($0.departure), monitor: monitor).bytes, to: path)
        }
    }

    private func converted(_ id: Item.ID, to format: OfficeFormat, by way: WayOut, monitor: Monitor) throws -> (
        item: Item, bytes: [UInt8]
    ) {
        let (item, label, pageTime) = try withState { state in
            let record = try state.index.existingRecord(id)
            return (
                try state.open(record, by: way).item, record.label,
                Setting.pageTime.number(in: try state.index.entry(.space))
            )
        }
        func refusal(_ reason: String) -> CofferError {
            CofferError(.failed, "\(label) cannot be converted: \(reason).")
        }
        guard item.kind != .code, item.kind != .card else { throw refusal("it is a \(item.kind.rawValue)") }
        let runner = try toolRunner(monitor: monitor)
        func run(_ source: ConversionTool.Source, on file: MemoryFile) throws -> [UInt8] {
            let seconds = min(pageTime, 86_400) * min(max(1, item.pages ?? 10), ReadingLimits.pages)
            let files = try runner.run(ConversionTool(from: source, to: format.target), on: [file], seconds: seconds)
                .files
            guard files.count == 1, files[0].starts(with: "PK\u{3}\u{4}".utf8) else {
                throw refusal("the worker gave no office file")
            }
            return files[0]
        }

        var problem = item.textProblem
        let type = MediaType(name: item.mediaType ?? "")
        let sources: [MediaType.Family: ConversionTool.Source] = [.pdf: .pdf, .image: .image, .office: .office]
        let source = type.isReadable ? sources[type.family] : nil
        if let source {
            do {
                return (item, try run(source, on: workerInput(of: id, by: way, monitor: monitor).file))
            } catch let error as ReaderError {
                try monitor.checkCancellation()
                problem = error.description
            }
        } else if item.isUnread {
            _ = try read([id], monitor: monitor)
        }
        // Notes, mail and plain text have no layout. Nor has a locked PDF now, but its text may have been read before.
        guard let text = Pages.join(try text(of: id)) else { throw refusal(problem ?? "it has no text") }
        do {
            let bytes = try run(.text, on: MemoryFile(text))
            if source != nil, let problem {
                notify("Only the stored text of \(label) was converted, since \(problem).")
            }
            if let gap = try withState({ try $0.index.existingRecord(id).entry.text(.reading) }) {
                notify("Some text of \(label) may be missing: \(gap).")
            }
            return (item, bytes)
        } catch let error as ReaderError {
            try monitor.checkCancellation()
            throw refusal(error.description)
        }
    }
}
