import CTesseract
import CVips
import CofferMessages

/// The ink in a picture of a signature, cut to its bounds. Nothing of the paper is kept, not even under the mask.
struct SignatureInk {
    let colour: Pixels
    /// 255 where the ink is opaque.
    let mask: Pixels

    private static let longestSide: Int32 = 1200
    /// Of 255: how much darker than the paper a pixel must be to count at all, and the darkest one to be ink.
    private static let paperGrain = 30, faintestInk = 50

    init(_ input: MappedFile) throws {
        let whole = try ImageDocument(input, wantsText: true).soundPixels(ofPage: 0).pixels
        let raster = try Raster { coffer_vips_shrink_within(whole.image, Self.longestSide) }.flattened()
        let (pixels, darkness) = (try raster.pixels(), try Self.darkness(in: raster.greyPicture()))
        let inked = darkness.filter { $0 > Self.faintestInk }.sorted()
        guard inked.count >= 20 else { throw ToolRefusal("the signature's picture shows no ink") }
        let full = Int(inked[inked.count / 2])

        let bounds = try Self.bounds(ofInkIn: darkness, width: pixels.width, height: pixels.height)
        var (tones, opacity) = ([UInt8](), [UInt8]())
        for row in bounds.rows {
            for index in bounds.columns.lazy.map({ row * pixels.width + $0 }) {
                let alpha = UInt8(clamping: (Int(darkness[index]) - Self.paperGrain) * 255 / (full - Self.paperGrain))
                opacity.append(alpha)
                for band in 0..<pixels.bands {
                    tones.append(alpha == 0 ? 0 : pixels.bytes[index * pixels.bands + band])
                }
            }
        }
        colour = Pixels(width: bounds.columns.count, height: bounds.rows.count, bands: pixels.bands, bytes: tones)
        mask = Pixels(width: bounds.columns.count, height: bounds.rows.count, bands: 1, bytes: opacity)
    }

    /// For each pixel, how much darker it is than the paper around it, so that tints and shadows count for nothing.
    private static func darkness(in grey: Picture) throws -> [UInt8] {
        // Closing removes every stroke that is thinner than this.
        let reach = Int32(pixels: max(15, max(grey.width, grey.height) / 12)) | 1
        let paper = try Picture(pixCloseGray(grey.pix, reach, reach))
        return try zip(bytes(of: grey), bytes(of: paper)).map {
            UInt8(clamping: (Int($1) - Int($0)) * 255 / max(96, Int($1)))
        }
    }

    private static func bytes(of picture: Picture) throws -> [UInt8] {
        var (start, count): (UnsafeMutablePointer<UInt8>?, Int) = (nil, 0)
        guard pixGetRasterData(picture.pix, &start, &count) == 0 else { throw WorkerFault.damaged }
        defer { lept_free(start) }
        return Array(UnsafeBufferPointer(start: start, count: count))
    }

    /// Specks do not count, unless they are near enough to be the dot of an i.
    private static func bounds(ofInkIn darkness: [UInt8], width: Int, height: Int) throws -> (
        columns: Range<Int>, rows: Range<Int>
    ) {
        let picture = try darkness.withUnsafeBytes { try Picture(grey: $0, width: width, height: height) }.inverted()
        let marks = try Picture(pixThresholdToBinary(picture.pix, Int32(255 - faintestInk))).components
        let largest = marks.map { max($0.width, $0.height) }.max() ?? 0
        let strokes = Frame(around: marks.filter { max($0.width, $0.height) >= largest / 12 })
        let near = strokes.grown(by: min(strokes.width, strokes.height) / 4)
        let all = Frame(around: marks.filter(near.holdsCentre)).grown(by: 1)
            .clipped(toWidth: Double(width), height: Double(height))
        guard all.width >= 1, all.height >= 1 else { throw WorkerFault.damaged }
        return (Int(all.left)..<Int(all.right), Int(all.top)..<Int(all.bottom))
    }
}
