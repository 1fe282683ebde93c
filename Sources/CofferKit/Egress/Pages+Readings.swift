/// A model's reading of a page stands below that page's own text, under a heading.
extension Pages {
    /// In small letters, so that filing does not take it for a title.
    private static let heading = "as read by AI:\n"

    static func setting(reading: String, onPage number: Int, of pages: [String]) -> [String] {
        var pages = pages + repeatElement("", count: max(0, number - pages.count))
        let page = pages[number - 1]
        let own = String(page[..<(page.firstRange(of: heading)?.lowerBound ?? page.endIndex)]).trimmed
        pages[number - 1] = (own.isEmpty ? "" : own + "\n\n") + heading + reading
        return pages
    }

    /// So that reading an item again does not throw away what a model was paid for.
    static func carryingReadings(of old: [String], into new: [String]) -> [String] {
        old.enumerated().reduce(new) { pages, old in
            old.element.firstRange(of: heading).map {
                setting(reading: String(old.element[$0.upperBound...]), onPage: old.offset + 1, of: pages)
            } ?? pages
        }
    }
}
