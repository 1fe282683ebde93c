/// A place in a picture, or a step between two.
struct Point {
    var x: Double, y: Double

    var length: Double { (x * x + y * y).squareRoot() }
    var unit: Point { self * (1 / length) }

    static func + (a: Point, b: Point) -> Point { Point(x: a.x + b.x, y: a.y + b.y) }
    static func - (a: Point, b: Point) -> Point { Point(x: a.x - b.x, y: a.y - b.y) }
    static func * (a: Point, factor: Double) -> Point { Point(x: a.x * factor, y: a.y * factor) }

    func dot(_ other: Point) -> Double { x * other.x + y * other.y }
    /// Positive if `other` turns clockwise from this.
    func cross(_ other: Point) -> Double { x * other.y - y * other.x }
}

/// The outline of a rectangular sheet, as a camera saw it.
struct Quadrilateral {
    /// Clockwise. The side from the first to the second is the one that most faces up.
    let corners: [Point]

    /// Nil unless there are four that go round a convex shape, either way.
    init?(_ points: [Point]) {
        guard points.count == 4 else { return nil }
        let steps = Self.sides(between: points)
        let turns = zip(steps, steps[1...] + steps[..<1]).map { $0.cross($1) }
        guard turns.allSatisfy({ $0 > 0 }) || turns.allSatisfy({ $0 < 0 }) else { return nil }
        let round = turns[0] > 0 ? points : points.reversed()
        let levels = Self.sides(between: round).map { $0.x / $0.length }
        let first = levels.indices.max { levels[$0] < levels[$1] } ?? 0
        corners = Array(round[first...] + round[..<first])
    }

    private init(unchecked corners: [Point]) { self.corners = corners }

    private static func sides(between points: [Point]) -> [Point] {
        [points[1] - points[0], points[2] - points[1], points[3] - points[2], points[0] - points[3]]
    }

    private var sides: [Point] { Self.sides(between: corners) }

    var area: Double { (corners[2] - corners[0]).cross(corners[3] - corners[1]) / 2 }

    /// Whether some corner is more than two degrees from square.
    var isSlanted: Bool {
        let units = sides.map(\.unit)
        return zip(units, units.dropFirst()).contains { abs($0.dot($1)) > 0.035 }
    }

    func contains(_ point: Point) -> Bool {
        zip(corners, sides).allSatisfy { corner, side in side.cross(point - corner) >= 0 }
    }

    func scaled(by factor: Double) -> Quadrilateral { Quadrilateral(unchecked: corners.map { $0 * factor }) }

    /// Enlarged about its middle.
    func grown(by factor: Double) -> Quadrilateral {
        let middle = corners.reduce(Point(x: 0, y: 0), +) * 0.25
        return Quadrilateral(unchecked: corners.map { middle + ($0 - middle) * factor })
    }

    /// The projection of the unit square onto it: (u, v) goes to (`across` u + `down` v + first corner) / w, where w is
    /// `depth`.x u + `depth`.y v + 1.
    var projection: (across: Point, down: Point, depth: Point) {
        let (right, bottom) = (corners[1] - corners[2], corners[3] - corners[2])
        let bend = corners[0] - corners[1] + corners[2] - corners[3]
        let depth = Point(x: bend.cross(bottom), y: right.cross(bend)) * (1 / right.cross(bottom))
        return (corners[1] * (1 + depth.x) - corners[0], corners[3] * (1 + depth.y) - corners[0], depth)
    }

    /// Places spread evenly over it, `count` each way.
    func grid(_ count: Int) -> [Point] {
        let (across, down, depth) = projection
        let steps = (0..<count).map { (Double($0) + 0.5) / Double(count) }
        return steps.flatMap { (u: Double) -> [Point] in
            steps.map { (v: Double) -> Point in
                let place: Point = across * u + down * v
                return (place + corners[0]) * (1 / (depth.dot(Point(x: u, y: v)) + 1))
            }
        }
    }

    /// The size in pixels that gives the sheet its true proportions, and loses no detail of its nearest side.
    func flatSize(inPictureOf width: Double, by height: Double) -> (width: Double, height: Double) {
        let (across, down, depth) = projection
        let centre = Point(x: width / 2, y: height / 2)
        let (u, v) = (across - centre * depth.x, down - centre * depth.y)
        // The sheet's sides meet at a right angle, which fixes the focal length if both pairs converge. Otherwise a
        // phone's main lens is assumed.
        let long = max(width, height)
        let measured = (-u.dot(v) / (depth.x * depth.y)).squareRoot() / long
        let isSound = min(abs(depth.x), abs(depth.y)) > 0.04 && (0.5...2.5).contains(measured)
        let focal = (isSound ? measured : 0.8) * long
        let ratio = Point(x: u.length, y: depth.x * focal).length / Point(x: v.length, y: depth.y * focal).length
        let sides = sides.map(\.length)
        let flatHeight = max(sides[1], sides[3], max(sides[0], sides[2]) / ratio)
        return (flatHeight * ratio, flatHeight)
    }
}
