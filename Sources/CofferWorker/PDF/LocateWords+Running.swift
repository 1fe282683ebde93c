import CofferMessages

extension LocateWords: RunnableTool {
    func run(on inputs: [MappedFile], recognizer: PageRecognizer) throws -> (outcome: [PlacedWord], files: [[UInt8]]) {
        guard let input = inputs.first else { throw WorkerFault.badRequest }
        defer { extendLifetime(input) }
        let (survey, sheet) = (try PageSurvey(ShownPDF(input).page(page)), try PDFFile(reading: input.bytes).page(page))
        // A form's values are text already, and can still change.
        let fields = sheet["/Annots"].items.filter { $0["/Subtype"].name == "/Widget" }
            .compactMap(PageGeometry(sheet).frame)
        let existing = survey.layer.words
        let known = Set(existing.map { Phrase($0.placed.text).letters })
        let missing = try survey.recognizedWords(outside: fields, by: recognizer).distinctWords.filter { word in
            // Where an earlier OCR has a word, only a clearly better reading is added.
            !existing.contains(where: word.overlaps)
                || word.confidence >= 85 && word.placed.text.count >= 4
                    && !known.contains(Phrase(word.placed.text).letters)
        }
        return (missing.map(\.placed), [])
    }
}
