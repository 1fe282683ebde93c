/// Makes one upright JPEG of a picture or a video.
package struct PreviewTool: WorkerTool {
    package typealias Outcome = NoOutcome

    package static let name = "preview"
    /// What `side` can be.
    package static let sides = 16...8192

    /// The most pixels on the longer side. Nothing is enlarged.
    package let side: Int
    package let isVideo: Bool
    /// See `VideoExcerpt`.
    package let omittedMebibytes: Int

    package init(side: Int, isVideo: Bool, omittedMebibytes: Int) {
        (self.side, self.isVideo, self.omittedMebibytes) = (side, isVideo, omittedMebibytes)
    }

    /// Whether a worker's file is a plain JPEG of the size that was asked for.
    package func accepts(_ jpeg: [UInt8]) -> Bool { ThumbnailCheck.accepts(jpeg, within: side) }
}
