import CTesseract
import Glibc

/// A straight line through a picture, and how much of an edge runs along each part of it.
struct EdgeLine {
    /// The points of the line are those whose product with `normal` is `distance`.
    let normal: Point, distance: Double
    /// Running totals of the edge's strength, a pixel apart. Empty for a side of the picture itself.
    var totals: [Double] = []

    var direction: Point { Point(x: -normal.y, y: normal.x) }
    var isFrame: Bool { totals.isEmpty }

    /// The edge's mean strength between two points of the line, from 0 to 1.
    func strength(from start: Point, to end: Point) -> Double {
        func index(_ point: Point) -> Int {
            min(totals.count - 1, max(0, Int(point.dot(direction)) + totals.count / 2))
        }
        return abs(totals[index(end)] - totals[index(start)]) / max(1, (end - start).length)
    }

    /// Nil if they meet at less than 45 degrees, as no two sides of a photographed sheet do.
    func crossing(_ other: EdgeLine) -> Point? {
        let sine = normal.cross(other.normal)
        return abs(sine) < 0.7 ? nil : (direction * other.distance - other.direction * distance) * (1 / sine)
    }
}

/// The edges between areas of a small picture, in brightness or in warmth of colour. Print leaves none.
struct EdgeMap {
    let width: Int, height: Int
    /// Red, green and blue, without print.
    private let channels: [GreyPixels]
    /// For each pixel on an edge, the change per pixel across it. Zero elsewhere.
    private var slopes: [Point]
    private var edgePixels: [(place: Point, slope: Point)] = []

    private static let faintest = 1.0, strong = 4.0
    /// How far, in pixels, paper may bend away from a straight line.
    private static let play = 3
    private static let mostLines = 24

    init(of colour: Picture) throws {
        let closed = try Picture(pixColorMorph(colour.pix, Int32(L_MORPH_CLOSE), 5, 5))
        let plain = try Picture(pixBlockconv(closed.pix, 1, 1))
        channels = try plain.channels().map(GreyPixels.init)
        let (red, green, blue) = (channels[0], channels[1], channels[2])
        (width, height) = (red.width, red.height)
        var all = [Point](repeating: Point(x: 0, y: 0), count: width * height)
        var sizes = [Double](repeating: 0, count: all.count)
        slopes = all
        guard min(width, height) > 8 else { return }
        for y in 2..<height - 2 {
            for x in 2..<width - 2 {
                func slope(_ of: GreyPixels) -> Point {
                    let (falling, rising) = (of[x + 1, y + 1] - of[x - 1, y - 1], of[x + 1, y - 1] - of[x - 1, y + 1])
                    return Point(
                        x: Double(of[x + 1, y] - of[x - 1, y] + falling + rising) / 6,
                        y: Double(of[x, y + 1] - of[x, y - 1] + falling - rising) / 6)
                }
                let (brightness, warmth) = (slope(green), slope(red) - slope(blue))
                all[y * width + x] = brightness.length > warmth.length ? brightness : warmth
                sizes[y * width + x] = all[y * width + x].length
            }
        }
        for index in all.indices where sizes[index] >= Self.faintest {
            let step = abs(all[index].x) > abs(all[index].y) ? 1 : width
            guard sizes[index] >= sizes[index - step], sizes[index] > sizes[index + step] else { continue }
            slopes[index] = all[index]
            edgePixels.append((Point(x: Double(index % width) + 0.5, y: Double(index / width) + 0.5), all[index]))
        }
    }

    /// How bright a place is, and how much more red than blue for that brightness.
    func colour(at place: Point) -> (brightness: Double, warmth: Double) {
        let levels = channels.map { Double($0[Int(place.x), Int(place.y)]) }
        return (levels[1], (levels[0] - levels[2]) / (levels[1] + 20))
    }

    private var reach: Int { Int(Point(x: Double(width), y: Double(height)).length) + 1 }

    /// The longest straight edges, by a Hough transform.
    func lines() -> [EdgeLine] {
        let normals = (0..<180).map { Point(x: cos(Double($0) * .pi / 180), y: sin(Double($0) * .pi / 180)) }
        let (reach, bins) = (reach, reach + 1)
        var votes = [Double](repeating: 0, count: 180 * bins)
        for (place, slope) in edgePixels {
            let degrees = Int((atan2(slope.y, slope.x) * 180 / .pi).rounded()) + 360
            let weight = min(1, slope.length / Self.strong)
            for near in degrees - 6...degrees + 6 {
                votes[near % 180 * bins + (Int(place.dot(normals[near % 180])) + reach) / 2] += weight
            }
        }
        var lines: [EdgeLine] = []
        var anchors: [Point] = []
        for peak in votes.indices.filter({ votes[$0] >= 12 }).sorted(by: { votes[$0] > votes[$1] }).prefix(1500) {
            let rough = EdgeLine(normal: normals[peak / bins], distance: Double(peak % bins * 2 - reach) + 1)
            // One edge gives many peaks, whose lines cross it at small angles.
            let isKnown = zip(lines, anchors).contains { line, anchor in
                let sine = abs(line.normal.cross(rough.normal))
                return sine < 0.13 && abs(anchor.dot(rough.normal) - rough.distance) < 5 + sine * 80
            }
            guard !isKnown, let (line, anchor) = fitted(to: rough) else { continue }
            lines.append(line)
            anchors.append(anchor)
            if lines.count == Self.mostLines { break }
        }
        return lines
    }

    /// The line through the edge pixels that lie along `rough`, and their centre.
    private func fitted(to rough: EdgeLine) -> (EdgeLine, Point)? {
        let found = trace(rough).compactMap { $0 }
        let total = found.reduce(0) { $0 + $1.strength }
        guard total > 0 else { return nil }
        let centre = found.reduce(Point(x: 0, y: 0)) { $0 + $1.place * ($1.strength / total) }
        var (spread, drift) = (1.0, 0.0)
        for (place, strength) in found {
            let along = (place - centre).dot(rough.direction)
            spread += strength * along * along
            drift += strength * along * (place - centre).dot(rough.normal)
        }
        let tilted = rough.normal - rough.direction * (drift / spread)
        let normal = tilted.unit
        var line = EdgeLine(normal: normal, distance: centre.dot(normal))
        line.totals = trace(line).reduce(into: [0]) { $0.append(($0.last ?? 0) + ($1?.strength ?? 0)) }
        return (line, centre)
    }

    /// At each step along a line, the strongest edge pixel nearby that runs the same way.
    private func trace(_ line: EdgeLine) -> [(place: Point, strength: Double)?] {
        (-reach..<reach).map { step in
            let onLine = line.normal * line.distance + line.direction * Double(step)
            guard onLine.x >= 0, onLine.y >= 0, onLine.x < Double(width), onLine.y < Double(height) else { return nil }
            var best: (place: Point, size: Double)?
            for offset in -Self.play...Self.play {
                let place = onLine + line.normal * Double(offset)
                let (x, y) = (Int(place.x), Int(place.y))
                guard x >= 0, y >= 0, x < width, y < height else { continue }
                let slope = slopes[y * width + x]
                let size = abs(slope.dot(line.normal))
                if size > best?.size ?? 0, abs(slope.cross(line.normal)) < size * 0.35 {
                    best = (Point(x: Double(x) + 0.5, y: Double(y) + 0.5), size)
                }
            }
            return best.map { ($0.place, min(1, $0.size / Self.strong)) }
        }
    }
}
