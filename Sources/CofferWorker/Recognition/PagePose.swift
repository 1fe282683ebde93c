/// How the writing lies in a picture, found by reading a few of its longest runs each way up.
///
/// That takes a fraction of the time of Tesseract's own orientation detection, needs only a few words, and also
/// tells writing from foliage or brickwork.
struct PagePose {
    /// The quarter turns clockwise that set the writing upright.
    var quarterTurns = 0
    /// The tilt that remains after them, clockwise in radians.
    var tilt = 0.0
    var isLightOnDark = false
    /// The usual height of a letter, and that of the smaller ones, in pixels.
    var letterHeight = 24.0, smallLetterHeight = 24.0
    /// How many letters were read with confidence.
    var evidence = 0

    private static let runsTried = 6
    /// With this much evidence, no other pose is tried.
    private static let convincing = 20
    /// Enlarging a picture beyond this costs more time than it gains words.
    private static let mostEnlargedPixels = 16_000_000.0
    /// Tesseract follows lines that slope this little, about 1.4 degrees.
    private static let harmlessTilt = 0.025

    /// The pose in which `runs` read best, or the upright one if none reads at all.
    init(of picture: Picture, runs: [LetterRun], engine: Tesseract) throws {
        let groups = Dictionary(grouping: runs) { [$0.isVertical, $0.isLight] }.values
            .map { $0.sorted { $0.weight > $1.weight } }
            .sorted { Self.promise(of: $0) > Self.promise(of: $1) }
        for group in groups {
            guard let first = group.first else { continue }
            var evidence = [0, 0]
            var isSettled = false
            for run in group.prefix(Self.runsTried) where !isSettled {
                let line = try run.shortened(to: 30).cutOut(of: picture)
                for half in 0...1 {
                    let read = engine.read(try line.turned(quartersClockwise: half * 2), as: .line)
                    let (found, all) = (read.reduce(0) { $0 + $1.evidence }, read.reduce(0) { $0 + $1.length })
                    // Many digits also read well upside down, so only words show that the other way is needless.
                    let letters = read.reduce(0) { $0 + $1.text.count(where: \.isLetter) }
                    evidence[half] += found
                    if found * 10 >= all * 8, letters >= 10 { break }
                }
                isSettled = (0...1).contains { evidence[$0] >= Self.convincing && evidence[$0] >= evidence[1 - $0] * 3 }
            }
            for half in 0...1 {
                let turns = (first.isVertical ? 1 : 0) + half * 2
                // Most pictures are upright, so another pose must be clearly better.
                let score = turns == 0 && !first.isLight ? evidence[half] : evidence[half] * 2 / 3
                if score > self.evidence { self = PagePose(group, quarterTurns: turns, evidence: score) }
            }
            if isSettled { return }
        }
    }

    private init(_ runs: [LetterRun], quarterTurns: Int, evidence: Int) {
        self.quarterTurns = quarterTurns
        self.evidence = evidence
        isLightOnDark = runs.first?.isLight ?? false
        // Long runs count most: short ones are often specks, and their slope is unsure.
        let long = Array(runs.prefix(max(10, runs.count / 2)))
        tilt = Self.quantile(0.5, of: \.tilt, in: long)
        letterHeight = Self.quantile(0.5, of: \.letterHeight, in: long)
        smallLetterHeight = Self.quantile(0.15, of: \.letterHeight, in: long)
    }

    /// The picture with its writing upright, level, dark on light and of a size that OCR reads well, and the height
    /// of its letters.
    func straighten(_ original: Picture) throws -> (picture: Picture, letterHeight: Double) {
        var picture = isLightOnDark ? try original.inverted() : original
        if !picture.isCleanPaper { picture = picture.withEvenLight(letterHeight: letterHeight) }
        var scale = letterHeight < 16 ? min(4, 22 / letterHeight) : smallLetterHeight > 28 ? 23 / smallLetterHeight : 1
        let room = Picture.largestScale(width: picture.width, height: picture.height, pixels: Self.mostEnlargedPixels)
        scale = min(scale, max(1, room))
        if scale != 1 { picture = try picture.scaled(by: scale) }
        picture = try picture.turned(quartersClockwise: quarterTurns)
        // Rotating grows the picture, which a long strip cannot afford.
        let fits = max(picture.width, picture.height) < Picture.longestSide / 2
        if abs(tilt) > Self.harmlessTilt, fits { picture = try picture.rotated(clockwise: -tilt) }
        return (picture, letterHeight * scale)
    }

    private static func promise(of runs: [LetterRun]) -> Double {
        let weight = runs.prefix(40).reduce(0) { $0 + $1.weight }
        // The gaps inside and between dark letters form light runs of their own.
        return runs.first?.isLight == true ? weight / 2 : weight
    }

    private static func quantile(_ rank: Double, of measure: (LetterRun) -> Double, in runs: [LetterRun]) -> Double {
        var remaining = runs.reduce(0) { $0 + $1.weight } * rank
        for run in runs.sorted(by: { measure($0) < measure($1) }) {
            remaining -= run.weight
            if remaining <= 0 { return measure(run) }
        }
        return runs.last.map(measure) ?? 0
    }
}
