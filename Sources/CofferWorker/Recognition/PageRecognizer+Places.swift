import CTesseract
import CofferMessages
import Glibc

/// What OCR read on a page, with places.
struct RecognizedPage {
    /// In reading order. Then come lines that were read again, whose words may lie over earlier ones.
    var words: [PageWord] = []
    /// The quarter turns clockwise that set the writing upright.
    var quarterTurns = 0

    /// The surest reading of each place.
    var distinctWords: [PageWord] {
        var kept: [Int] = []
        // Among much writing a doubtful word is often right. Elsewhere it is a border or an icon.
        let least: Double = words.count { $0.confidence >= 75 } >= 10 ? 15 : 70
        let plausible = words.indices.filter { words[$0].confidence >= least }
        for index in plausible.sorted(by: { words[$0].confidence > words[$1].confidence }) {
            let ink = words[index].ink
            if !kept.contains(where: { words[$0].parts.contains { $0.holdsCentre(of: ink) } }) { kept.append(index) }
        }
        return kept.sorted().map { words[$0] }
    }
}

/// Reading for tools that need to know where words are. Unlike `read`, it throws if OCR cannot be done as asked.
extension PageRecognizer {
    /// - Parameter twice: Also reads it without its rules and layout, which finds other words in forms and photos.
    func locateWords(in picture: Picture, pixelsPerPoint: Double, twice: Bool) throws -> RecognizedPage {
        let runs = try TextSurvey.runs(in: picture, alsoVertical: true)
        guard !runs.isEmpty else { return RecognizedPage() }
        let engine = try requiredEngine()
        let pose = try PagePose(of: picture, runs: runs, engine: engine)
        guard pose.evidence > 0 || picture.isCleanPaper else { return RecognizedPage() }
        let (upright, letterHeight) = try pose.straighten(picture)
        var lines = try Self.firstLook(at: upright, letterHeight: letterHeight, engine: engine)
        let levelRuns = try TextSurvey.runs(in: upright, alsoVertical: false)
        lines += try Self.readAlone(levelRuns, in: upright, after: lines, engine: engine)
        if twice { lines += engine.read(try upright.withoutRules(longerThan: letterHeight * 3), as: .scattered) }

        let scale = letterHeight / pose.letterHeight
        // Levelling makes the picture larger.
        let wasLevelled = upright.width + upright.height > (picture.width + picture.height) * scale + 4
        let view = View(
            original: picture, read: upright, scale: scale, quarterTurns: pose.quarterTurns,
            tilt: wasLevelled ? pose.tilt : 0, pixelsPerPoint: pixelsPerPoint)
        return RecognizedPage(words: lines.flatMap(view.words), quarterTurns: pose.quarterTurns)
    }

    /// Reads the picture as it is, as anyone with Tesseract would.
    func locateWordsPlainly(in picture: Picture, quarterTurns: Int, pixelsPerPoint: Double) throws -> [PageWord] {
        let upright = try picture.turned(quartersClockwise: quarterTurns)
        let view = View(
            original: picture, read: upright, scale: 1, quarterTurns: quarterTurns, tilt: 0,
            pixelsPerPoint: pixelsPerPoint)
        return try Self.firstLook(at: upright, letterHeight: 24, engine: requiredEngine()).flatMap(view.words)
    }

    /// Reads each run with letters that no confident word covers. A search needs each word only once, and so `read`
    /// drops repeats and gives up early. A redaction needs every place.
    private static func readAlone(
        _ runs: [LetterRun], in picture: Picture, after lines: [RecognizedLine], engine: Tesseract
    ) throws -> [RecognizedLine] {
        let settled = lines.flatMap(\.words).filter(\.isConfident).map { $0.frame.grown(by: 2) }
        let open = runs.filter { run in
            let bounds = Frame(around: run.letters)
            let nearby = settled.filter { $0.overlap(with: bounds) != nil }
            let unread = run.letters.filter { letter in !nearby.contains { $0.holdsCentre(of: letter) } }
            return unread.reduce(0) { $0 + $1.width } >= run.letterHeight * 1.5
        }
        var (found, missesInARow) = ([RecognizedLine](), 0)
        for run in open.sorted(by: { $0.weight > $1.weight }).prefix(400) where missesInARow < 40 {
            let cut = try run.cutOut(of: picture, withoutAccents: !engine.knowsAccents)
            let words = engine.read(cut, as: .line).flatMap(\.words).filter { $0.confidence >= 40 }
            let line = RecognizedLine(words: words.map { run.locating($0, readFrom: cut) })
            missesInARow = line.evidence > 0 ? 0 : missesInARow + 1
            if line.length >= 3 { found.append(line) }
        }
        return found.sorted { $0.words.first?.frame.top ?? 0 < $1.words.first?.frame.top ?? 0 }
    }

    private func requiredEngine() throws -> Tesseract {
        let installed = TrainedData().installedLanguages()
        if let missing = languages.first(where: { !installed.contains($0) }) {
            throw ToolRefusal("the OCR language \(missing.text) is not installed")
        }
        guard !languages.isEmpty, let engine = loadedEngine(for: languages) else { throw WorkerFault.noRecognition }
        return engine
    }
}

/// Leads back from the picture that was read to the page. It was scaled, turned and levelled about its centre.
private struct View {
    let original: Picture, read: Picture
    let scale: Double
    let quarterTurns: Int
    let tilt: Double
    let pixelsPerPoint: Double

    func words(of line: RecognizedLine) -> [PageWord] {
        let (turns, unit) = (-quarterTurns & 3, scale * pixelsPerPoint)
        let angle = tilt + Double(turns) * .pi / 2
        let (cosine, sine) = (cos(angle), sin(angle))
        func onPage(_ x: Double, _ y: Double) -> (x: Double, y: Double) {
            let (across, down) = ((x - read.width / 2) / unit, (y - read.height / 2) / unit)
            return (
                original.width / 2 / pixelsPerPoint + across * cosine - down * sine,
                original.height / 2 / pixelsPerPoint + across * sine + down * cosine
            )
        }
        // Words of one size on one line are what makes an extractor keep them together.
        let frames = line.words.map(\.frame)
        let height = frames.map(\.height).sorted().dropFirst(frames.count * 2 / 3).first ?? 0
        return line.words.enumerated().map { index, word in
            let near = frames[max(0, index - 3)..<min(frames.count, index + 4)].map(\.centreY).sorted()
            let middle = near[near.count / 2]
            let frame = word.frame
            let type = onPage(frame.centreX, abs(middle - frame.centreY) < height / 2 ? middle : frame.centreY)
            let count = tilt == 0 ? 1 : Int(Int32(pixels: max(1, frame.width / max(1, frame.height) / 1.5)))
            let step = frame.width / Double(count)
            let parts = (0..<count).map { part in
                let centre = onPage(frame.left + (Double(part) + 0.5) * step, frame.centreY)
                return Frame(
                    centreX: centre.x, centreY: centre.y, width: (step * abs(cosine) + frame.height * abs(sine)) / unit,
                    height: (step * abs(sine) + frame.height * abs(cosine)) / unit)
            }
            return PageWord(
                placed: PlacedWord(
                    text: word.text, centreX: type.x, centreY: type.y, length: frame.width / unit,
                    height: height / unit, turns: turns),
                parts: parts, confidence: word.confidence)
        }
    }
}

extension LetterRun {
    /// A word that was read from a level run's `cutOut`, with its frame in the picture that the run is in.
    fileprivate func locating(_ word: RecognizedWord, readFrom line: Picture) -> RecognizedWord {
        let bounds = Frame(around: letters)
        let scale = (bounds.width + letterHeight) / max(1, line.width - 20)
        let (left, width) = (bounds.centreX + (word.frame.left - line.width / 2) * scale, word.frame.width * scale)
        let within = letters.filter { $0.right >= left && $0.left <= left + width }
        let band = within.isEmpty ? bounds : Frame(around: within)
        return RecognizedWord(
            text: word.text, confidence: word.confidence,
            frame: Frame(left: left, top: band.top, width: width, height: band.height))
    }
}

extension Picture {
    /// Paints out level and upright lines, since OCR skips the words that touch them.
    fileprivate func withoutRules(longerThan length: Double) throws -> Picture {
        let length = Int32(pixels: min(400, max(31, length))) | 1
        return try [(length, 1), (1, length)].reduce(self) { picture, size in
            let rules = try Picture(pixCloseGray(pix, size.0, size.1))
            let light = try Picture(pixErodeGray(rules.pix, 3, 3)).inverted()
            return try Picture(pixAddGray(nil, picture.pix, light.pix))
        }
    }
}
