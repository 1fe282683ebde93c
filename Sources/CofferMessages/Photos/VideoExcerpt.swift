/// What a worker is given of a video. Of one that is too large to read, that is its two ends, where its index and
/// first frames lie. Choosing them takes no parsing.
package struct VideoExcerpt: Sendable {
    /// Where the part that is left out begins.
    package static let gapStart = 64 << 20

    package let omittedMebibytes: Int
    /// To be joined in this order.
    package let ranges: [Range<Int>]

    package init(size: Int) {
        omittedMebibytes = size > ReadingLimits.fileBytes ? (size - 2 * Self.gapStart) >> 20 : 0
        ranges =
            omittedMebibytes == 0 ? [0..<size] : [0..<Self.gapStart, Self.gapStart + omittedMebibytes << 20..<size]
    }
}
