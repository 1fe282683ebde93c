extension Sequence<String> {
    /// The names that a user means by `typed`: that one if it is there, or else those that differ in case or accents.
    func spellings(of typed: String) -> [String] {
        let name = typed.trimmed
        return contains(name) ? [name.composed] : filter { $0.folded == name.folded }
    }
}
