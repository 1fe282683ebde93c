import CofferMessages
import CofferReader

/// What to take out of a PDF.
package struct Redaction: Sendable {
    /// Their pages count from 1.
    package var areas: [PageArea] = []
    package var phrases: [String] = []
    /// Whether what is removed becomes white rather than black.
    package var isWhite = false
    /// Whether pages with nothing to remove are redrawn too.
    package var redrawsAll = false

    package init() {}

    fileprivate func requireValid() throws {
        guard !areas.isEmpty || !phrases.isEmpty else { throw CofferError(.invalid, "there is nothing to redact.") }
        guard phrases.allSatisfy({ $0.contains { $0.isLetter || $0.isNumber } }) else {
            throw CofferError(.invalid, "words to redact need a letter or a digit.")
        }
        guard
            areas.allSatisfy({
                [$0.left, $0.top, $0.width, $0.height].allSatisfy(\.isFinite) && min($0.width, $0.height) > 0
            })
        else { throw CofferError(.invalid, "an area needs a width and a height above 0.") }
    }
}

extension Space {
    /// Stores a copy without the areas and phrases, and returns how often each phrase was found. It stores nothing if
    /// one is not found, or can still be read in the result.
    ///
    /// The copy gets neither the source's title nor its folder, since they may hold the words.
    package func redactPDF(_ id: Item.ID, _ redaction: Redaction, options: PDFOptions, monitor: Monitor) throws -> (
        item: Item, found: [Int]
    ) {
        try redaction.requireValid()
        let job = try PDFJob(in: self, monitor: monitor)
        let source = try job.open(id, password: options.password)
        let (redrawn, found) = try job.redrawPages(of: source, for: redaction)
        if let missing = found.firstIndex(of: 0) {
            let which = found.count == 1 ? "the text" : "text \(missing + 1) of \(found.count)"
            throw CofferError(
                .failed,
                "\(which) was not found in \(source.label), so nothing was made. If you can see it, redact its area.")
        }

        var (sources, pages) = ([source.bytes], [AssemblePDFs.Page]())
        for index in 0..<source.pageCount {
            pages.append(redrawn[index] == nil ? .init(index: index) : .init(source: sources.count, index: 0))
            if let page = redrawn[index] { sources.append(page) }
        }
        let bytes = try job.assemble([pages], from: sources, isBare: true, about: source.label)[0]
        let check = CheckRedaction(phrases: redaction.phrases)
        let readBack = try job.run(check, on: [MemoryFile(bytes)], pages: pages.count, about: source.label).files
        var text: [String]? = try Self.checkedPages(readBack, count: pages.count)
        // With no phrase, a scan may have been copied unread. With one, only text that was searched is stored.
        if redaction.phrases.isEmpty, redrawn.count < pages.count {
            text = source.text.flatMap { stored in text?.enumerated().map { redrawn[$0] == nil ? stored[$0] : $1 } }
        }
        var details = options.details
        details.folder = details.folder ?? ""
        return (try job.store(bytes, titled: "\(id.short) (redacted)", from: [id], text: text, details: details), found)
    }

    private static func checkedPages(_ files: [[UInt8]], count: Int) throws -> [String] {
        let pages = Pages.split(Array((files.first ?? []).prefix(ReadingLimits.textBytes)))
        guard pages.count <= count else { throw PDFJob.invalidReply }
        let printable = pages.map { page in
            let scalars = page.unicodeScalars.map {
                $0.properties.generalCategory == .control && $0 != "\n" && $0 != "\t" ? " " : $0
            }
            return String(String.UnicodeScalarView(scalars))
        }
        return printable + Array(repeating: "", count: count - pages.count)
    }
}

extension PDFJob {
    /// The pages that cannot be copied, each as a PDF, and how often each phrase was found.
    fileprivate func redrawPages(of source: PDFInput, for redaction: Redaction) throws -> ([Int: [UInt8]], [Int]) {
        let areas = try Dictionary(grouping: redaction.areas) { try source.index(ofPage: $0.page) }
        var (redrawn, outcomes, size) = ([Int: [UInt8]](), [Int: RedactPage.Outcome](), 0)
        func redact(_ pages: [Int], mustRedraw: Bool) throws {
            try run(onPages: pages, of: source, stage: "Redacting") {
                RedactPage(
                    page: $0, areas: areas[$0] ?? [], phrases: redaction.phrases, isWhite: redaction.isWhite,
                    mustRedraw: mustRedraw, storedText: source.text?[$0] ?? "")
            } consume: { page, outcome, files in
                guard outcome.found.count == redaction.phrases.count,
                    outcome.found.allSatisfy((0...ReadingLimits.textBytes).contains)
                else { throw Self.invalidReply }
                outcomes[page] = outcome
                guard !files.isEmpty || mustRedraw || Self.losesSomething(outcome, areas[page]) else { return }
                redrawn[page] = try Self.pdfs(files, count: 1)[0]
                size += files[0].count
                guard size <= ReadingLimits.fileBytes else {
                    throw CofferError(.failed, "the result would be over \(ReadingLimits.fileBytes >> 30) GiB.")
                }
            }
        }
        try redact(Array(0..<source.pageCount), mustRedraw: redaction.redrawsAll)

        // Another page may draw the same image or form, and show a different part of it.
        let cut = outcomes.filter { Self.losesSomething($1, areas[$0]) }.map(\.value.drawings)
        let (isUnknown, drawings) = (cut.contains(nil), Set(cut.compactMap { $0 }.joined()))
        let sharing = outcomes.filter { page, outcome in
            redrawn[page] == nil && (isUnknown || outcome.drawings?.isDisjoint(with: drawings) != true)
        }
        try redact(sharing.keys.sorted(), mustRedraw: true)
        return (redrawn, redaction.phrases.indices.map { index in outcomes.values.reduce(0) { $0 + $1.found[index] } })
    }

    private static func losesSomething(_ outcome: RedactPage.Outcome, _ areas: [PageArea]?) -> Bool {
        areas != nil || outcome.found.contains { $0 > 0 }
    }
}
