/// Checks the markers of a worker's thumbnail without decoding it.
package enum ThumbnailCheck {
    /// Whether `jpeg` is a baseline JPEG of thumbnail size with no metadata ahead of its pixels.
    package static func accepts(_ jpeg: [UInt8], within side: Int = ReadingLimits.thumbnailSide) -> Bool {
        guard jpeg.starts(with: [0xFF, 0xD8]), jpeg.suffix(2) == [0xFF, 0xD9] else { return false }
        func number(at offset: Int) -> Int { Int(jpeg[offset]) << 8 | Int(jpeg[offset + 1]) }
        var offset = 2
        var hasFrame = false
        while offset + 9 <= jpeg.count {
            switch number(at: offset) {
            case startOfScan:
                return hasFrame
            case baselineFrame:
                let sides = 1...side
                guard sides ~= number(at: offset + 5), sides ~= number(at: offset + 7) else { return false }
                hasFrame = true
            case jfifHeader, quantisationTable, huffmanTable:
                break
            default:
                return false
            }
            offset += 2 + number(at: offset + 2)
        }
        return false
    }

    private static let baselineFrame = 0xFFC0, huffmanTable = 0xFFC4, startOfScan = 0xFFDA
    private static let quantisationTable = 0xFFDB, jfifHeader = 0xFFE0
}
