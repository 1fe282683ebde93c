import CTesseract
import CofferMessages
import Glibc

/// Where in a picture a barcode may be, and how it lies.
extension Picture {
    /// How many parts of one kind are tried, which bounds the time for a page.
    private static let mostParts = 16

    /// Lends rows of grey bytes, and the bytes per row.
    func withGreyBytes(_ body: (UnsafePointer<UInt8>, Int) -> Void) throws {
        let swapped = try Picture(pixEndianByteSwapNew(pix))
        guard let words = pixGetData(swapped.pix) else { throw WorkerFault.damaged }
        body(UnsafeRawPointer(words).assumingMemoryBound(to: UInt8.self), Int(pixGetWpl(swapped.pix)) * 4)
        extendLifetime(swapped)
    }

    /// Scales without sharpening, which would change the widths of bars.
    func resampled(by factor: Double) throws -> Picture {
        guard abs(factor - 1) > 0.01, min(width, height) * factor >= 2 else { return self }
        return try Picture(pixScaleGeneral(pix, Float(factor), Float(factor), 0, 0))
    }

    /// The largest areas that are full of edges, with a margin, as seen at a fine grain and at a coarse one.
    func busyParts() throws -> [Frame] {
        var parts: [Frame] = []
        for cellsAcross in [200.0, 60] {
            let cell = max(4, (max(width, height) / cellsAcross).rounded())
            guard min(width, height) >= cell else { continue }
            let contrast = try Picture(pixScaleGrayMinMax(pix, Int32(cell), Int32(cell), Int32(L_CHOOSE_MAXDIFF)))
            let edges = try Picture(pixThresholdToBinary(contrast.pix, Int32(max(24, contrast.level(atRank: 1) / 2))))
            pixInvert(edges.pix, edges.pix)
            // Closing joins the modules of a barcode, and opening then drops outlines and single lines of text.
            let areas = try Picture(pixMorphSequence(edges.pix, "c3.3 + o4.4", 0))
            let frames = areas.components.sorted { $0.area > $1.area }.prefix(Self.mostParts)
            parts += frames.map { $0.scaled(by: cell).grown(by: 2 * cell + max($0.width, $0.height) * cell / 12) }
        }
        return parts.map { $0.clipped(toWidth: width, height: height) }
    }

    /// Squares around what looks like the middle of an Aztec code.
    func bullseyes() throws -> [Frame] {
        let (dark, light) = try marks()
        var eyes = Self.eyes(among: dark, andOpposite: light) + Self.eyes(among: light, andOpposite: dark)
        eyes.sort { ($0.area, $1.top, $1.left) > ($1.area, $0.top, $0.left) }
        let reach = max(width, height) / 2
        // The largest code is 151 modules wide, but a smaller square keeps more detail of the usual ones.
        return eyes.prefix(Self.mostParts / 2).flatMap {
            [$0.grown(by: min($0.width * 4, reach)), $0.grown(by: min($0.width * 12, reach))]
        }
    }

    /// The rings, 7 modules wide, that hold one of 5 in the other shade and one of 3 in their own.
    private static func eyes(among marks: [Frame], andOpposite opposite: [Frame]) -> [Frame] {
        func cell(of mark: Frame) -> SIMD2<Int> { SIMD2(Int(mark.centreX / 16), Int(mark.centreY / 16)) }
        // Marks are looked up by their centres, since a photo of gravel has very many.
        func squares(_ marks: [Frame]) -> [SIMD2<Int>: [Frame]] {
            Dictionary(grouping: marks.filter { $0.width >= 5 && abs($0.width - $0.height) < $0.width / 3 }, by: cell)
        }
        let (same, other) = (squares(marks), squares(opposite))
        let steps = (-1...1).flatMap { row in (-1...1).map { SIMD2<Int>($0, row) } }
        func holds(_ outer: Frame, oneOf rings: [SIMD2<Int>: [Frame]], smallerBy ratio: ClosedRange<Double>) -> Bool {
            steps.flatMap { rings[cell(of: outer) &+ $0] ?? [] }.contains { inner in
                let offset = hypot(outer.centreX - inner.centreX, outer.centreY - inner.centreY)
                return ratio.contains(outer.width / inner.width) && offset < outer.width / 12
            }
        }
        return same.values.joined().filter {
            $0.width >= 13 && holds($0, oneOf: same, smallerBy: 1.9...2.9)
                && holds($0, oneOf: other, smallerBy: 1.2...1.7)
        }
    }

    /// Turned so that most edges are level or upright.
    func levelled() throws -> Picture {
        // Sums the gradients with their angles taken four times, under which all four sides of a square agree.
        var (real, imaginary) = (0.0, 0.0)
        let (columns, rows) = (Int(width), Int(height))
        let step = max(1, Int((width * height / 60_000).squareRoot()))
        try Picture(pixBlockconvGray(pix, nil, 1, 1)).withGreyBytes { pixels, line in
            for row in stride(from: 1, to: rows - 1, by: step) {
                for column in stride(from: 1, to: columns - 1, by: step) {
                    let centre = pixels + row * line + column
                    func slope(_ along: Int, _ across: Int) -> Double {
                        func difference(_ offset: Int) -> Int {
                            Int(centre[offset + along]) - Int(centre[offset - along])
                        }
                        return Double(10 * difference(0) + 3 * (difference(across) + difference(-across)))
                    }
                    let (x, y) = (slope(1, line), slope(line, 1))
                    let (twiceX, twiceY, strength) = (x * x - y * y, 2 * x * y, max(1, x * x + y * y))
                    real += (twiceX * twiceX - twiceY * twiceY) / strength
                    imaginary += 2 * twiceX * twiceY / strength
                }
            }
        }
        let angle = atan2(imaginary, real) / 4
        return abs(angle) < 0.01 ? self : try rotated(clockwise: -angle)
    }
}
