import CofferStore

/// Which metadata is taken out of the copies of pictures and videos that leave a space. The originals never change.
public enum Stripping: String, Sendable, CaseIterable {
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
        standard: Stripping.nothing.rawValue
    ) { Stripping(rawValue: $0.lowercased())?.rawValue }
}

extension Manifest.Line {
    /// The fields that tell where an item was made.
    private static let placeFields = ["location"]
    /// The fields that repeat what `all` takes out of a file.
    private static let detailFields = ["taken", "caption"]

    /// Takes out what would give away the metadata that the files have lost. **A key that is read from a file's
    /// metadata must be cleared here.**
    ///
    /// - Parameter isCleaned: Whether the item's own file was cleaned.
    mutating func strip(_ level: Stripping, isCleaned: Bool) {
        guard level != .nothing else { return }
        var cleared = Self.placeFields
        // Clear the keys that hold a place here.
        if level == .all {
            cleared += Self.detailFields
            // Clear the keys that hold a time taken or a caption here.
            if isCleaned { modified = nil }
            if isCleaned, automatic?.contains(Field.date.name) == true {
                date = nil
                cleared.append(Field.date.name)
            }
        }
        automatic = automatic?.filter { !cleared.contains($0) }
        conflicts = conflicts?.filter { !cleared.contains($0.key) }
    }
}
