import CofferMessages

/// Reads the writing in a picture of a page, or in a photo that may have none.
final class PageRecognizer {
    /// The languages that the open document asked for.
    var languages: [LanguageName] = []
    /// Told where the words of each picture lie, once it is upright.
    var onLines: (([RecognizedLine]) -> Void)?

    private let models: TrainedData
    private var engine: Tesseract?

    /// With this many letters read with confidence, a picture is taken for a document.
    private static let documentEvidence = 40
    /// A photo is read in full only if its best runs gave this many.
    private static let photoEvidence = 6
    private static let mostSecondLooks = 80
    /// A little more than A3 at 300 dpi.
    private static let mostPixelsAtOnce = 18_000_000.0

    init(models: TrainedData) { self.models = models }

    /// How the writing lies, or nil if none can be read.
    func pose(of picture: Picture, runs known: [LetterRun]?) throws -> PagePose? {
        let runs = try known ?? TextSurvey.runs(in: picture, alsoVertical: true)
        let usable = languages.filter(models.installedLanguages().contains)
        guard !runs.isEmpty, !usable.isEmpty, let engine = loadedEngine(for: usable) else { return nil }
        let pose = try PagePose(of: picture, runs: runs, engine: engine)
        return pose.evidence >= Self.photoEvidence ? pose : nil
    }

    /// - Parameter known: Its runs in both directions, if they have been found already.
    func read(_ picture: Picture, runs known: [LetterRun]? = nil) throws -> PageText {
        guard !languages.isEmpty else { return PageText(text: "") }
        let runs = try known ?? TextSurvey.runs(in: picture, alsoVertical: true)
        guard !runs.isEmpty else { return PageText(text: "") }

        let installed = models.installedLanguages()
        var page = PageText(text: "", missingLanguages: languages.filter { !installed.contains($0) })
        let usable = languages.filter(installed.contains)
        guard !usable.isEmpty else { return page }
        guard let engine = loadedEngine(for: usable) else {
            page.fault = .noRecognition
            return page
        }

        let pose = try PagePose(of: picture, runs: runs, engine: engine)
        guard pose.evidence >= Self.photoEvidence || picture.isCleanPaper else { return page }
        let (upright, letterHeight) = try pose.straighten(picture)
        let levelRuns =
            upright === picture ? runs.filter { !$0.isVertical } : try TextSurvey.runs(in: upright, alsoVertical: false)
        let isModest = upright.width * upright.height <= Self.mostPixelsAtOnce
        let brisk =
            isModest ? try BriskReading(of: upright, letterHeight: letterHeight, runs: levelRuns, engine: engine) : nil
        var lines = try brisk?.lines() ?? Self.firstLook(at: upright, letterHeight: letterHeight, engine: engine)
        lines += try secondLook(at: levelRuns, in: upright, after: lines, engine: engine)

        let evidence = lines.reduce(0) { $0 + $1.evidence }
        page.looksLikeDocument = evidence >= Self.documentEvidence
        var text = MergedText("")
        text.addNew(lines: Self.withoutJunk(lines, isDocument: page.looksLikeDocument).map(\.text))
        page.text = text.whole
        onLines?(Self.withoutJunk(lines, isDocument: page.looksLikeDocument))
        return page
    }

    func loadedEngine(for languages: [LanguageName]) -> Tesseract? {
        if engine?.languages != languages {
            engine = nil
            engine = try? Tesseract(folder: models.folder, languages: languages)
        }
        return engine
    }

    /// Reads the whole page. Tesseract's time grows with the square of the number of words, so a poster or plan is
    /// read in strips. They overlap, and a line belongs to the strip that holds its middle.
    static func firstLook(at picture: Picture, letterHeight: Double, engine: Tesseract) throws
        -> [RecognizedLine]
    {
        // Ordinary type has letters about a twelfth of an inch high.
        let resolution = min(600, max(150, letterHeight * 12.5))
        guard picture.width * picture.height > mostPixelsAtOnce else {
            return engine.read(picture, as: .page, resolution: resolution)
        }
        let overlap = (letterHeight * 3).rounded()
        let step = max(overlap * 6, (mostPixelsAtOnce / 3 / picture.width).rounded())
        return try stride(from: 0, to: picture.height, by: step).flatMap { top in
            let strip = Frame(left: 0, top: top - overlap, width: picture.width, height: step + 2 * overlap)
            return engine.read(try picture.cropped(to: strip), as: .page, resolution: resolution)
                .map { $0.moved(down: strip.top) }
                .filter { (top..<top + step).contains(Frame(around: $0.words.map(\.frame)).centreY) }
        }
    }

    /// Reads on their own the runs that the whole page's reading skipped or was unsure of: table cells, labels in
    /// boxes, light headings and lines that bend. It stops when that no longer finds text.
    private func secondLook(at runs: [LetterRun], in picture: Picture, after lines: [RecognizedLine], engine: Tesseract)
        throws -> [RecognizedLine]
    {
        let words = lines.flatMap(\.words)
        let settled = words.filter(\.isConfident).map { $0.frame.grown(by: 2) }
        let seen = words.filter { $0.confidence >= 40 }.map { $0.frame.grown(by: 2) }
        let open = runs.filter { run in
            let letters = run.letters
            let bounds = Frame(around: letters)
            let nearby = (run.isLight ? seen : settled).filter { $0.bottom >= bounds.top && $0.top <= bounds.bottom }
            let unread = letters.filter { letter in
                !nearby.contains { $0.contains(x: letter.centreX, y: letter.centreY) }
            }
            return unread.reduce(0) { $0 + $1.width }
                >= max(run.letterHeight * 1.5, letters.reduce(0) { $0 + $1.width } / 5)
        }
        var found: [(top: Double, line: RecognizedLine)] = []
        var known = Set(words.map(\.text))
        var missesInARow = 0
        for run in open.sorted(by: { $0.weight > $1.weight }).prefix(Self.mostSecondLooks) where missesInARow < 12 {
            let read = engine.read(try run.cutOut(of: picture, withoutAccents: !engine.knowsAccents), as: .line)
                .flatMap(\.words)
            let line = RecognizedLine(words: read.filter { $0.confidence >= 50 })
            missesInARow = line.evidence > 0 ? 0 : missesInARow + 1
            guard line.words.contains(where: { $0.length >= 3 && !known.contains($0.text) }), line.confidence >= 65
            else { continue }
            known.formUnion(line.words.map(\.text))
            found.append((run.letters.first?.top ?? 0, line))
        }
        return found.sorted { $0.top < $1.top }.map(\.line)
    }

    /// In a document a doubtful word is more often right than not, and worth having for search. Elsewhere it is not.
    private static func withoutJunk(_ lines: [RecognizedLine], isDocument: Bool) -> [RecognizedLine] {
        if isDocument { return lines.filter { $0.evidence > 0 || $0.confidence >= 35 } }
        return lines.map { RecognizedLine(words: $0.words.filter { $0.confidence >= 60 }) }
            .filter { $0.evidence >= 4 && $0.confidence >= 80 }
    }
}
