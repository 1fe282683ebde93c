import CofferMessages

/// One page of an image file, decoded, with what can be told of it without OCR.
struct Snapshot {
    let pixels: Raster
    let grey: Picture
    let glance: FirstGlance
    let isFromCamera: Bool

    init(_ pixels: Raster, isFromCamera: Bool) throws {
        (self.pixels, self.isFromCamera) = (pixels, isFromCamera)
        grey = try pixels.greyPicture()
        glance = try FirstGlance(at: grey)
    }

    func survey() throws -> (runs: [LetterRun], print: Print) {
        let runs = try TextSurvey.runs(in: grey, alsoVertical: true)
        return (runs, try Print(among: runs, in: grey))
    }

    func isAllPage(_ print: Print) throws -> Bool {
        try !isFromCamera && PageFinder.isAllPage(grey, print: print, glance: glance)
    }

    /// Whether the paper has one tone all over, as a scanner's lamp leaves it.
    var isEvenlyLit: Bool { glance.isDrawn || grey.level(atRank: 0.9) - grey.level(atRank: 0.45) <= 12 }

    /// The page's outline, a little inside its edge. Nil if it fills the picture, or does not stand out in it.
    func sheet(around print: Print) throws -> Quadrilateral? {
        try isAllPage(print) ? nil : PageFinder.outline(in: pixels, around: print)?.grown(by: 0.992)
    }

    /// What OCR is to read, with its runs if they are known. Nil for a photo of something other than a page.
    ///
    /// - Parameter isScan: The file itself says that it is one.
    func pageToRead(isScan: Bool) throws -> (picture: Picture, runs: [LetterRun]?)? {
        // A single word is worth reading on a scan or a screen.
        let isPlain = isScan || glance.suggestsScanOrScreen(isFromCamera: isFromCamera)
        guard isPlain || glance.mayShowPrint else { return nil }
        let (runs, print) = try survey()
        guard print.fillsPage else { return isPlain ? (grey, runs) : nil }
        // The margin keeps what a bent edge would cut off, and no print is given up for a straighter page.
        guard !isScan, let outline = try sheet(around: print)?.grown(by: 1.05), outline.isSlanted,
            print.share(within: outline) > 0.999
        else { return (grey, runs) }
        return (try grey.flattened(outline), nil)
    }
}
