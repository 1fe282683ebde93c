/// A place in an upright image, in pixels from its top left corner.
package struct ImagePoint: Codable, Sendable, Equatable {
    package let x: Double, y: Double

    package init(x: Double, y: Double) { (self.x, self.y) = (x, y) }
}

/// Finds the page in one image.
package struct FindCorners: WorkerTool {
    package struct Outcome: Codable, Sendable {
        /// Of the upright image.
        package let width: Int, height: Int
        /// Four, clockwise from the top left, or nil if the image is to be kept whole.
        package let corners: [ImagePoint]?

        package init(width: Int, height: Int, corners: [ImagePoint]?) {
            (self.width, self.height, self.corners) = (width, height, corners)
        }
    }

    package static let name = "find-corners"

    package init() {}
}

/// Makes a clean, upright page of one page of one image. Its one file holds the pixels, as a PDF embeds them.
package struct CleanPage: WorkerTool {
    package enum Crop: Codable, Sendable {
        case automatic, whole
        /// Four, clockwise.
        case corners([ImagePoint])
    }

    package enum Filter: String, Codable, Sendable { case colour, grey, bw, none }

    package struct Outcome: Codable, Sendable {
        package enum Tones: String, Codable, Sendable { case colour, grey, bilevel }

        package let width: Int, height: Int
        package let dotsPerInch: Int
        package let tones: Tones
        /// Otherwise the file is rows of samples in zlib's format, with 0 for black.
        package let isJPEG: Bool
        /// How many pages the image has.
        package let pageCount: Int

        package init(width: Int, height: Int, dotsPerInch: Int, tones: Tones, isJPEG: Bool, pageCount: Int) {
            (self.width, self.height, self.dotsPerInch) = (width, height, dotsPerInch)
            (self.tones, self.isJPEG, self.pageCount) = (tones, isJPEG, pageCount)
        }
    }

    package static let name = "clean-page"

    /// Counted from 0.
    package let page: Int
    package let crop: Crop
    package let filter: Filter

    package init(page: Int, crop: Crop, filter: Filter) { (self.page, self.crop, self.filter) = (page, crop, filter) }
}
