import CofferMessages

package typealias ReadingLimits = CofferMessages.ReadingLimits

/// How to read one document.
package struct ReadingOptions: Sendable {
    let languages: [String]
    let password: [UInt8]?
    let wantsText: Bool
    let secondsPerPage: Int
    package var wantsThumbnail = true
    /// See `VideoExcerpt`.
    package var omittedMebibytes = 0

    /// - Parameters:
    ///   - languages: Tesseract's names, the likeliest first. With none, there is no OCR.
    ///   - password: Tried if the document is a PDF that does not open without one.
    ///   - wantsText: If false, only the page count, size and thumbnail are read, and `Reading.pages` is empty.
    ///   - secondsPerPage: The time allowed for opening the document, and again for each page.
    package init(languages: [String], password: [UInt8]?, wantsText: Bool, secondsPerPage: Int) {
        self.languages = languages
        self.password = password
        self.wantsText = wantsText
        self.secondsPerPage = max(1, secondsPerPage)
    }
}

/// All that could be read from one document.
package struct Reading: Sendable {
    /// The text of each page in order, or "" for a page that failed or is blank. A text file is one page. It holds
    /// no control character but tab and line feed. There are no pages if the document did not open.
    package var pages: [String] = []
    /// Set for PDFs and images.
    package var pageCount: Int?
    /// The upright size in pixels, for images and videos.
    package var width: Int?, height: Int?
    /// An upright JPEG without metadata.
    package var thumbnail: [UInt8]?
    /// What a photo, a video or a sidecar says of itself. Nil if the file did not open.
    package var capture: Capture?
    /// Whether this is an image in which a fair amount of text was read with confidence.
    package var looksLikeDocument = false
    /// Why some or all text is missing, as a lower-case clause that holds none of the content.
    package var problem: String?
    /// Whether a password, or another one, would open it.
    package var needsPassword = false
}

/// What the worker on this machine can do.
package struct WorkerCapabilities: Sendable {
    /// The installed OCR languages, sorted.
    package let languages: [String]
    /// Whether the kernel limits the worker to reading system files.
    package let hasLandlock: Bool
    package let lacks: [WorkerNeed]

}
