import CofferMessages

extension Glance: RunnableTool {
    /// Long side over short: US Letter, ISO A and US Legal.
    private static let sheetShapes = [11 / 8.5, 2.0.squareRoot(), 14 / 8.5]

    func run(on inputs: [MappedFile], recognizer: PageRecognizer) throws -> (outcome: Outcome, files: [[UInt8]]) {
        let image = try ImageDocument(only: inputs)
        guard try image.reducedIfScenery() == nil else {
            return (Outcome(looksLikePage: false, looksLikeScreenshot: false), [])
        }
        let header = try image.header(ofPage: 0)
        let snapshot = try image.snapshot(ofPage: 0).snapshot
        let isPlain =
            try image.isScan(page: 0) || snapshot.glance.suggestsScanOrScreen(isFromCamera: header.isFromCamera)
        let isPage = try (isPlain || snapshot.glance.mayShowPrint) && snapshot.survey().print.fillsPage
        let shape = Double(max(header.width, header.height)) / Double(min(header.width, header.height))
        let isSheet =
            try image.isScan(page: 0) || header.scannerResolution != nil
            || Self.sheetShapes.contains { abs(shape - $0) < 0.01 }
        let isScreenshot = snapshot.glance.isDrawn && !header.isFromCamera && !isSheet
        return (Outcome(looksLikePage: isPage, looksLikeScreenshot: isScreenshot), [])
    }
}
