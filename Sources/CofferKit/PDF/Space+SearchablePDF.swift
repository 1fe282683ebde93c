import CofferMessages
import CofferReader
import CofferStore

/// What a searchable PDF gets beside its text.
package struct PDFFinish: Sendable {
    fileprivate var watermark: String?
    fileprivate let password: [UInt8]?

    private static let longestWatermark = 200
    /// The standard ignores the rest.
    private static let longestPassword = 127

    package init(watermark: String?, password: [UInt8]?) throws {
        let line = watermark.map { $0.split(whereSeparator: \.isWhitespace).joined(separator: " ").composed }
        if let line, !(1...Self.longestWatermark).contains(line.unicodeScalars.count) {
            throw CofferError(.invalid, "a watermark has 1 to \(Self.longestWatermark) characters.")
        }
        if let password,
            !(1...Self.longestPassword).contains(password.count) || password.contains(where: { $0 < 0x20 })
                || String(validating: password, as: UTF8.self) == nil
        {
            throw CofferError(.invalid, "a PDF's password is one line of UTF-8, of 1 to \(Self.longestPassword) bytes.")
        }
        (self.watermark, self.password) = (line, password)
    }
}

/// PDFs whose scanned pages have an invisible text layer.
extension Space {
    /// Writes a new file outside the vault, and returns its size.
    package func exportPDF(_ id: Item.ID, to path: FilePath, finish: PDFFinish, password: [UInt8]?, monitor: Monitor)
        throws -> Int
    {
        // Writing checks these too, but only after all the OCR.
        guard path.bytes.last != UInt8(ascii: "/") else { throw CofferError(.invalid, "\(path) names a folder.") }
        try vault.requireFree(path)
        var way = WayOut.listing
        let event = AuditEvent(.export, ["as": "pdf"], hashing: ["to": path.description], items: [id])
        return try lettingOut(event) { state, departure in
            var departure = departure
            departure.watermarks = true
            way = .leaving(departure)
            _ = try state.rules.release(state.index.existingRecord(id), by: way)
        } _: { _ in
            let job = try PDFJob(in: self, monitor: monitor)
            let source = try job.open(id, password: password, by: way)
            var finish = finish
            if source.item.marks.contains(.privileged) {
                finish.watermark = [Watermarker.words(in: vault), finish.watermark].compactMap { $0 }.joined(
                    separator: " · ")
            }
            let bytes = try job.searchable(source, finish)
            try vault.writeExported(bytes, to: path)
            return bytes.count
        }
    }

    package func addSearchablePDF(of id: Item.ID, finish: PDFFinish, options: PDFOptions, monitor: Monitor) throws
        -> Item
    {
        let job = try PDFJob(in: self, monitor: monitor)
        let source = try job.open(id, password: options.password)
        return try job.store(
            job.searchable(source, finish), titled: "\(source.item.title) (searchable)", from: [id], text: source.text,
            details: options.details, password: finish.password)
    }
}

extension PDFJob {
    fileprivate func searchable(_ source: PDFInput, _ finish: PDFFinish) throws -> [UInt8] {
        var (words, size) = ([[PlacedWord]](), 0)
        try run(onPages: Array(0..<source.pageCount), of: source, stage: "Reading", LocateWords.init) { _, found, _ in
            words.append(found)
            size += found.reduce(0) { $0 + $1.text.utf8.count + 1 }
            guard size <= ReadingLimits.textBytes else {
                throw CofferError(.failed, "\(source.label) has over \(ReadingLimits.textBytes >> 20) MiB of text.")
            }
        }
        let tool = FinishPDF(words: words, watermark: finish.watermark, password: finish.password)
        let files = try run(tool, on: [MemoryFile(source.bytes)], pages: source.pageCount, about: source.label).files
        return try Self.pdfs(files, count: 1)[0]
    }
}
