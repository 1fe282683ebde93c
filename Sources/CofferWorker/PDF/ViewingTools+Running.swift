import CofferMessages

extension DrawPage: RunnableTool {
    func run(on inputs: [MappedFile], recognizer: PageRecognizer) throws -> (outcome: NoOutcome, files: [[UInt8]]) {
        guard let input = inputs.first, Self.sides.contains(side) else { throw WorkerFault.badRequest }
        defer { extendLifetime(input) }
        let page = try ShownPDF(input).page(page)
        let picture = try page.render(scale: Double(side) / max(page.width, page.height))
        return (NoOutcome(), [try Raster.colour(from: picture).preview(within: side)])
    }
}

extension ListWords: RunnableTool {
    func run(on inputs: [MappedFile], recognizer: PageRecognizer) throws -> (outcome: Outcome, files: [[UInt8]]) {
        guard let input = inputs.first else { throw WorkerFault.badRequest }
        defer { extendLifetime(input) }
        let page = try ShownPDF(input).page(page)
        var words = page.textLayer.words
        // A few typed words on a picture are a scanner's stamp, and many are the page's text.
        if words.isEmpty || words.count < 40 && !page.imageFrames.isEmpty {
            let read = try PageSurvey(page).recognizedWords(outside: [], by: recognizer).distinctWords
            words += read.filter { word in !words.contains(where: word.overlaps) }
        }
        return (Outcome(width: page.width, height: page.height, words: words.map(\.placed)), [])
    }
}
