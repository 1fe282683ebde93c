/// Which metadata is taken out of the copies of pictures and videos that leave a space. The originals never change.
@nonexhaustive public enum Stripping: String, Sendable, CaseIterable {
    /// The copies are the originals.
    case nothing = "none"
    /// Positions and place names. The time, the camera and captions stay.
    case location
    /// All but what is needed to show or play the file rightly.
    case all
}

extension Setting {
    package static let exportStrip = Setting(
        name: "export.strip", summary: "What export and share take out of pictures and videos: none, location or all",
        standard: Stripping.nothing.rawValue,
        loosens: { old, new in Stripping.allCases.map(\.rawValue).prefix { $0 != old }.contains(new) },
        spell: { Stripping(rawValue: $0.lowercased())?.rawValue })
}

extension Manifest.Line {
    /// Takes out what would give away the metadata that the files have lost. A key that is read from a file's
    /// metadata must be cleared here. A manifest never has a location or a time taken.
    ///
    /// - Parameter isCleaned: Whether the item's own file was cleaned.
    mutating func strip(_ level: Stripping, isCleaned: Bool) {
        guard level != .nothing else { return }
        // A caption can hold coordinates. If the file has kept its own, an import reads it from there.
        var cleared = [(Field.caption, \Self.caption)]
        if level == .all, isCleaned { (modified, cleared) = (nil, cleared + [(Field.date, \Self.date)]) }
        for (field, path) in cleared where automatic?.contains(field.name) == true {
            self[keyPath: path] = nil
            automatic?.removeAll { $0 == field.name }
        }
    }
}
