/// Draws one page of a PDF as a JPEG.
package struct DrawPage: WorkerTool {
    package typealias Outcome = NoOutcome
    package static let name = "draw-page"
    package static let sides = 16...4096

    package let page: Int
    /// The pixels on the longer side.
    package let side: Int

    package init(page: Int, side: Int) { (self.page, self.side) = (page, side) }
}

/// Gives all the words that one page of a PDF shows.
package struct ListWords: WorkerTool {
    package struct Outcome: Codable, Sendable {
        package let width: Double, height: Double
        package let words: [PlacedWord]

        package init(width: Double, height: Double, words: [PlacedWord]) {
            (self.width, self.height, self.words) = (width, height, words)
        }
    }

    package static let name = "list-words"
    package let page: Int

    package init(page: Int) { self.page = page }
}
