import Glibc

/// Finds the sheet in a photo: the four straight edges that best enclose its print.
enum PageFinder {
    private typealias Candidate = (sides: [EdgeLine], corners: [Point], score: Double)

    private static let side = 400.0
    /// A side with a weaker edge than this counts against an outline.
    private static let usualStrength = 0.4
    private static let weakestSide = 0.35

    /// Nil if no sheet stands out. It may run out of the photo on one side, or on two that face each other.
    static func outline(in colour: Raster, around print: Print) throws -> Quadrilateral? {
        let scale = min(1, side / Double(max(colour.width, colour.height)))
        guard Double(min(colour.width, colour.height)) * scale >= 32 else { return nil }
        let edges = try EdgeMap(of: colour.stretched(across: scale, down: scale).flattened().colourPicture())
        let (width, height) = (Double(edges.width), Double(edges.height))
        let (across, down) = (Point(x: 1, y: 0), Point(x: 0, y: 1))
        let frame = [(across, 0), (across, width), (down, 0), (down, height)].map { EdgeLine(normal: $0, distance: $1) }
        let bounds = Frame(left: 0, top: 0, width: width, height: height).grown(by: side / 10)

        let inked = print.lines.map { edges.colour(at: ($0.ends[0] + $0.ends[1]) * (scale / 2)) }

        let lines = edges.lines()
        var best: (sides: [EdgeLine], score: Double)?
        for (sides, corners, score) in candidates(among: lines + frame, within: bounds).prefix(1000) {
            guard score > best?.score ?? 0 else { break }
            guard let small = Quadrilateral(corners), small.area >= width * height * (print.fillsPage ? 0.04 : 0.15)
            else { continue }
            let outline = small.scaled(by: 1 / scale)
            // Some print may be on a keyboard or another sheet, but cutting any off is a last resort.
            let share = print.share(within: outline)
            guard share >= 0.85 else { continue }
            // A table or a mat has longer edges than the sheet on it. Up to a fifth of a sheet may be pictures.
            let paper = min(1, paperShare(of: small, in: edges, like: inked) / 0.8)
            let weighed = score * pow(share, 4) * pow(paper, 3)
            if weighed > best?.score ?? 0 { best = (sides, weighed) }
        }
        guard let sides = best.map({ extended($0.sides, to: lines) }), let outline = Quadrilateral(within: sides) else {
            return nil
        }
        let rows = print.lines.map { (start: $0.ends[0] * scale, end: $0.ends[1] * scale) }
        return (completed(sides, of: outline, along: rows) ?? outline).scaled(by: 1 / scale)
    }

    /// Moves each side out to a further edge if both its neighbours run on to there. What lies between is part of
    /// the sheet, in a shadow or in a letterhead's colour.
    private static func extended(_ found: [EdgeLine], to lines: [EdgeLine]) -> [EdgeLine] {
        var sides = found
        for index in sides.indices {
            for line in lines where abs(line.normal.dot(sides[index].normal)) > 0.75 {
                var wider = sides
                wider[index] = line
                let neighbours = [sides[(index + 1) % 4], sides[(index + 3) % 4]].filter { !$0.isFrame }
                let (old, new) = (neighbours.compactMap(sides[index].crossing), neighbours.compactMap(line.crossing))
                guard old.count == 2, new.count == 2, let inner = Quadrilateral(within: sides),
                    let outer = Quadrilateral(within: wider), inner.grown(by: 0.98).corners.allSatisfy(outer.contains),
                    line.strength(from: new[0], to: new[1]) >= 0.6
                else { continue }
                let runsOn = zip(neighbours, zip(old, new)).allSatisfy { (side: EdgeLine, part: (Point, Point)) in
                    let step: Point = part.1 - part.0
                    // The grain of a table also runs on, but more faintly.
                    let own = sides[(index + 2) % 4].crossing(side).map { side.strength(from: $0, to: part.0) } ?? 1
                    return step.length > 6 && side.strength(from: part.0, to: part.1) >= max(0.55, own * 0.7)
                }
                if runsOn { sides = wider }
            }
        }
        return sides
    }

    /// How much of an outline has the colour of the paper under the print, in light or in shade.
    private static func paperShare(
        of outline: Quadrilateral, in edges: EdgeMap, like inked: [(brightness: Double, warmth: Double)]
    ) -> Double {
        guard inked.count >= 3 else { return 1 }
        let (brightness, warmths) = (inked.map(\.brightness).sorted(), inked.map(\.warmth).sorted())
        let (few, most) = (inked.count / 8, inked.count - 1 - inked.count / 8)
        let places = outline.grid(10)
        let paper = places.map(edges.colour).count {
            $0.brightness >= brightness[few] * 0.4 && $0.brightness <= brightness[most] * 1.5
                && $0.warmth >= warmths[few] - 0.07 && $0.warmth <= warmths[most] + 0.07
        }
        return Double(paper) / Double(places.count)
    }

    /// Turns each side that is the photo's own to follow the sheet, beyond all that shows of it. Left as it is, it
    /// would shear the print.
    private static func completed(
        _ sides: [EdgeLine], of outline: Quadrilateral, along rows: [(start: Point, end: Point)]
    ) -> Quadrilateral? {
        let middle = outline.grid(1)[0]
        let squared = sides.indices.map { index -> EdgeLine in
            guard sides[index].isFrame else { return sides[index] }
            let (last, next) = (sides[(index + 3) % 4].direction, sides[(index + 1) % 4].direction)
            let sum = last.dot(next) > 0 ? last + next : last - next
            let opposite = sides[(index + 2) % 4]
            let side = sides[index]
            func gap(_ point: Point) -> Double { abs(side.normal.dot(point) - side.distance) }
            let nearest = rows.sorted { gap($0.start) < gap($1.start) }.prefix(max(3, rows.count / 2))
                .map { $0.end - $0.start }.filter { abs($0.dot(side.normal)) < $0.length * 0.5 }
            let row = nearest.reduce(Point(x: 0, y: 0), +)
            let axis =
                nearest.count >= 3 ? Point(x: -row.y, y: row.x).unit : opposite.isFrame ? sum.unit : opposite.normal
            let outward = side.normal * (side.distance - side.normal.dot(middle))
            let normal = axis.dot(outward) > 0 ? axis : axis * -1
            return EdgeLine(normal: normal, distance: outline.corners.map(normal.dot).max() ?? 0)
        }
        return Quadrilateral(within: squared)
    }

    /// Whether the paper reaches most of the picture's rim, as in a flat scan or a screenshot. What looks like a
    /// sheet there is a box or picture on the page.
    static func isAllPage(_ picture: Picture, print: Print, glance: FirstGlance) throws -> Bool {
        let paper = print.ground ?? picture.level(atRank: 0.75)
        guard paper >= 200 || glance.isDrawn else { return false }
        let pixels = try GreyPixels(picture)
        let (insetX, insetY) = (pixels.width / 100, pixels.height / 100)
        let rim = (0..<100).flatMap { step in
            let (x, y) = (pixels.width * step / 100, pixels.height * step / 100)
            return [
                pixels[x, insetY], pixels[x, pixels.height - 1 - insetY], pixels[insetX, y],
                pixels[pixels.width - 1 - insetX, y],
            ]
        }
        // The lightest of the ground's pixels give `paper`, so a scanner's noise lies below it.
        return rim.count { (-14...6).contains($0 - paper) } * 100 >= rim.count * 55
    }

    /// The outlines that the lines form, best first.
    private static func candidates(among lines: [EdgeLine], within bounds: Frame) -> [Candidate] {
        let crossings = lines.map { line in
            lines.map { line.crossing($0).flatMap { bounds.contains(x: $0.x, y: $0.y) ? $0 : nil } }
        }
        let opposites = lines.indices.flatMap { first in
            (0..<first).filter { abs(lines[first].normal.dot(lines[$0].normal)) > 0.75 }.map { (first, $0) }
        }
        var found: [Candidate] = []
        for (index, (a, c)) in opposites.enumerated() {
            pairs: for (b, d) in opposites[..<index] {
                guard let ab = crossings[a][b], let bc = crossings[b][c], let cd = crossings[c][d],
                    let da = crossings[d][a]
                else { continue }
                // One edge, or two that meet, may be a shadow or a band of colour on the page.
                guard !(lines[a].isFrame || lines[c].isFrame) || !(lines[b].isFrame || lines[d].isFrame) else {
                    continue
                }
                var score = 0.0
                for (line, start, end) in [(a, da, ab), (b, ab, bc), (c, bc, cd), (d, cd, da)]
                where !lines[line].isFrame {
                    let strength = lines[line].strength(from: start, to: end)
                    guard strength >= weakestSide else { continue pairs }
                    // An edge that stops well short of a corner belongs to something else.
                    let quarter = (end - start) * 0.25
                    let ends = min(
                        lines[line].strength(from: start, to: start + quarter),
                        lines[line].strength(from: end - quarter, to: end))
                    score += ((strength * 2 + ends) / 3 - usualStrength) * quarter.length * 4
                }
                if score > side / 8 { found.append(([a, b, c, d].map { lines[$0] }, [ab, bc, cd, da], score)) }
            }
        }
        return found.sorted { $0.score > $1.score }
    }
}

extension Quadrilateral {
    /// From four lines, in order round it.
    fileprivate init?(within sides: [EdgeLine]) {
        self.init(sides.indices.compactMap { sides[$0].crossing(sides[($0 + 1) % 4]) })
    }
}
