import CofferStore

extension Array {
    /// The elements that are preferred, or all if none is.
    func narrowed(to isPreferred: (Element) -> Bool) -> [Element] {
        contains(where: isPreferred) ? filter(isPreferred) : self
    }
}
