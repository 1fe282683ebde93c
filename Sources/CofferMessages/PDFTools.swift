// Places on a page are in points, from the top left corner of the page as it is shown. Pages count from 0.

/// A rectangle on a page.
package struct PageArea: Codable, Sendable {
    package var page: Int
    package var left: Double, top: Double, width: Double, height: Double

    package init(page: Int, left: Double, top: Double, width: Double, height: Double) {
        (self.page, self.left, self.top, self.width, self.height) = (page, left, top, width, height)
    }
}

/// A word of an invisible text layer.
package struct PlacedWord: Codable, Sendable {
    package var text: String
    package var centreX: Double, centreY: Double
    /// Along the writing, and across it.
    package var length: Double, height: Double
    /// How many quarter turns clockwise the writing lies.
    package var turns: Int

    package init(text: String, centreX: Double, centreY: Double, length: Double, height: Double, turns: Int) {
        (self.text, self.centreX, self.centreY) = (text, centreX, centreY)
        (self.length, self.height, self.turns) = (length, height, turns)
    }
}

/// Turns a PDF or an image into a well-formed PDF with no password, which is what the other PDF tools take.
package struct PreparePDF: WorkerTool {
    package enum Outcome: Codable, Sendable {
        case ready(pages: Int)
        case locked
    }

    package static let name = "pdf-prepare"
    package let isImage: Bool
    package let password: [UInt8]

    package init(isImage: Bool, password: [UInt8]) { (self.isImage, self.password) = (isImage, password) }
}

/// Makes PDFs of chosen pages. Its one input holds the sources end to end.
package struct AssemblePDFs: WorkerTool {
    package struct Page: Codable, Sendable {
        package let source: Int, index: Int
        /// Quarter turns clockwise.
        package let turns: Int

        package init(source: Int = 0, index: Int, turns: Int = 0) {
            (self.source, self.index, self.turns) = (source, index, turns)
        }
    }

    package typealias Outcome = NoOutcome
    package static let name = "pdf-assemble"
    package let sourceSizes: [Int]
    package let outputs: [[Page]]
    /// Whether to take nothing but what the pages draw.
    package let isBare: Bool

    package init(sourceSizes: [Int], outputs: [[Page]], isBare: Bool) {
        (self.sourceSizes, self.outputs, self.isBare) = (sourceSizes, outputs, isBare)
    }
}

/// Lays the ink of its second input, an image, on a page of its first.
package struct SignPDF: WorkerTool {
    package typealias Outcome = NoOutcome
    package static let name = "pdf-sign"
    package let page: Int
    /// The top left corner of the ink. Without it, the ink goes to the bottom right of the page.
    package let left: Double?, top: Double?
    package let width: Double?

    package init(page: Int, left: Double?, top: Double?, width: Double?) {
        (self.page, self.left, self.top, self.width) = (page, left, top, width)
    }
}

/// Finds the words that a page shows and its text layer lacks.
package struct LocateWords: WorkerTool {
    package typealias Outcome = [PlacedWord]
    package static let name = "pdf-locate-words"
    package let page: Int

    package init(page: Int) { self.page = page }
}

/// Adds invisible text, a watermark and a password.
package struct FinishPDF: WorkerTool {
    package typealias Outcome = NoOutcome
    package static let name = "pdf-finish"
    /// For each page.
    package let words: [[PlacedWord]]
    package let watermark: String?
    package let password: [UInt8]?

    package init(words: [[PlacedWord]], watermark: String?, password: [UInt8]?) {
        (self.words, self.watermark, self.password) = (words, watermark, password)
    }
}

/// Redacts one page. It gives the page redrawn as a PDF of its own, or no file if the page can be copied as it is.
package struct RedactPage: WorkerTool {
    package struct Outcome: Codable, Sendable {
        /// How often each phrase was found.
        package let found: [Int]
        /// The object numbers of what the source's page draws, or nil if they are not known.
        package let drawings: Set<Int>?

        package init(found: [Int], drawings: Set<Int>?) { (self.found, self.drawings) = (found, drawings) }
    }

    package static let name = "pdf-redact-page"
    package let page: Int
    /// Those on this page.
    package let areas: [PageArea]
    package let phrases: [String]
    package let isWhite: Bool
    package let mustRedraw: Bool
    /// What was read from the page before. A phrase in it must be found.
    package let storedText: String

    package init(page: Int, areas: [PageArea], phrases: [String], isWhite: Bool, mustRedraw: Bool, storedText: String) {
        (self.page, self.areas, self.phrases) = (page, areas, phrases)
        (self.isWhite, self.mustRedraw, self.storedText) = (isWhite, mustRedraw, storedText)
    }
}

/// Reads a redacted PDF back, and refuses it if its text has a phrase. Its file is that text, with a form feed
/// between pages.
package struct CheckRedaction: WorkerTool {
    package typealias Outcome = NoOutcome
    package static let name = "pdf-check-redaction"
    package let phrases: [String]

    package init(phrases: [String]) { self.phrases = phrases }
}
