import CofferMessages

/// The state of reading one document: what to do next, and what has come back. It makes no system call.
struct ReadingProgress {
    enum Step: Equatable {
        case open
        case page(Int)
    }

    private let format: DocumentFormat
    private let options: ReadingOptions
    private var reading = Reading()
    private var hasBegun = false
    private var nextPage = 0
    private var hasGivenUp = false
    private var failuresInARow = 0
    private var textBytes = 0
    private var missingLanguages: Set<String> = []
    /// Keyed by page, and by -1 for the whole document.
    private var setbacks: [Int: Setback] = [:]

    private(set) var stepsUnderWay = 0
    private(set) var pagesDone = 0

    init(format: DocumentFormat, options: ReadingOptions) {
        self.format = format
        self.options = options
    }

    var pageTotal: Int { reading.pages.count }
    var stepsWaiting: Int { hasGivenUp ? 0 : hasBegun ? pageTotal - nextPage : 1 }
    var isFinished: Bool { stepsWaiting == 0 && stepsUnderWay == 0 }

    /// Hands out the next step. Its outcome must come back through `record`.
    mutating func takeStep() -> Step? {
        guard stepsWaiting > 0 else { return nil }
        stepsUnderWay += 1
        defer { hasBegun = true }
        guard hasBegun else { return .open }
        nextPage += 1
        return .page(nextPage - 1)
    }

    mutating func record(_ outcome: Result<WorkerReply, Setback>, of step: Step) {
        stepsUnderWay -= 1
        if step != .open { pagesDone += 1 }
        switch (step, outcome) {
        case (.open, .success(.opened(let outline))): record(outline)
        case (.page(let index), .success(.page(let page))): record(page, at: index)
        case (_, .success): record(.garbled, of: step)
        case (_, .failure(let setback)): record(setback, of: step)
        }
    }

    /// Hands out no more steps.
    mutating func giveUp(because setback: Setback) {
        hasGivenUp = true
        setbacks[-1] = setback
    }

    var result: Reading {
        var result = reading
        var clauses = missingLanguages.sorted().map { name in
            "the OCR language '\(name)' is not installed (apt install \(LanguageName.debianPackage(of: name)))"
        }
        let ordered = setbacks.sorted { $0.key < $1.key }
        var causes: [String] = []
        for (index, setback) in ordered {
            let clause = setback.clause(page: index < 0 || pageTotal == 1 ? nil : index)
            if !causes.contains(clause) { causes.append(clause) }
        }
        clauses += causes.prefix(Self.causesNamed)
        if causes.count > Self.causesNamed { clauses.append("\(causes.count - Self.causesNamed) more failed") }
        if nextPage < pageTotal { clauses.append("reading was given up after page \(nextPage) of \(pageTotal)") }
        result.problem = clauses.isEmpty ? nil : clauses.joined(separator: "; ")
        return result
    }

    private static let causesNamed = 3

    private mutating func record(_ outline: DocumentOutline) {
        guard format != .text || outline.pageCount == 1 else { return record(.garbled, of: .open) }
        reading.capture = outline.capture
        if format == .video || format == .details { return record(textless: outline) }
        if options.wantsText { reading.pages = Array(repeating: "", count: outline.pageCount) }
        if format != .text, outline.hasFixedPages { reading.pageCount = outline.pageCount }
        if format == .image { (reading.width, reading.height) = (outline.width, outline.height) }
        if !outline.thumbnail.isEmpty { reading.thumbnail = outline.thumbnail }
        if outline.isDamaged { setbacks[-1] = .fault(.damaged) }
    }

    private mutating func record(textless outline: DocumentOutline) {
        if format == .video, outline.width > 0 { (reading.width, reading.height) = (outline.width, outline.height) }
        if !outline.thumbnail.isEmpty { reading.thumbnail = outline.thumbnail }
        if outline.isDamaged { setbacks[-1] = .fault(.damaged) }
    }

    private mutating func record(_ page: PageText, at index: Int) {
        failuresInARow = 0
        textBytes += page.text.utf8.count
        guard textBytes <= ReadingLimits.textBytes else { return giveUp(because: .fault(.tooMuchText)) }
        reading.pages[index] = page.text
        if format == .image, page.looksLikeDocument { reading.looksLikeDocument = true }
        // Only names that the caller gave are repeated, so a worker cannot put its own words in a problem.
        missingLanguages.formUnion(page.missingLanguages.map(\.text).filter(options.languages.contains))
        setbacks[index] = page.fault.map(Setback.fault)
    }

    private mutating func record(_ setback: Setback, of step: Step) {
        switch (step, setback) {
        case (.open, .fault(.needsPassword)), (.open, .fault(.wrongPassword)):
            reading.needsPassword = true
            giveUp(because: setback)
        case (.open, _):
            giveUp(because: setback)
        case (.page(let index), _):
            setbacks[index] = setback
            if setback.costsWorker { failuresInARow += 1 }
            if failuresInARow >= ReadingLimits.failedPagesInARow { hasGivenUp = true }
        }
    }
}
