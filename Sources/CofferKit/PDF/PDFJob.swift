import CofferMessages
import CofferReader
import CofferStore

/// An item as a PDF that a worker has rewritten with no password.
struct PDFInput {
    let item: Item
    let bytes: [UInt8]
    let pageCount: Int
    /// The stored text of each page, if the item has been read in full and the result stays in the space.
    let text: [String]?

    var label: String { item.mention }

    /// - Parameter number: Counted from 1, or nil for the last.
    func index(ofPage number: Int?) throws -> Int {
        guard let number, !(1...pageCount).contains(number) else { return (number ?? pageCount) - 1 }
        throw CofferError(.invalid, "\(label) has \(counted(pageCount, "page")), so there is no page \(number).")
    }
}

/// What the PDF tools share: opening items, running workers and storing results. It stays on one thread.
struct PDFJob {
    private let space: Space
    private let monitor: Monitor
    private let runner: ToolRunner
    private let secondsPerPage: Int

    init(in space: Space, monitor: Monitor) throws {
        (self.space, self.monitor, runner) = (space, monitor, try space.toolRunner(monitor: monitor))
        secondsPerPage = try space.withState { Setting.pageTime.number(in: try $0.index.entry(.space)) }
    }

    func open(_ id: Item.ID, password: [UInt8]?, by way: WayOut = .viewing) throws -> PDFInput {
        let (item, file) = try space.workerInput(of: id, by: way, monitor: monitor)
        let (label, type) = (item.mention, MediaType(name: item.mediaType ?? ""))
        guard type.family == .pdf || type.family == .image && type.isReadable else {
            throw CofferError(.failed, "\(label) is not a PDF, or an image that Coffer reads.")
        }
        let tool = PreparePDF(isImage: type.family == .image, password: password ?? [])
        let (outcome, files) = try run(tool, on: [file], pages: item.pages ?? 1, about: label)
        guard case .ready(let pageCount) = outcome else {
            throw CofferError(
                .locked,
                password == nil
                    ? "\(label) needs a password. Give it with --password-file." : "the password of \(label) is wrong."
            ).needing(.filePassword)
        }
        guard (1...ReadingLimits.pages).contains(pageCount) else { throw Self.invalidReply }
        let text = item.isUnread || way != .viewing ? [] : try storedText(of: id)
        return PDFInput(
            item: item, bytes: try Self.pdfs(files, count: 1)[0], pageCount: pageCount,
            text: text.count == pageCount ? text : nil)
    }

    /// - Parameter pages: How many it works on, which sets its time.
    func run<Tool: WorkerTool>(_ tool: Tool, on inputs: [MemoryFile], pages: Int, about label: String) throws -> (
        outcome: Tool.Outcome, files: [[UInt8]]
    ) {
        do {
            return try runner.run(tool, on: inputs, seconds: secondsPerPage * (1 + pages / 50))
        } catch let error as ReaderError {
            try monitor.checkCancellation()
            throw CofferError(.failed, "\(label): \(error). Nothing was made.")
        }
    }

    /// Runs a tool for each of some pages, with a worker for each core.
    func run<Tool: WorkerTool>(
        onPages pages: [Int], of source: PDFInput, stage: String, _ tool: @escaping (Int) -> Tool,
        consume: (_ page: Int, Tool.Outcome, _ files: [[UInt8]]) throws -> Void
    ) throws {
        let file = try MemoryFile(source.bytes)
        var done = 0
        try Threads.inOrder(pages.count, threads: Threads.cores) {
            let job = Result { try PDFJob(in: space, monitor: monitor) }
            return {
                try job.get().run(
                    tool(pages[$0]), on: [file], pages: 1, about: "page \(pages[$0] + 1) of \(source.label)")
            }
        } consume: { result in
            try consume(pages[done], result.outcome, result.files)
            done += 1
            monitor.onProgress(.init(stage: stage, countsBytes: false, done: Double(done), total: pages.count))
        }
    }

    func assemble(_ outputs: [[AssemblePDFs.Page]], from sources: [[UInt8]], isBare: Bool = false, about label: String)
        throws -> [[UInt8]]
    {
        let pages = outputs.reduce(0) { $0 + $1.count }
        guard pages <= ReadingLimits.pages else {
            throw CofferError(.failed, "the result would have more than \(ReadingLimits.pages) pages.")
        }
        let file = try MemoryFile()
        for source in sources { try source.withUnsafeBytes(file.append) }
        let tool = AssemblePDFs(sourceSizes: sources.map(\.count), outputs: outputs, isBare: isBare)
        return try Self.pdfs(run(tool, on: [file], pages: pages, about: label).files, count: outputs.count)
    }

    /// - Parameter text: Of each page. Without it, the new item is read.
    func store(
        _ bytes: [UInt8], titled title: String, from sources: [Item.ID], text: [String]?, details: ItemEdit,
        password: [UInt8]? = nil
    ) throws -> Item {
        var options = AddOptions()
        options.password = password
        let parts = text.flatMap(Pages.join).map { [Part(Assignment(.text, "").automatic, text: $0)] } ?? []
        return try space.addDerived(
            bytes, named: title + ".pdf", from: sources, parts: parts, details: details, options: options,
            monitor: monitor)
    }

    /// Checks a worker's files.
    static func pdfs(_ files: [[UInt8]], count: Int) throws -> [[UInt8]] {
        guard files.count == count, files.allSatisfy({ $0.starts(with: "%PDF-".utf8) }) else { throw invalidReply }
        return files
    }

    static let invalidReply = CofferError(.failed, "the worker sent an invalid reply. Nothing was made.")

    /// Text that is damaged or kept elsewhere can be read again, so it does not stop the work.
    private func storedText(of id: Item.ID) throws -> [String] {
        do {
            return try space.text(of: id)
        } catch let error as CofferError where [.damaged, .unavailable].contains(error.code) {
            return []
        }
    }
}
