/// How one text differs from another, line by line.
package struct TextDifference: Sendable {
    /// One line of either text, or of both.
    package enum Line: Sendable, Equatable {
        case kept(String)
        case removed(String)
        case added(String)
    }

    /// Beyond so many lines between the first change and the last, all count as replaced, since the search for
    /// common ones can take the square of their number.
    private static let mostCompared = 10_000

    /// The lines of both texts, in order.
    package private(set) var lines: [Line] = []

    /// Compares two texts.
    package init(from old: String, to new: String) {
        let (before, after) = (Self.lines(of: old), Self.lines(of: new))
        let start = zip(before, after).prefix { $0 == $1 }.count
        let end = zip(before[start...].reversed(), after[start...].reversed()).prefix { $0 == $1 }.count
        let (left, right) = (before[start...].dropLast(end), after[start...].dropLast(end))
        var (removed, added) = (Set(left.indices), Set(right.indices))
        if left.count + right.count <= Self.mostCompared {
            (removed, added) = ([], [])
            for change in right.difference(from: left) {
                switch change {
                case .remove(let offset, _, _): removed.insert(start + offset)
                case .insert(let offset, _, _): added.insert(start + offset)
                }
            }
        }
        var (first, second) = (0, 0)
        while first < before.count || second < after.count {
            let line: Line =
                removed.contains(first)
                ? .removed(before[first]) : added.contains(second) ? .added(after[second]) : .kept(before[first])
            lines.append(line)
            if case .added = line {} else { first += 1 }
            if case .removed = line {} else { second += 1 }
        }
    }

    /// The hunks as `diff -u` writes them, a line each. It is empty if the texts have the same lines.
    package func unified(context: Int = 3) -> [String] {
        var hunks: [Range<Int>] = []
        for (position, line) in lines.enumerated() {
            if case .kept = line { continue }
            let around = (position - context..<position + context + 1).clamped(to: lines.indices)
            let start = hunks.last?.upperBound ?? -1 >= around.lowerBound ? hunks.removeLast() : around
            hunks.append(start.lowerBound..<around.upperBound)
        }
        let marked = lines.map { line in
            switch line {
            case .kept(let text): " " + text
            case .removed(let text): "-" + text
            case .added(let text): "+" + text
            }
        }
        var (done, passed) = (0, ["-": 0, "+": 0])
        return hunks.flatMap { hunk in
            let places = [("-", "+"), ("+", "-")].map { sign, other in
                let start = passed[sign, default: 0] + hunk.lowerBound - done
                let count = marked[hunk].count { $0.utf8.first != other.utf8.first }
                passed[sign] = start + count
                return "\(sign)\(count == 0 ? start : start + 1)\(count == 1 ? "" : ",\(count)")"
            }
            done = hunk.upperBound
            return ["@@ \(places.joined(separator: " ")) @@"] + marked[hunk]
        }
    }

    private static func lines(of text: String) -> [String] {
        let lines = text.utf8.split(separator: 0x0a, omittingEmptySubsequences: false)
        return lines.dropLast(lines.last?.isEmpty == true ? 1 : 0).map { String(decoding: $0, as: UTF8.self) }
    }
}
