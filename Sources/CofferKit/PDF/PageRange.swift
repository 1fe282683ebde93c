/// Pages as a person names them, counted from 1: `3`, `1-3`, `4-`, `-2`, `last`, or `5-1` for backwards.
package struct PageRange: Sendable {
    /// Nil stands for the last page.
    private let first: Int?, last: Int?

    package init?(_ text: some StringProtocol) {
        let ends = text.split(separator: "-", omittingEmptySubsequences: false).map { String($0).trimmed }
        guard (1...2).contains(ends.count), ends.contains(where: { !$0.isEmpty }),
            ends.allSatisfy({ $0.isEmpty || $0 == "last" || Int($0) ?? 0 > 0 })
        else { return nil }
        (first, last) = (ends[0].isEmpty ? 1 : Int(ends[0]), Int(ends[ends.count - 1]))
    }

    /// Counted from 0.
    func indices(in source: PDFInput) throws -> [Int] {
        let (first, last) = (try source.index(ofPage: first), try source.index(ofPage: last))
        return Array(stride(from: first, through: last, by: first <= last ? 1 : -1))
    }
}
