extension Array {
    /// The elements that are preferred, or all if none is.
    func narrowed(to isPreferred: (Element) -> Bool) -> [Element] {
        contains(where: isPreferred) ? filter(isPreferred) : self
    }
}

extension Sequence where Element: Hashable {
    /// The first of each, in order.
    package func withoutRepeats() -> [Element] {
        var seen: Set<Element> = []
        return filter { seen.insert($0).inserted }
    }
}
