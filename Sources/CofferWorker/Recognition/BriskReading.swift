import CTesseract

/// Reads a page of crisp type in about two thirds of the time.
///
/// Tesseract's network takes time by a line's length over its height, and knows narrow type well. So it is given a
/// smaller, narrowed copy, and only numbers and doubtful words are read again as they are.
struct BriskReading {
    private let picture: Picture
    private let letterHeight: Double
    private let engine: Tesseract
    private let scale: Double
    private let layout: Tesseract.Layout

    private static let narrowing = 0.72
    /// The height in pixels that the smaller letters keep.
    private static let smallLetters = 14.0
    /// With fewer letters, the trial costs what it could save.
    private static let fewestLetters = 800.0
    private static let sure = 85.0

    /// Nil unless the page has much text, and a few of its lines read surely when narrowed.
    init?(of picture: Picture, letterHeight: Double, runs: [LetterRun], engine: Tesseract) throws {
        let long = runs.filter { !$0.isLight && $0.span >= 10 }.sorted { $0.letterHeight < $1.letterHeight }
        guard long.count >= 10, long.reduce(0, { $0 + $1.weight }) >= Self.fewestLetters else { return nil }
        (self.picture, self.letterHeight, self.engine) = (picture, letterHeight, engine)
        layout = Self.isOneColumn(runs.filter { !$0.isLight }) ? .column : .page
        let samples = [1, 3, 6].map { long[long.count * $0 / 10] }
        guard samples[0].letterHeight >= Self.smallLetters else { return nil }
        scale = Self.smallLetters / samples[0].letterHeight
        for run in samples {
            let line = try Self.narrowed(run.shortened(to: 24).cutOut(of: picture), scale: Self.smallLetters / 26)
            // The words at its ends are cut.
            let words = engine.read(line, as: .line).flatMap(\.words).dropFirst().dropLast()
            guard words.isEmpty || RecognizedLine(words: Array(words)).confidence >= Self.sure else { return nil }
        }
    }

    /// Nil if too much was doubtful after all.
    func lines() throws -> [RecognizedLine]? {
        let small = try Self.narrowed(picture, scale: scale)
        let (across, down) = (picture.width / small.width, picture.height / small.height)
        let lines = engine.read(small, as: layout, resolution: max(150, letterHeight * scale * 12.5))
        let words = lines.flatMap(\.words)
        guard words.count(where: { $0.confidence < Self.sure }) * 5 < words.count else { return nil }
        return try lines.map { line in
            RecognizedLine(
                words: try line.words.flatMap { word in
                    let frame = Frame(
                        left: word.frame.left * across, top: word.frame.top * down, width: word.frame.width * across,
                        height: word.frame.height * down)
                    return try checked(RecognizedWord(text: word.text, confidence: word.confidence, frame: frame))
                })
        }
    }

    /// The word, or what reads more surely in its place. No dictionary vouches for a number.
    private func checked(_ word: RecognizedWord) throws -> [RecognizedWord] {
        guard word.confidence < Self.sure || word.text.count(where: \.isNumber) >= 2 else { return [word] }
        let (near, margin) = (word.frame.grown(by: 3), 10.0)
        let cut = try picture.cropped(to: near).withFullContrast()
        let framed = try cut.cropped(to: Frame(left: 0, top: 0, width: cut.width, height: cut.height).grown(by: margin))
        let again = RecognizedLine(words: engine.read(framed, as: .line).flatMap(\.words))
        guard again.confidence > word.confidence else { return [word] }
        return again.words.map {
            RecognizedWord(
                text: $0.text, confidence: $0.confidence,
                frame: $0.frame.moved(x: near.left - margin, y: near.top - margin))
        }
    }

    /// Whether no gutter runs down the text, so that its layout needs no analysis.
    private static func isOneColumn(_ runs: [LetterRun]) -> Bool {
        let frames = runs.map { Frame(around: $0.letters) }
        let all = Frame(around: frames)
        let crossings = stride(from: 0.2, through: 0.8, by: 0.01).map { share in
            frames.count { ($0.left...$0.right).contains(all.left + all.width * share) }
        }
        return (crossings.min() ?? 0) * 3 > crossings.max() ?? 0
    }

    private static func narrowed(_ picture: Picture, scale: Double) throws -> Picture {
        try Picture(pixScaleGeneral(picture.pix, Float(scale * narrowing), Float(scale), 0, 0))
    }
}
