import CTesseract
import CofferMessages

/// Making a page of a photo. These take pictures in grey or in colour, unless they say otherwise.
extension Picture {
    var isColour: Bool { pixGetDepth(pix) == 32 }

    /// Red, green and blue, or the grey picture itself.
    func channels() throws -> [Picture] {
        isColour
            ? try [COLOR_RED, COLOR_GREEN, COLOR_BLUE].map { try Picture(pixGetRGBComponent(pix, Int32($0))) } : [self]
    }

    static func joining(_ channels: [Picture]) throws -> Picture {
        channels.count == 1
            ? channels[0] : try Picture(pixCreateRGBImage(channels[0].pix, channels[1].pix, channels[2].pix))
    }

    /// Scaled down without sharpening, to a pixel each way at least.
    func reduced(by factor: Double) throws -> Picture {
        try Picture(pixScaleGeneral(pix, Float(max(factor, 1.5 / width)), Float(max(factor, 1.5 / height)), 0, 0))
    }

    /// The sheet within `outline`, as seen from straight above.
    func flattened(_ outline: Quadrilateral) throws -> Picture {
        let size = outline.flatSize(inPictureOf: width, by: height)
        let scale = min(1, Self.largestScale(width: size.width, height: size.height, pixels: width * height * 1.2))
        let (columns, rows) = (max(1, Int32(pixels: size.width * scale)), max(1, Int32(pixels: size.height * scale)))
        let (across, down, depth) = outline.projection
        let (u, v, origin) = (1 / Double(columns), 1 / Double(rows), outline.corners[0])
        var coefficients = [
            across.x * u, down.x * v, origin.x, across.y * u, down.y * v, origin.y, depth.x * u, depth.y * v,
        ].map(Float.init)
        // Leptonica's result has the size of its source.
        let (right, below) = (max(0, columns - Int32(width)), max(0, rows - Int32(height)))
        let source = try Picture(pixAddBorderGeneral(pix, 0, right, 0, below, isColour ? .max : 255))
        let whole = try Picture(pixProjective(source.pix, &coefficients, Int32(L_BRING_IN_WHITE)))
        var box = boxCreate(0, 0, columns, rows)
        defer { boxDestroy(&box) }
        return try Picture(pixClipRectangle(whole.pix, box, nil))
    }

    /// For a grey picture: the clockwise tilt of its lines in radians, if they show one near `guess`.
    func tilt(near guess: Double) throws -> Double? {
        let ink = try bilevel()
        var (degrees, confidence): (Float, Float) = (0, 0)
        let reduction: Int32 = min(width, height) > 1200 ? 2 : 1
        let failed = pixFindSkewSweepAndSearchScore(
            ink.pix, &degrees, &confidence, nil, reduction * 2, reduction, Float(-guess * 180 / .pi), 4, 0.5, 0.02)
        return failed == 0 && confidence >= 2 ? Double(-degrees) * .pi / 180 : nil
    }

    /// White paper in even light.
    ///
    /// A shadow comes in from the side, and a printed picture has paper all round it. So only darkness that reaches
    /// the rim is lifted, and only as far as a shadow could explain it.
    func withoutShadows() throws -> Picture {
        let tile = max(2, Int32(pixels: max(width, height) / 700))
        let (columns, rows) = ((Int32(width) + tile - 1) / tile, (Int32(height) + tile - 1) / tile)
        guard min(columns, rows) >= 32 else { return self }
        let small = try Picture(pixScaleGeneral(pix, Float(columns) / Float(width), Float(rows) / Float(height), 0, 0))
        let brightness = try (isColour ? small.grey() : small).paper()
        let darkest = try Picture(pixCreateTemplate(brightness.pix))
        pixSetAllGray(darkest.pix, Int32(max(40, brightness.level(atRank: 0.9) * 45 / 100)))
        pixMinOrMax(brightness.pix, brightness.pix, darkest.pix, Int32(L_CHOOSE_MAX))
        return try Self.joining(
            zip(channels(), small.channels()).map { channel, smallChannel in
                // Lamps and shadows tint paper a little. A stronger colour is the paper's own.
                let paper = try smallChannel.paper()
                for (factor, choice) in [(Float(0.8), L_CHOOSE_MAX), (1.2, L_CHOOSE_MIN)] {
                    let bound = try Picture(pixCopy(nil, brightness.pix))
                    pixMultConstantGray(bound.pix, factor)
                    pixMinOrMax(paper.pix, paper.pix, bound.pix, Int32(choice))
                }
                let gain = try Picture(pixGetInvBackgroundMap(paper.pix, 255, 1, 1))
                let even = try Picture(pixApplyInvBackgroundGrayMap(channel.pix, gain.pix, tile, tile))
                pixGammaTRC(even.pix, even.pix, 0.8, 10, 240)
                return even
            })
    }

    /// For an evenly lit grey picture: one bit a pixel, set for ink. Faint print and solid areas are both kept.
    func bilevel() throws -> Picture {
        let ink = try Picture(pixThresholdToBinary(pix, 128))
        let reach = Int32(pixels: max(8, max(width, height) / 150))
        guard min(width, height) >= Double(reach) * 2 + 3 else { return ink }
        var faint: UnsafeMutablePointer<PIX>?
        let tiles = [width, height].map { Int32($0 / 2000) + 1 }
        pixSauvolaBinarizeTiled(pix, reach, 0.25, tiles[0], tiles[1], nil, &faint)
        let strokes = try Picture(faint)
        return try Picture(pixOr(nil, ink.pix, strokes.pix))
    }

    /// For a small grey picture: its tones with print removed, and with enclosed dark areas filled in.
    private func paper() throws -> Picture {
        let shade = try Picture(pixCloseGray(pix, 15, 15)).inverted()
        let reached = try Picture(pixCopy(nil, shade.pix))
        var inside = boxCreate(1, 1, Int32(width) - 2, Int32(height) - 2)
        defer { boxDestroy(&inside) }
        pixClearInRect(reached.pix, inside)
        pixSeedfillGray(reached.pix, shade.pix, 4)
        return try reached.inverted()
    }
}
