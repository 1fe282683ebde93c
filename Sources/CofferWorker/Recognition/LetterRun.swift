import Glibc

/// Marks of similar size in a straight row, which may be part of a line of text.
struct LetterRun {
    /// The run goes down the picture, as on a page that lies on its side.
    let isVertical: Bool
    /// The marks are lighter than their surroundings.
    let isLight: Bool
    /// In order along the run, with the axes swapped if it is vertical.
    private let marks: [Frame]
    /// The median height of the marks.
    let letterHeight: Double
    private let slope: Double
    private let centre: (x: Double, y: Double)

    /// Nil if the marks are too few, or too ragged, for text.
    init?(marks: [Frame], isVertical: Bool, isLight: Bool) {
        guard marks.count >= 3 else { return nil }
        let count = Double(marks.count)
        let centre = (x: marks.reduce(0) { $0 + $1.centreX } / count, y: marks.reduce(0) { $0 + $1.centreY } / count)
        let spread = marks.reduce(0) { $0 + ($1.centreX - centre.x) * ($1.centreX - centre.x) }
        let slope = marks.reduce(0) { $0 + ($1.centreX - centre.x) * ($1.centreY - centre.y) } / max(1, spread)
        let wobble = marks.reduce(0) { $0 + abs($1.centreY - centre.y - slope * ($1.centreX - centre.x)) } / count
        self.marks = marks
        self.isVertical = isVertical
        self.isLight = isLight
        self.centre = centre
        self.slope = slope
        letterHeight = marks.map(\.height).sorted()[marks.count / 2]
        guard span >= 2, wobble <= letterHeight * 0.22, abs(slope) < 1 else { return nil }
    }

    /// Its length in letter heights.
    var span: Double { length / letterHeight }

    /// Roughly how many letters it has. Sparse rows, which line up by chance, count for less.
    var weight: Double { min(Double(marks.count) * 2, marks.reduce(0) { $0 + $1.width } / letterHeight * 1.5) }

    /// How far it is tilted clockwise, in radians.
    var tilt: Double { isVertical ? -atan(slope) : atan(slope) }

    /// The share of its marks that stand on one line, or hang from one.
    var alignment: Double {
        let shares = [\Frame.bottom, \.top].map { edge in
            let offsets = marks.map { $0[keyPath: edge] - slope * $0.centreX }.sorted()
            return offsets.count { abs($0 - offsets[offsets.count / 2]) <= max(1, letterHeight * 0.12) }
        }
        return Double(shares.max() ?? 0) / Double(marks.count)
    }

    /// Where its marks lie in the picture.
    var letters: [Frame] { isVertical ? marks.map(\.transposed) : marks }

    /// A part from its middle, with at most `count` marks.
    func shortened(to count: Int) -> LetterRun {
        let part = Array(marks.dropFirst(max(0, marks.count - count) / 2).prefix(count))
        return LetterRun(marks: part, isVertical: isVertical, isLight: isLight) ?? self
    }

    /// Cuts the run out as a level, dark-on-white line of the size that OCR reads best. A vertical run is turned
    /// clockwise.
    /// - Parameter withoutAccents: Paints out what stands above the small letters of an upright, dark run.
    func cutOut(of picture: Picture, withoutAccents: Bool = false) throws -> Picture {
        let offsets = marks.map { $0.centreY - centre.y - slope * ($0.centreX - centre.x) }
        let above = zip(marks, offsets).map { $1 - $0.height / 2 }.min() ?? 0
        let below = zip(marks, offsets).map { $1 + $0.height / 2 }.max() ?? 0
        let middleX = left + length / 2
        let middleY = centre.y + slope * (middleX - centre.x) + (above + below) / 2
        let band = (
            width: length * (1 + slope * slope).squareRoot() + letterHeight, height: below - above + letterHeight / 2
        )
        let reach = band.height + abs(slope) * band.width
        let around = Frame(left: middleX - band.width / 2, top: middleY - reach / 2, width: band.width, height: reach)

        var line = try picture.cropped(to: isVertical ? around.transposed : around)
        if withoutAccents, !isVertical, !isLight {
            for accent in accentFrames { line.erase(accent.moved(x: -around.left, y: -around.top)) }
        }
        if isLight { line = try line.inverted() }
        line = try line.turned(quartersClockwise: isVertical ? 1 : 0)
        if abs(slope) * length > 2 {
            line = try line.rotated(clockwise: -tilt)
            line = try line.cropped(
                to: Frame(
                    left: (line.width - band.width) / 2, top: (line.height - band.height) / 2, width: band.width,
                    height: band.height))
        }
        line = try line.scaled(by: min(26 / letterHeight, 8000 / line.width)).withFullContrast()
        return try line.cropped(to: Frame(left: 0, top: 0, width: line.width, height: line.height).grown(by: 10))
    }

    /// The space above each letter that has no ascender and is too wide to be an i.
    private var accentFrames: [Frame] {
        let small = marks.map(\.height).sorted()[marks.count / 4]
        return marks.filter { $0.height <= small * 1.2 && $0.width >= small * 0.55 }.map {
            Frame(left: $0.left, top: $0.top - small * 0.6 - 1, width: $0.width, height: small * 0.6)
        }
    }

    private var left: Double { marks.first?.left ?? 0 }
    private var length: Double { (marks.last?.right ?? 0) - left }
}
