/// Takes a document, and gives one office file with its text and tables.
package struct ConversionTool: WorkerTool {
    package typealias Outcome = NoOutcome

    package enum Source: String, Codable, Sendable {
        case pdf, image, office
        /// UTF-8, with a form feed between pages.
        case text
    }

    package enum Target: String, Codable, Sendable {
        case docx, xlsx, pptx
    }

    package static let name = "convert"

    package let source: Source
    package let target: Target

    package init(from source: Source, to target: Target) { (self.source, self.target) = (source, target) }
}
