/// Tells by their names which of a folder's photos and videos a sidecar can be for.
///
/// Takeout calls the sidecar of `NAME.jpg` `NAME.jpg.supplemental-metadata.json` or `NAME.jpg.json`, and cuts what
/// stands before `.json` to 46 characters. That of `NAME(1).jpg` ends in `(1).json`. `NAME-edited.jpg` has none of
/// its own.
struct SidecarMatcher {
    struct Match {
        /// Positions in the list of names.
        let files: [Int]
        /// Whether only the start of their names is known to agree.
        var isClipped = false
    }

    private struct Key: Hashable {
        let text: String
        /// Such as `(1)`, or empty.
        let number: String
    }

    private static let supplement = ".supplemental-metadata"
    /// A shorter name was not cut.
    private static let clippedLength = 40
    private static let editedEndings = [
        "-edited", "-bearbeitet", "-modifié", "-editado", "-ha editado", "-modificato", "-bewerkt", "-edytowane",
        "-編集済み",
    ]

    private var byName: [Key: [Int]] = [:]
    private var byStem: [Key: [Int]] = [:]
    private var byStart: [Key: [(file: Int, name: String)]] = [:]
    private let names: [MediaName]

    init(_ names: [MediaName]) {
        self.names = names
        for (file, name) in names.enumerated() where name.isMedia {
            let suffix = name.whole.dropFirst(name.stem.count)
            let unedited = Self.unedited(name.stem)
            let numbered = Self.numbered(unedited)
            let stems: Set = [
                Key(text: name.stem, number: ""), Key(text: unedited, number: ""),
                Key(text: Self.unedited(numbered.text), number: numbered.number),
            ]
            for stem in stems {
                let whole = stem.text + suffix
                byStem[stem, default: []].append(file)
                byName[Key(text: whole, number: stem.number), default: []].append(file)
                byStart[Self.start(of: whole, stem.number), default: []].append((file, whole))
            }
        }
    }

    func match(_ sidecar: MediaName) -> Match {
        let plain = Key(text: sidecar.stem, number: "")
        guard sidecar.role == .takeout else {
            // An edited copy has its corrections in itself.
            let files = byName[plain] ?? byStem[plain] ?? []
            return Match(files: files.filter { [names[$0].whole, names[$0].stem].contains(sidecar.stem) })
        }
        for key in [Self.numbered(sidecar.stem), plain] {
            let dot = key.text.lastIndex(of: ".").flatMap { Self.supplement.hasPrefix(key.text[$0...]) ? $0 : nil }
            let name = Key(text: String(key.text[..<(dot ?? key.text.endIndex)]), number: key.number)
            if let files = byName[name] { return Match(files: files) }
            if case let files = clipped(to: name), !files.isEmpty { return Match(files: files, isClipped: true) }
            // Sidecars are numbered too if only the cut makes their names the same.
            if case let files = clipped(to: Key(text: name.text, number: "")), files.count > 1 {
                return Match(files: files, isClipped: true)
            }
            if let files = byStem[name] { return Match(files: files) }
        }
        return Match(files: [])
    }

    private func clipped(to name: Key) -> [Int] {
        guard name.text.utf8.count >= Self.clippedLength else { return [] }
        let alike = byStart[Self.start(of: name.text, name.number)]?.filter { $0.name.hasPrefix(name.text) }
        return Set(alike?.map(\.file) ?? []).sorted()
    }

    /// The stem that a file had before it was edited. In a long one, the ending may be cut too.
    static func unedited(_ stem: String) -> String {
        guard let dash = stem.lastIndex(of: "-"), case let ending = stem[dash...] else { return stem }
        let mayBeCut = stem.utf8.count >= clippedLength && ending.count > 2
        return editedEndings.contains { $0 == ending || mayBeCut && $0.hasPrefix(ending) }
            ? String(stem[..<dash]) : stem
    }

    private static func start(of name: String, _ number: String) -> Key {
        Key(text: String(decoding: name.utf8.prefix(clippedLength), as: UTF8.self), number: number)
    }

    private static func numbered(_ text: String) -> Key {
        guard text.last == ")", let open = text.lastIndex(of: "("),
            case let digits = text[open...].dropFirst().dropLast(), (1...3).contains(digits.count),
            digits.allSatisfy(\.isNumber)
        else { return Key(text: text, number: "") }
        return Key(text: String(text[..<open]), number: String(text[open...]))
    }
}
