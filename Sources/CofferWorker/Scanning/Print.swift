/// The runs in a picture that look printed: several marks in line, on a plain ground. It needs no OCR.
struct Print {
    /// Where each run's ends lie, and roughly how many letters it has.
    private(set) var lines: [(ends: [Point], letters: Double)] = []
    /// The usual tone of the ground, or nil if there is no print.
    private(set) var ground: Int?

    /// This many marks line up by chance in any foliage, so a line counts only for those beyond them.
    private static let chanceLetters = 4.0
    /// One line of five words, or several shorter ones. A shop sign has less.
    private static let fewestLetters = 18.0
    private static let mostRuns = 400

    init(among runs: [LetterRun], in picture: Picture) throws {
        let pixels = try GreyPixels(picture)
        var grounds: [Int] = []
        let long = runs.filter { $0.span >= 3 }.map { (run: $0, letters: $0.weight) }.sorted { $0.letters > $1.letters }
        for (run, letters) in long.prefix(Self.mostRuns) {
            let marks = run.letters
            guard marks.count >= 5, let first = marks.first, let last = marks.last, run.alignment >= 0.7 else {
                continue
            }
            let middle = marks.dropFirst(max(0, marks.count - 8) / 2).prefix(8)
            let tones = pixels.tones(
                in: middle.map { $0.grown(by: max(2, run.letterHeight / 3)) }, step: max(1, Int(run.letterHeight / 10)))
            guard tones.contrast >= 24, tones.hasPlainGround(underLightMarks: run.isLight) else { continue }
            lines.append(([first, last].map { Point(x: $0.centreX, y: $0.centreY) }, letters))
            grounds.append(run.isLight ? tones.low : tones.high)
        }
        ground = grounds.isEmpty ? nil : grounds.sorted()[grounds.count / 2]
    }

    var letters: Double { lines.reduce(0) { $0 + $1.letters } }
    var fillsPage: Bool { lines.reduce(0) { $0 + max(0, $1.letters - Self.chanceLetters) } >= Self.fewestLetters }

    /// How much of it lies within `outline`, from 0 to 1.
    func share(within outline: Quadrilateral) -> Double {
        lines.isEmpty ? 1 : lines.reduce(0) { $0 + ($1.ends.allSatisfy(outline.contains) ? $1.letters : 0) } / letters
    }
}
