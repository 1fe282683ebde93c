/// Finds rows of letter-like marks in a picture, at a small part of the cost of OCR.
enum TextSurvey {
    /// The runs of dark and of light marks, along the picture and, if asked, down it.
    static func runs(in picture: Picture, alsoVertical: Bool) throws -> [LetterRun] {
        let marks = try picture.marks()
        return (alsoVertical ? [false, true] : [false]).flatMap { isVertical in
            [(marks.dark, false), (marks.light, true)].flatMap { marks, isLight in
                rows(of: isVertical ? marks.map(\.transposed) : marks)
                    .compactMap { LetterRun(marks: $0, isVertical: isVertical, isLight: isLight) }
            }
        }
    }

    /// Below this many pixels, a letter cannot be read.
    private static let smallest = 5.0
    private static let largest = 600.0
    private static let cellSide = 32.0

    /// Chains each mark to its nearest fitting neighbour on the right.
    private static func rows(of all: [Frame]) -> [[Frame]] {
        // Blurred letters run together, so a mark may be as wide as a word.
        let marks = all.filter {
            (smallest...largest).contains($0.height) && $0.area >= 12 && $0.width <= $0.height * 8
        }
        .sorted { $0.left < $1.left }
        func cell(_ coordinate: Double) -> Int { Int(coordinate / cellSide) }
        func key(_ column: Int, _ row: Int) -> Int { column << 20 | row }
        var grid: [Int: [Int]] = [:]
        for (index, mark) in marks.enumerated() {
            grid[key(cell(mark.left), cell(mark.centreY)), default: []].append(index)
        }

        var isTaken = [Bool](repeating: false, count: marks.count)
        func successor(of mark: Frame) -> Int? {
            var best: Int?
            for column in cell(mark.centreX)...cell(mark.right + mark.height * 1.5) {
                for row in cell(mark.top)...cell(mark.bottom) {
                    for index in grid[key(column, row)] ?? [] where !isTaken[index] && index < best ?? .max {
                        if follows(marks[index], mark) { best = index }
                    }
                }
            }
            return best
        }

        var rows: [[Frame]] = []
        for first in marks.indices where !isTaken[first] {
            var row: [Frame] = []
            var next: Int? = first
            while let index = next {
                isTaken[index] = true
                row.append(marks[index])
                next = successor(of: marks[index])
            }
            rows.append(row)
        }
        return rows
    }

    private static func follows(_ next: Frame, _ mark: Frame) -> Bool {
        let (shorter, taller) = (min(mark.height, next.height), max(mark.height, next.height))
        let overlap = min(mark.bottom, next.bottom) - max(mark.top, next.top)
        return next.left >= mark.centreX && next.left - mark.right <= taller && taller <= shorter * 2
            && overlap >= shorter * 0.6
    }
}
