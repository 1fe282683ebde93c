/// Tells what one image is of, as reading does before it spends OCR on it. Of a TIFF, it sees the first page.
package struct Glance: WorkerTool {
    package struct Outcome: Codable, Sendable, Equatable {
        /// It shows lines of print on a plain ground: a photo or scan of a page or card, or a screen full of text.
        package let looksLikePage: Bool
        /// A program drew it, and it has neither the shape nor the resolution of a scanned sheet.
        package let looksLikeScreenshot: Bool

        package init(looksLikePage: Bool, looksLikeScreenshot: Bool) {
            (self.looksLikePage, self.looksLikeScreenshot) = (looksLikePage, looksLikeScreenshot)
        }
    }

    package static let name = "glance"

    package init() {}
}
