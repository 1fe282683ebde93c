import CTesseract
import CofferMessages

/// A Leptonica image. Unless stated otherwise it has 8 bits of grey, with 255 for white.
final class Picture {
    /// The most pixels that OCR is given: an A0 sheet at 200 dpi.
    static let mostPixels = 64_000_000.0
    /// Tesseract keeps coordinates in 16 bits.
    static let longestSide = 30_000.0

    let pix: UnsafeMutablePointer<PIX>

    /// Takes over the result of a Leptonica call, which is nil on failure.
    init(_ pix: UnsafeMutablePointer<PIX>?) throws(WorkerFault) {
        guard let pix else { throw .damaged }
        self.pix = pix
    }

    /// Copies rows of grey bytes that have no padding between them.
    convenience init(grey bytes: UnsafeRawBufferPointer, width: Int, height: Int) throws(WorkerFault) {
        try self.init(pixCreate(Int32(clamping: width), Int32(clamping: height), 8))
        guard bytes.count == width * height, let source = bytes.baseAddress, let rows = pixGetData(pix) else {
            throw .damaged
        }
        for row in 0..<height {
            UnsafeMutableRawPointer(rows + row * Int(pixGetWpl(pix)))
                .copyMemory(from: source + row * width, byteCount: width)
        }
        pixEndianByteSwap(pix)
    }

    deinit {
        var pix: UnsafeMutablePointer<PIX>? = pix
        pixDestroy(&pix)
    }

    /// The largest factor by which a picture of this size can be scaled and stay within `pixels` and `longestSide`.
    static func largestScale(width: Double, height: Double, pixels: Double = mostPixels) -> Double {
        min((pixels / (width * height)).squareRoot(), longestSide / max(width, height))
    }

    var width: Double { Double(pixGetWidth(pix)) }
    var height: Double { Double(pixGetHeight(pix)) }

    /// The grey level that the given share of all pixels is darker than.
    func level(atRank rank: Float) -> Int {
        var level: UInt32 = 0
        pixGetRankValue(pix, Int32(pixels: max(1, (width * height).squareRoot() / 300)), rank, &level)
        return Int(level)
    }

    /// Whether most of it is one bright tone, as a scanned or rendered page is and a photograph is not.
    var isCleanPaper: Bool {
        let (low, high) = (level(atRank: 0.25), level(atRank: 0.9))
        return low >= 200 && high - low <= 12
    }

    func inverted() throws -> Picture { try Picture(pixInvert(nil, pix)) }

    func turned(quartersClockwise quarters: Int) throws -> Picture {
        quarters % 4 == 0 ? self : try Picture(pixRotateOrth(pix, Int32(quarters % 4)))
    }

    /// Rotates about the centre, growing so that no corner is cut off.
    func rotated(clockwise radians: Double) throws -> Picture {
        try Picture(
            pixRotate(
                pix, Float(radians), Int32(L_ROTATE_AREA_MAP), Int32(L_BRING_IN_WHITE), Int32(width), Int32(height)))
    }

    func scaled(by factor: Double) throws -> Picture { try Picture(pixScale(pix, Float(factor), Float(factor))) }

    /// The given part, white where it lies beyond the edge.
    func cropped(to frame: Frame) throws -> Picture {
        let (width, height) = (Int32(pixels: max(1, frame.width)), Int32(pixels: max(1, frame.height)))
        let part = try Picture(pixCreate(width, height, 8))
        pixSetAll(part.pix)
        pixRasterop(part.pix, 0, 0, width, height, PIX_SRC, pix, Int32(pixels: frame.left), Int32(pixels: frame.top))
        return part
    }

    /// Stretches the tones so that the ink is black and the paper white.
    func withFullContrast() throws -> Picture {
        let (ink, paper) = (level(atRank: 0.02), level(atRank: 0.7))
        return ink < paper ? try Picture(pixGammaTRC(nil, pix, 1, Int32(ink), Int32(paper))) : self
    }

    /// Evens out shadows and tints that are much larger than a letter.
    func withEvenLight(letterHeight: Double) -> Picture {
        let reduction = Int32(pixels: min(16, max(2, letterHeight / 4)))
        // This fails on a picture too small to have uneven light.
        return (try? Picture(pixBackgroundNormMorph(pix, nil, reduction, 7, 240))) ?? self
    }

    /// Paints the given part in its commonest tone, which is that of the ground, so that no patch is left.
    func erase(_ frame: Frame) {
        var box = boxCreate(
            Int32(pixels: frame.left), Int32(pixels: frame.top), Int32(pixels: frame.width), Int32(pixels: frame.height)
        )
        defer { boxDestroy(&box) }
        guard box != nil else { return }
        var histogram = pixGetGrayHistogramInRect(pix, box, 1)
        defer { numaDestroy(&histogram) }
        var ground: Int32 = 255
        guard histogram != nil, numaGetMax(histogram, nil, &ground) == 0 else { return }
        pixSetInRectArbitrary(pix, box, UInt32(clamping: ground))
    }

    /// The bounds of every connected mark that is darker than its surroundings, and of every one that is lighter.
    func marks() throws -> (dark: [Frame], light: [Frame]) {
        guard min(width, height) >= 8 else { return ([], []) }
        let reach = Int32(pixels: min(max(12, min(width, height) / 100), 30, min(width, height) / 2 - 2))
        let surroundings = try Picture(pixBlockconvGray(pix, nil, reach, reach))
        return (try Self.marks(where: surroundings, exceeds: self), try Self.marks(where: self, exceeds: surroundings))
    }

    private static func marks(where upper: Picture, exceeds lower: Picture) throws -> [Frame] {
        let contrast = try Picture(pixSubtractGray(nil, upper.pix, lower.pix))
        let ink = try Picture(pixThresholdToBinary(contrast.pix, faintestInk))
        pixInvert(ink.pix, ink.pix)
        return ink.components
    }

    /// For a picture of one bit a pixel: the bounds of each connected set of ones.
    var components: [Frame] {
        var boxes = pixConnCompBB(pix, 8)
        defer { boxaDestroy(&boxes) }
        return (0..<boxaGetCount(boxes)).map { index in
            var (left, top, width, height): (Int32, Int32, Int32, Int32) = (0, 0, 0, 0)
            boxaGetBoxGeometry(boxes, index, &left, &top, &width, &height)
            return Frame(left: Double(left), top: Double(top), width: Double(width), height: Double(height))
        }
    }

    private static let faintestInk: Int32 = 18

}
