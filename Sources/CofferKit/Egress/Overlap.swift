/// Finds the words that outgoing text has in common with a privileged one. It does no I/O.
///
/// Only runs of three telling words count, so that two texts on one topic do not overlap by that alone.
struct Overlap {
    enum Verdict { case clean, alone, together }

    private static let run = 3
    /// So many words of the privileged text must be covered, or most of a shorter one.
    private static let enough = 6
    private static let identifierDigits = 6

    /// More than a date has.
    private static let numberDigits = 9

    private var runs: Set<[[UInt8]]> = []
    private var numbers: Set<[UInt8]> = []

    init(_ texts: [String]) {
        for words in texts.map(Terms.of) {
            runs.formUnion(words.indices.dropLast(Self.run - 1).map { Array(words[$0..<$0 + Self.run]) })
            numbers.formUnion(Self.numbers(in: words))
            runs.formUnion(words.filter(Self.isIdentifier).map { [$0] })
        }
    }

    /// - Parameter earlier: What has gone to the same host before.
    func verdict(on privileged: [[UInt8]], after earlier: () throws -> [Overlap]) rethrows -> Verdict {
        guard numbers.isEmpty || numbers.isDisjoint(with: Self.numbers(in: privileged)) else { return .alone }
        let covered = coverage(of: privileged)
        guard !covered.isEmpty else { return .clean }
        let enough = min(Self.enough, max(Self.run, privileged.count * 3 / 4))
        if covered.count >= enough || covered.contains(where: { Self.isIdentifier(privileged[$0]) }) { return .alone }
        let all = try earlier().reduce(covered) { $0.union($1.coverage(of: privileged)) }
        return all.count >= enough ? .together : .clean
    }

    private func coverage(of words: [[UInt8]]) -> Set<Int> {
        var covered = Set(words.indices.filter { Self.isIdentifier(words[$0]) && runs.contains([words[$0]]) })
        for start in words.indices.dropLast(Self.run - 1) where runs.contains(Array(words[start..<start + Self.run])) {
            covered.formUnion(start..<start + Self.run)
        }
        return covered
    }

    /// Every stretch of a long number, however it is grouped.
    private static func numbers(in words: [[UInt8]]) -> [[UInt8]] {
        words.map { $0.filter { (0x30...0x39).contains($0) } }.split(whereSeparator: \.isEmpty).flatMap { groups in
            let digits = Array(groups.joined())
            return digits.indices.dropLast(numberDigits - 1).map { Array(digits[$0..<$0 + numberDigits]) }
        }
    }

    /// Such as the number of a case or an account, which gives something away by itself.
    private static func isIdentifier(_ word: [UInt8]) -> Bool {
        word.count { (0x30...0x39).contains($0) } >= identifierDigits
    }
}
