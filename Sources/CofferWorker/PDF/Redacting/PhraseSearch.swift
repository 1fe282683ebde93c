/// Where some phrases are on one page, gathered from its text layer, its annotations and OCR.
struct PhraseSearch {
    /// What must be painted over.
    private(set) var boxes: [Frame] = []
    /// For each phrase. An occurrence that several sources give counts once.
    private(set) var counts: [Int]
    private let phrases: [Phrase]
    private var places: [[Frame]]

    init(for texts: [String]) {
        phrases = texts.map(Phrase.init)
        (counts, places) = (texts.map { _ in 0 }, texts.map { _ in [] })
    }

    /// How often each phrase is in a text.
    func counts(in whole: String) -> [Int] {
        let text = Phrase(whole)
        return phrases.map { text.occurrences(of: $0).count }
    }

    /// For a layer whose glyphs are aligned with its text.
    mutating func search(_ layer: TextLayer) {
        guard !phrases.isEmpty, layer.scalars.count == layer.glyphs.count else { return }
        let breaks = layer.glyphs.indices.dropFirst().filter {
            TextLayer.areApart(layer.glyphs[$0 - 1], layer.glyphs[$0])
        }
        let text = Phrase(layer.scalars, breaks: Set(breaks))
        for (index, phrase) in phrases.enumerated() {
            for range in text.occurrences(of: phrase) {
                let shown = range.filter { !layer.scalars[$0].properties.isWhitespace }
                note(index, at: shown.map { layer.glyphs[$0] }, margin: 0.06)
            }
        }
    }

    /// OCR gives no place for a letter, so whole words are taken.
    mutating func search(recognized words: [PageWord]) {
        guard !phrases.isEmpty else { return }
        let scalars = words.map { Array($0.placed.text.unicodeScalars) + [" "] }
        let owners = scalars.indices.flatMap { repeatElement($0, count: scalars[$0].count) }
        let (text, confidence) = (Phrase(Array(scalars.joined())), owners.map { words[$0].confidence })
        for (index, phrase) in phrases.enumerated() {
            for range in text.occurrences(of: phrase, confidence: confidence) {
                let found = words[owners[range.lowerBound]...owners[range.upperBound]]
                note(index, at: found.flatMap(\.parts), margin: 0.15, joining: found.allSatisfy { $0.parts.count == 1 })
            }
        }
    }

    /// A form field or a typed note is painted over whole. Other annotations do not show their text.
    mutating func search(annotationsOf page: PDFObject) {
        let geometry = PageGeometry(page)
        for annotation in page["/Annots"].items {
            let values = annotation.lineage.map { $0["/V"] }.filter { !$0.isNull }.prefix(1)
            let parts = (values.flatMap { [$0] + $0.items } + [annotation["/Contents"]]).compactMap(\.text)
            let text = Phrase(parts.joined(separator: "\n"))
            let isShown = ["/Widget", "/FreeText", "/Stamp"].contains(annotation["/Subtype"].name)
            for (index, phrase) in phrases.enumerated() {
                let count = text.occurrences(of: phrase).count
                counts[index] += count
                guard count > 0, isShown, let frame = geometry.frame(of: annotation) else { continue }
                places[index].append(frame)
                boxes.append(frame)
            }
        }
    }

    /// For occurrences that no part of the page shows.
    mutating func add(unseen: [Int]) { counts = zip(counts, unseen).map { $0 + max(0, $1) } }

    /// - Parameter margin: As a share of the writing's height.
    /// - Parameter joining: Whether frames in a row become one box.
    mutating func note(_ phrase: Int, at frames: [Frame], margin: Double, joining: Bool = true) {
        var lines: [Frame] = []
        for frame in frames {
            guard joining, let last = lines.last, case let joined = Frame(around: [last, frame]),
                joined.area <= (last.area + frame.area) * 1.6,
                last.grown(by: last.thickness).overlap(with: frame) != nil
            else {
                lines.append(frame)
                continue
            }
            lines[lines.count - 1] = joined
        }
        let isKnown = places[phrase].contains { known in
            lines.contains { known.holdsCentre(of: $0) || $0.holdsCentre(of: known) }
        }
        if !isKnown { counts[phrase] += 1 }
        places[phrase] += lines
        boxes += lines.map { $0.grown(by: 0.3 + $0.thickness * margin) }
    }
}

extension Frame {
    fileprivate var thickness: Double { min(width, height) }
}
