import CofferMessages

/// A page with anything to remove is drawn afresh from pixels and words, so none of its objects reaches the new file.
/// So is a page that could hold a phrase where no search looks.
extension RedactPage: RunnableTool {
    /// How often a page is painted and read back before it is given up.
    private static let mostRounds = 4
    private static let unplaced = ToolRefusal("the words are there, but their place was not found, so give its area")

    func run(on inputs: [MappedFile], recognizer: PageRecognizer) throws -> (outcome: Outcome, files: [[UInt8]]) {
        guard let input = inputs.first else { throw WorkerFault.badRequest }
        defer { extendLifetime(input) }
        // The probe has a source of its own, since qpdf remembers a failure.
        let probe = try? PageProbe(page: page, of: PDFSource(input.bytes))
        let (sheet, shown) = (try PDFFile(reading: input.bytes).page(page), try ShownPDF(input))
        let canBeCopied = !mustRedraw && areas.isEmpty && probe.map { isPlain(sheet, $0) } == true
        var search = PhraseSearch(for: phrases)
        var outcome: Outcome { Outcome(found: search.counts, drawings: probe?.drawings) }
        if canBeCopied, phrases.isEmpty { return (outcome, []) }

        let survey = try PageSurvey(shown.page(page))
        let frames = try frames(on: survey.page)
        let recognized = try survey.recognizedWords(outside: frames, twice: !phrases.isEmpty, by: recognizer)
        search.search(survey.layer)
        if survey.layer.scalars.count != survey.layer.glyphs.count {
            for (index, phrase) in phrases.enumerated() {
                for place in try shown.places(of: phrase, onPage: page) {
                    search.note(index, at: [place], margin: 0.06)
                }
            }
        }
        search.search(annotationsOf: sheet)
        search.search(recognized: recognized.words)
        let inLayer = search.counts(in: survey.layer.text)
        guard survey.layer.scalars.count == survey.layer.glyphs.count || zip(search.counts, inLayer).allSatisfy(>=)
        else { throw Self.unplaced }
        if let probe { search.add(unseen: zip(search.counts(in: probe.layer.text), inLayer).map(-)) }

        if canBeCopied, search.counts.allSatisfy({ $0 == 0 }) {
            // A font can say that it draws other letters than it does.
            try look(at: survey, quarterTurns: recognized.quarterTurns, for: &search, recognizer)
        }
        let isUntouched = canBeCopied && search.counts.allSatisfy { $0 == 0 }
        let files = isUntouched ? [] : [try redraw(survey, recognized, covering: frames, and: &search, recognizer)]
        // An earlier reading may have seen what this one missed. With an area, the user has seen to the page.
        let isMissed = zip(search.counts(in: storedText), search.counts).contains { $0 > 0 && $1 == 0 }
        guard !isMissed || !areas.isEmpty else { throw Self.unplaced }
        return (outcome, files)
    }

    /// Whether a copy would look the same without annotations, and holds nothing that is not searched.
    private func isPlain(_ sheet: PDFObject, _ probe: PageProbe) -> Bool {
        sheet["/Annots"].items.allSatisfy { $0["/Subtype"].name == "/Link" } && !probe.hasHiddenParts
            && (phrases.isEmpty
                || !probe.hasImages && probe.layer.isTrustworthy && !phrases.contains(where: probe.spells))
    }

    private func frames(on shown: PDFPage) throws -> [Frame] {
        let whole = Frame(left: 0, top: 0, width: shown.width, height: shown.height)
        return try areas.map { area in
            guard
                let frame = Frame(left: area.left, top: area.top, width: area.width, height: area.height).overlap(
                    with: whole)
            else { throw ToolRefusal("an area lies outside the page, which has \(whole.sizeInPoints)") }
            return frame
        }
    }

    private func look(
        at survey: PageSurvey, quarterTurns: Int, for search: inout PhraseSearch, _ recognizer: PageRecognizer
    )
        throws
    {
        guard !phrases.isEmpty else { return }
        search.search(
            recognized: try recognizer.locateWordsPlainly(
                in: survey.picture.grey(), quarterTurns: quarterTurns, pixelsPerPoint: survey.scale))
    }

    /// Paints, writes and reads back, until the page that was written shows no phrase and has none in its text.
    private func redraw(
        _ survey: PageSurvey, _ recognized: RecognizedPage, covering areas: [Frame], and search: inout PhraseSearch,
        _ recognizer: PageRecognizer
    ) throws -> [UInt8] {
        let (level, typed) = (isWhite ? UInt8.max : 0, survey.typedWords)
        var words = typed + recognized.distinctWords.filter { !typed.contains(where: $0.overlaps) }
        var pixels = try Raster.colour(from: survey.picture).pixels()
        let isPhotographic = !pixels.isMostlyFlat
        for _ in 0..<Self.mostRounds {
            let boxes = areas + search.boxes
            for box in boxes { pixels.fill(box.scaled(by: survey.scale), with: level) }
            words.removeAll { boxes.contains(where: $0.isCut) }

            var (file, text) = (PDFFile(), Overlay())
            InvisibleFont(for: words.map(\.placed.text), in: file)
                .write(words.map(\.placed), on: &text, pageHeight: survey.page.height)
            let image = try pixels.image(in: file, asJPEG: isPhotographic)
            file.append(
                page: file.page(showing: image, width: survey.page.width, height: survey.page.height, under: text))
            let bytes = try file.written()

            let result = try PageSurvey(ShownPDF(bytes).page(0))
            let seen = try Raster.colour(from: result.picture).pixels()
            guard boxes.allSatisfy({ seen.isFilled($0.scaled(by: result.scale).grown(by: -2), with: level) }) else {
                break
            }
            let known = search.boxes.count
            search.search(result.layer)
            try look(at: result, quarterTurns: recognized.quarterTurns, for: &search, recognizer)
            if search.boxes.count == known { return bytes }
        }
        throw ToolRefusal("what was to be removed could still be read in the result")
    }
}

extension CheckRedaction: RunnableTool {
    func run(on inputs: [MappedFile], recognizer: PageRecognizer) throws -> (outcome: NoOutcome, files: [[UInt8]]) {
        guard let input = inputs.first else { throw WorkerFault.badRequest }
        defer { extendLifetime(input) }
        let (shown, search) = (try ShownPDF(input), PhraseSearch(for: phrases))
        var before = ""
        let pages = try (0..<shown.pageCount).map { index in
            let layer = try shown.page(index).textLayer
            defer { before = String(layer.text.suffix(1000)) }
            guard search.counts(in: layer.text).allSatisfy({ $0 == 0 }) else {
                throw ToolRefusal("the words could still be read on page \(index + 1) of the result")
            }
            guard search.counts(in: before + "\n" + layer.text.prefix(1000)).allSatisfy({ $0 == 0 }) else {
                throw ToolRefusal("the words run on from page \(index) to the next page, so give each by itself")
            }
            return MergedText(layer.text).whole.utf8.map { $0 == 0x0C ? 0x0A : $0 }
        }
        return (NoOutcome(), [Array(pages.joined(separator: [0x0C]))])
    }
}
