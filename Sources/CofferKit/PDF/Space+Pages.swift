import CofferMessages
import CofferReader

/// What every PDF tool takes.
package struct PDFOptions: Sendable {
    /// Opens sources that are locked.
    package var password: [UInt8]?
    /// For the new items.
    package var details: ItemEdit

    package init(password: [UInt8]?, details: ItemEdit) { (self.password, self.details) = (password, details) }
}

/// New PDFs of the pages of stored PDFs and images. The sources are left as they are.
extension Space {
    package func mergePDFs(_ ids: [Item.ID], options: PDFOptions, monitor: Monitor) throws -> Item {
        let job = try PDFJob(in: self, monitor: monitor)
        var size = 0
        let sources = try ids.map { id in
            let source = try job.open(id, password: options.password)
            size += source.bytes.count
            guard size <= ReadingLimits.fileBytes else {
                throw CofferError(.failed, "together the items are over \(ReadingLimits.fileBytes >> 30) GiB.")
            }
            return source
        }
        guard let first = sources.first else { throw CofferError(.invalid, "there is nothing to merge.") }
        let pages = sources.indices.flatMap { source in
            (0..<sources[source].pageCount).map { AssemblePDFs.Page(source: source, index: $0) }
        }
        let texts = sources.compactMap(\.text)
        return try job.store(
            job.assemble([pages], from: sources.map(\.bytes), about: "one of the items")[0],
            titled: "\(first.item.title) (merged)", from: ids,
            text: texts.count == sources.count ? texts.flatMap { $0 } : nil, details: options.details)
    }

    /// An item for each range, or with none for each page. If storing stops part of the way, `failure` says why.
    package func splitPDF(_ id: Item.ID, into ranges: [PageRange], options: PDFOptions, monitor: Monitor) throws -> (
        items: [Item], failure: CofferError?
    ) {
        let job = try PDFJob(in: self, monitor: monitor)
        let source = try job.open(id, password: options.password)
        let parts = ranges.isEmpty ? (0..<source.pageCount).map { [$0] } : try ranges.map { try $0.indices(in: source) }
        let files = try job.assemble(
            parts.map { $0.map { AssemblePDFs.Page(index: $0) } }, from: [source.bytes], about: source.label)
        var items: [Item] = []
        do {
            for (pages, bytes) in zip(parts, files) {
                let (first, last) = (pages[0] + 1, pages[pages.count - 1] + 1)
                let suffix = first == last ? " (page \(first))" : " (pages \(first)-\(last))"
                var details = options.details
                if parts.count > 1 { details.title = details.title.map { $0 + suffix } }
                items.append(
                    try job.store(
                        bytes, titled: source.item.title + suffix, from: [id],
                        text: source.text.map { text in pages.map { text[$0] } }, details: details))
            }
        } catch  where !items.isEmpty {
            return (items, CofferError(error))
        }
        return (items, nil)
    }

    /// - Parameter order: The pages to keep, or none for all.
    /// - Parameter turns: Quarter turns clockwise for pages of the source, or with no range for all. They add up.
    package func arrangePDF(
        _ id: Item.ID, order: [PageRange], turns: [(pages: PageRange?, quarters: Int)], options: PDFOptions,
        monitor: Monitor
    ) throws -> Item {
        let job = try PDFJob(in: self, monitor: monitor)
        let source = try job.open(id, password: options.password)
        let all = Array(0..<source.pageCount)
        var quarters = all.map { _ in 0 }
        for turn in turns {
            for index in try turn.pages?.indices(in: source) ?? all { quarters[index] += turn.quarters & 3 }
        }
        let kept = order.isEmpty ? all : try order.flatMap { try $0.indices(in: source) }
        let pages = kept.map { AssemblePDFs.Page(index: $0, turns: quarters[$0] & 3) }
        return try job.store(
            job.assemble([pages], from: [source.bytes], about: source.label)[0],
            titled: "\(source.item.title) (arranged)", from: [id],
            text: source.text.map { text in kept.map { text[$0] } }, details: options.details)
    }

    /// Stamps the ink of an image item on a page. Places are in points, from the top left of the page as it is shown.
    /// - Parameter page: Counted from 1, or nil for the last.
    package func signPDF(
        _ id: Item.ID, with signature: Item.ID, page: Int?, at corner: (left: Double, top: Double)?, width: Double?,
        options: PDFOptions, monitor: Monitor
    ) throws -> Item {
        guard [corner?.left, corner?.top, width].allSatisfy({ $0?.isFinite ?? true }), width ?? 1 >= 1 else {
            throw CofferError(.invalid, "a signature needs a place on the page, and a width of a point or more.")
        }
        let job = try PDFJob(in: self, monitor: monitor)
        let (image, ink) = try workerInput(of: signature, monitor: monitor)
        guard case let type = MediaType(name: image.mediaType ?? ""), type.family == .image, type.isReadable else {
            throw CofferError(.failed, "the signature \"\(image.title)\" is not an image that Coffer reads.")
        }
        let source = try job.open(id, password: options.password)
        let tool = SignPDF(page: try source.index(ofPage: page), left: corner?.left, top: corner?.top, width: width)
        let files = try job.run(
            tool, on: [MemoryFile(source.bytes), ink], pages: source.pageCount,
            about: "signing \(source.label) with \"\(image.title)\""
        ).files
        return try job.store(
            PDFJob.pdfs(files, count: 1)[0], titled: "\(source.item.title) (signed)", from: [id, signature],
            text: source.text, details: options.details)
    }
}
