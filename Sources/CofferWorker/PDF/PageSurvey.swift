import CofferMessages

/// A word and where it is on a page, in points.
struct PageWord {
    var placed: PlacedWord
    /// What it covers: one frame, or a row of them if it is tilted.
    var parts: [Frame]
    /// From 0 to 100, which is what a text layer has.
    var confidence = 100.0

    var ink: Frame { parts.count == 1 ? parts[0] : Frame(around: parts) }

    /// Whether a frame reaches its middle. Neighbouring lines' frames overlap, but not that far.
    func isCut(by frame: Frame) -> Bool { parts.contains { Self.middle(of: $0).overlap(with: frame) != nil } }

    func overlaps(_ other: PageWord) -> Bool { other.parts.contains { isCut(by: Self.middle(of: $0)) } }

    private static func middle(of frame: Frame) -> Frame { frame.grown(by: -min(frame.width, frame.height) / 4) }
}

/// One page as it is shown, and the words on it.
struct PageSurvey {
    let page: PDFPage
    let layer: TextLayer
    /// In colour, with its annotations.
    let picture: Picture
    /// Pixels to a point.
    let scale: Double
    private let images: [Frame]

    /// A little more than A2 at 300 dpi.
    private static let mostPixels = 36_000_000.0

    init(_ page: PDFPage) throws {
        // A page smaller than a postcard is usually a scan that was given the wrong size.
        let wanted = 300.0 / 72 * max(1, 400 / max(page.width, page.height))
        self.page = page
        scale = min(wanted, Picture.largestScale(width: page.width, height: page.height, pixels: Self.mostPixels))
        (layer, images, picture) = (page.textLayer, page.imageFrames, try page.render(scale: scale))
    }

    /// The words of the text layer that can be taken for what the page shows. Type over an image is not among them:
    /// it may be an earlier OCR, and lie beside the pixels that it stands for.
    var typedWords: [PageWord] { layer.words.filter { word in !images.contains { $0.holdsCentre(of: word.ink) } } }

    /// What OCR reads once `typedWords` and the given parts are painted out.
    func recognizedWords(outside hidden: [Frame], twice: Bool = false, by recognizer: PageRecognizer) throws
        -> RecognizedPage
    {
        let (grey, typed) = (try picture.grey(), typedWords)
        for frame in typed.map(\.ink) + hidden {
            grey.erase(frame.scaled(by: scale).grown(by: 1.5).clipped(toWidth: grey.width, height: grey.height))
        }
        return try recognizer.locateWords(in: grey, pixelsPerPoint: scale, twice: twice)
    }
}

extension TextLayer {
    /// Empty if the layer is gibberish.
    var words: [PageWord] {
        guard isTrustworthy else { return [] }
        var groups: [[(scalar: Unicode.Scalar, frame: Frame)]] = [[]]
        for (scalar, frame) in zip(scalars, glyphs) {
            let isApart = groups.last?.last.map { Self.areApart($0.frame, frame) } ?? false
            if scalar.properties.isWhitespace || isApart { groups.append([]) }
            if !scalar.properties.isWhitespace { groups[groups.count - 1].append((scalar, frame)) }
        }
        var turns = 0
        return groups.compactMap { glyphs in
            guard let first = glyphs.first?.frame, let last = glyphs.last?.frame else { return nil }
            let (across, down) = (last.centreX - first.centreX, last.centreY - first.centreY)
            if glyphs.count > 1 { turns = abs(across) >= abs(down) ? (across >= 0 ? 0 : 2) : (down > 0 ? 1 : 3) }
            let ink = Frame(around: glyphs.map(\.frame))
            let size = turns % 2 == 0 ? ink : ink.transposed
            let placed = PlacedWord(
                text: String(String.UnicodeScalarView(glyphs.map(\.scalar))), centreX: ink.centreX,
                centreY: ink.centreY, length: size.width, height: size.height, turns: turns)
            return PageWord(placed: placed, parts: [ink])
        }
    }
}
