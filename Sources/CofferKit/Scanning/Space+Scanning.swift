import CofferMessages
import CofferReader
import CofferStore

extension Space {
    /// The most pages in one scan, and the most bytes in its images and pages together, which are held in memory.
    private static let scanLimits = (pages: 1000, bytes: ReadingLimits.fileBytes)

    /// An image's bytes, read once so that the attachment is what the page was made of.
    private struct Original {
        let name: String
        let bytes: [UInt8]
    }

    /// Finds the page in an image, as `scan` would. Nothing is stored. The corners can be adjusted, and given back as
    /// the source's `crop`.
    public func findPage(in source: ScanSource, monitor: Monitor = Monitor()) throws -> FoundPage {
        do {
            let file = try MemoryFile(original(of: source, monitor: monitor).bytes)
            let found = try toolRunner(monitor: monitor).run(FindCorners(), on: [file]).outcome
            let corners = try? found.corners.map { try PageCorners($0.map { .init(x: $0.x, y: $0.y) }) }
            guard [found.width, found.height].allSatisfy((1...ReadingLimits.pixels).contains),
                (corners == nil) == (found.corners == nil)
            else { throw CofferError.invalidScanReply }
            return FoundPage(width: found.width, height: found.height, corners: corners)
        } catch {
            try monitor.checkCancellation()
            let skipped = Skipped(label(of: source), because: error)
            throw CofferError(CofferError(error).code, "\(skipped.source): \(skipped.reason)")
        }
    }

    /// Makes one PDF of photos of pages, in their order, and stores it with the photos as its attachments. It
    /// carries every mark of the stored ones.
    ///
    /// An image that cannot be used is reported as skipped, and the others are still scanned. If the space has an
    /// item with the same pages and attachments, that is reported as a duplicate.
    public func scan(_ sources: [ScanSource], options: ScanOptions = ScanOptions(), monitor: Monitor = Monitor())
        throws -> AddReport
    {
        guard !sources.isEmpty else { throw CofferError(.invalid, "a scan needs at least one image.") }
        // A page that is protected is asked for, and not skipped.
        for case .item(let id) in sources.map(\.origin) { _ = try open(id) }
        let seconds = try withState { state in
            try state.requireWritable()
            // Wrong details are refused before the long work.
            let settings = try state.index.entry(.space)
            _ = try options.details.assignments(for: nil, fieldTypes: settings.fieldTypes)
            return Setting.pageTime.number(in: settings)
        }
        var (originals, pages, items, skipped) = ([Original](), [ScannedPDF.Page](), [Item.ID](), [Skipped]())
        var (size, done) = (0, 0)
        try Threads.inOrder(sources.count) {
            let runner = Result { try toolRunner(monitor: monitor) }
            return { index -> Result<(Original, [ScannedPDF.Page]), any Error> in
                let runner = try runner.get()
                return Result {
                    let original = try self.original(of: sources[index], monitor: monitor)
                    return (
                        original, try Self.pages(of: original, sources[index].crop, options.filter, runner, seconds)
                    )
                }
            }
        } consume: { result in
            try monitor.checkCancellation()
            let source = sources[done]
            done += 1
            monitor.onProgress(.init(stage: "Scanning", countsBytes: false, done: Double(done), total: sources.count))
            do {
                let (original, made) = try result.get()
                let more = made.reduce(original.bytes.count) { $0 + $1.pixels.count }
                try Self.requireWithinScanLimits(pages: pages.count + made.count, bytes: size + more)
                size += more
                pages += made
                originals.append(original)
                if case .item(let id) = source.origin { items.append(id) }
            } catch {
                skipped.append(Skipped(label(of: source), because: error))
            }
        }
        guard let first = originals.first else { return AddReport(skipped: skipped) }

        let (pdf, name) = (ScannedPDF.bytes(of: pages), FileName(first.name).stem + ".pdf")
        if let twin = try twin(of: pdf, madeOf: originals) {
            return AddReport(duplicates: [.init(source: label(of: sources[0]), item: twin)], skipped: skipped)
        }
        var adding = AddOptions()
        adding.reads = options.reads
        let parts = zip(Self.attachmentNames(for: originals), originals).map { name, original in
            Part(attaching: name) { HeldFile(content: original.bytes) }
        }
        let added = try addDerived(
            pdf, named: name, from: items, parts: parts, details: options.details, options: adding, monitor: monitor)
        return AddReport(added: [added], skipped: skipped, wasCancelled: monitor.isCancelled())
    }

    private static func pages(
        of original: Original, _ crop: ScanSource.Crop, _ filter: ScanOptions.Filter, _ runner: ToolRunner,
        _ seconds: Int
    ) throws -> [ScannedPDF.Page] {
        let file = try MemoryFile(original.bytes)
        var (pages, size) = ([ScannedPDF.Page](), 0)
        repeat {
            let tool = CleanPage(page: pages.count, crop: crop, filter: filter)
            let page = try ScannedPDF.Page(runner.run(tool, on: [file], seconds: seconds))
            size += page.pixels.count
            try requireWithinScanLimits(pages: page.form.pageCount, bytes: size)
            pages.append(page)
        } while pages.count < pages[0].form.pageCount
        return pages
    }

    private static func requireWithinScanLimits(pages: Int, bytes: Int) throws {
        guard pages > scanLimits.pages || bytes > scanLimits.bytes else { return }
        throw CofferError(
            .invalid, "it would take the scan past \(scanLimits.pages) pages or \(scanLimits.bytes >> 30) GiB")
    }

    private func original(of source: ScanSource, monitor: Monitor) throws -> Original {
        try monitor.checkCancellation()
        func requireImage(_ type: MediaType?, size: Int) throws {
            if let problem = size == 0 ? "it is empty" : Reading(refusingSize: size)?.problem {
                throw CofferError(.invalid, problem)
            }
            guard let type, type.family == .image, type.isReadable else {
                throw CofferError(.invalid, "it is not an image of a kind that Coffer reads")
            }
        }
        switch source.origin {
        case .file(let path):
            guard try vault.disk.status(of: path)?.kind != .folder else {
                throw CofferError(.invalid, "it is a folder. Name the images in it, in the order of the pages")
            }
            do {
                let file = try SourceFile { try vault.disk.open(path) }
                try requireImage(file.mediaType(), size: file.size)
                let bytes = try file.read(file.size, at: 0)
                try file.requireUnchanged()
                return Original(name: path.lastComponent.description, bytes: bytes)
            } catch let failure as SourceFile.Failure {
                throw failure.cause
            }
        case .item(let id):
            let item = try open(id)
            try requireImage(item.mediaType.map(MediaType.init(name:)), size: item.mediaType == nil ? 1 : item.size)
            var bytes: [UInt8] = []
            _ = try stream(.original, of: id) { bytes += $0 }
            return Original(name: item.name ?? item.title, bytes: bytes)
        }
    }

    private func label(of source: ScanSource) -> String {
        switch source.origin {
        case .file(let path): path.description
        case .item(let id): (try? item(id)).map { "\($0.name ?? $0.title) (\(id.short))" } ?? id.description
        }
    }

    /// An item that has these very bytes as its original and attachments. One that cannot be read back does not count.
    private func twin(of pdf: [UInt8], madeOf originals: [Original]) throws -> Item? {
        let fingerprint = try SourceFile { HeldFile(content: pdf) }.fingerprint()
        let fields = [Field.original] + Self.attachmentNames(for: originals).map { Field.attachments[$0] }
        return try withState { try $0.index.ids(withFingerprint: fingerprint) }.first { id in
            zip(fields, [pdf] + originals.map(\.bytes)).allSatisfy { field, bytes in
                var stored: [UInt8] = []
                return (try? stream(field, of: id) { stored += $0 }) == true && stored == bytes
            }
        }.map { try item($0) }
    }

    /// Their own names, made to differ where they do not.
    private static func attachmentNames(for originals: [Original]) -> [String] {
        var taken: Set<String> = []
        return originals.enumerated().map { index, original in
            let own = FileName((try? Item.Attachment.checkedName(original.name)) ?? "page-\(index + 1)")
            var (name, copy) = (own.stem + own.suffix, 1)
            while !taken.insert(name.folded).inserted {
                copy += 1
                name = "\(own.stem.prefix(200)) (\(copy))\(own.suffix)"
            }
            return name
        }
    }
}
