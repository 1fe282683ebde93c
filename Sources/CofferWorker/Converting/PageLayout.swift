/// Finds paragraphs and tables from where words lie: a wide gap parts cells, and cells above each other are a column.
struct PageLayout {
    /// The runs of words on one line, from left to right.
    private typealias Line = [FramedWord]

    private(set) var blocks: [Page.Block] = []

    /// In line heights. A space is about 0.25, and 0.5 in type of fixed width.
    private static let cellGap = 0.75
    /// Two amounts are seldom one cell, so less parts them.
    private static let figureGap = 0.4
    private static let paragraphGap = 0.55
    private static let tableGap = 2.5

    init(_ words: [FramedWord]) {
        let lines = Self.lines(of: words)
        let bounds = Frame(around: words.map(\.frame))
        var (rest, prose) = (lines[...], [FramedWord]())
        while let line = rest.first {
            guard line.count > 1 else {
                prose += line
                rest = rest.dropFirst()
                continue
            }
            addParagraphs(prose, within: bounds)
            let table = Self.table(atStartOf: rest)
            addTable(Array(table))
            (rest, prose) = (rest[table.endIndex...], [])
        }
        addParagraphs(prose, within: bounds)
    }

    private static func lines(of words: [FramedWord]) -> [Line] {
        var rows: [[FramedWord]] = []
        for word in words.sorted(by: { $0.frame.centreY < $1.frame.centreY }) {
            if let first = rows.last?.first?.frame,
                word.frame.centreY - first.centreY <= min(first.height, word.frame.height) * 0.55
            {
                rows[rows.count - 1].append(word)
            } else {
                rows.append([word])
            }
        }
        return rows.map { row in
            var runs: Line = []
            for word in row.sorted(by: { $0.frame.left < $1.frame.left }) {
                if let last = runs.last, continues(last, with: word) {
                    runs[runs.count - 1].append(word)
                } else {
                    runs.append(word)
                }
            }
            return runs
        }
    }

    private static func continues(_ run: FramedWord, with word: FramedWord) -> Bool {
        let ends: [Substring] = [run.text.suffix(40).split(separator: " ").last ?? "", word.text[...]]
        let areFigures = ends.allSatisfy { text in
            text.last != "." && text.last != "," && text.contains(where: ".,".contains)
                && text.contains(where: \.isNumber) && !text.contains(where: \.isLetter)
        }
        let height = min(run.frame.height, word.frame.height)
        return word.frame.left - run.frame.right < height * (areFigures ? figureGap : cellGap)
    }

    /// Lines of several runs that lie close together. Two lines of one run may lie between them, as wrapped cells do.
    private static func table(atStartOf lines: ArraySlice<Line>) -> ArraySlice<Line> {
        var last = lines.startIndex
        for index in lines.indices.dropFirst() {
            let (above, below) = (lines[index - 1][0].frame, lines[index][0].frame)
            guard index - last <= 3, below.top - above.bottom <= min(above.height, below.height) * tableGap else {
                break
            }
            // A sentence that runs under two cells is not one of them.
            if lines[index].count == 1, lines[last].count(where: { overlap($0.frame, below) }) > 1 { break }
            guard lines[index].count > 1 else { continue }
            let isApart = below.top - above.bottom > min(above.height, below.height) * paragraphGap
            if isApart, lines[index].count != lines[last].count, !isAligned(lines[index], with: lines[...last]) {
                break
            }
            last = index
        }
        return lines[...last]
    }

    /// Whether most of a line's runs share an edge or a centre with one in the rows just above.
    private static func isAligned(_ line: Line, with rows: ArraySlice<Line>) -> Bool {
        let above = rows.suffix(20).joined().map(\.frame)
        let aligned = line.map(\.frame).count { run in
            above.contains {
                min(abs($0.left - run.left), abs($0.right - run.right), abs($0.centreX - run.centreX)) < run.height / 2
            }
        }
        return aligned * 2 > line.count
    }

    /// A line goes on in the next if that is close below, of the same size, and would not have fitted its first word.
    private mutating func addParagraphs(_ lines: [FramedWord], within bounds: Frame) {
        var paragraphs: [FramedWord] = []
        for (index, line) in lines.enumerated() {
            let (frame, above) = (line.frame, lines[max(0, index - 1)].frame)
            let firstWord =
                frame.width * Double(line.text.prefix { $0 != " " }.count + 1) / Double(max(1, line.text.count))
            let goesOn =
                index > 0 && frame.top - above.bottom < frame.height * Self.paragraphGap
                && abs(frame.height - above.height) < frame.height / 4 && above.width > bounds.width / 2
                && above.right + firstWord > bounds.right - bounds.width / 10
                && !"•◦▪–".contains(line.text.first ?? " ")
            if goesOn { paragraphs[paragraphs.count - 1].append(line) } else { paragraphs.append(line) }
        }
        blocks += paragraphs.map { .paragraph($0.text) }
    }

    private mutating func addTable(_ lines: [Line]) {
        let columns = Self.columns(of: lines)
        var rows = lines.map { line in
            var cells = [FramedWord?](repeating: nil, count: columns.count)
            for run in line {
                let column = columns.firstIndex { $0.right > run.frame.left } ?? columns.count - 1
                if cells[column] == nil { cells[column] = run } else { cells[column]?.append(run) }
            }
            return cells
        }
        // A heading that is set to the left of its right-aligned figures has made a column of its own.
        for column in columns.indices.dropFirst().reversed() {
            let isHeading = { (index: Int) in rows.dropFirst().allSatisfy { $0[index] == nil } }
            guard isHeading(column) || isHeading(column - 1),
                rows.allSatisfy({ $0[column] == nil || $0[column - 1] == nil })
            else { continue }
            for row in rows.indices {
                let moved = rows[row].remove(at: column)
                rows[row][column - 1] = rows[row][column - 1] ?? moved
            }
        }
        let byColumn = (rows.first ?? []).indices.map { column in rows.compactMap { $0[column] } }
        guard !byColumn.allSatisfy(Self.isProse) else {
            for runs in byColumn { addParagraphs(runs, within: Frame(around: runs.map(\.frame))) }
            return
        }
        if case .row = blocks.last { blocks.append(.paragraph("")) }
        blocks += rows.map { .row($0.map { Cell(text: $0?.text ?? "") }) }
    }

    /// From left to right, and none overlaps another. The fullest lines decide first, since no cell spans in them.
    private static func columns(of lines: [Line]) -> [Frame] {
        var columns: [Frame] = []
        let most = lines.map(\.count).max() ?? 0
        for line in lines.sorted(by: { $0.count > $1.count }) {
            for run in line {
                let touched = columns.indices.filter { overlap(columns[$0], run.frame) }
                if touched.isEmpty {
                    columns.insert(run.frame, at: columns.count { $0.left < run.frame.left })
                } else if touched.count == 1, line.count * 2 > most,
                    line.count(where: { overlap(columns[touched[0]], $0.frame) }) == 1
                {
                    columns[touched[0]] = Frame(around: [columns[touched[0]], run.frame])
                }
            }
        }
        return columns
    }

    /// Whether a column is running text, as in a newspaper.
    private static func isProse(_ runs: [FramedWord]) -> Bool {
        runs.count >= 3 && runs.reduce(0) { $0 + $1.text.split(separator: " ").count } >= runs.count * 5
    }

    private static func overlap(_ one: Frame, _ other: Frame) -> Bool {
        one.left < other.right && other.left < one.right
    }
}

extension FramedWord {
    /// Keeps its own top and height. Chinese and Japanese have no space between words.
    fileprivate mutating func append(_ next: FramedWord) {
        let ends = [text.unicodeScalars.last, next.text.unicodeScalars.first]
        text += ends.allSatisfy { (0x2E80...0x9FFF).contains($0?.value ?? 0) } ? next.text : " " + next.text
        frame.width = max(frame.right, next.frame.right) - frame.left
    }
}
