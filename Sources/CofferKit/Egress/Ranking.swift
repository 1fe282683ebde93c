import Glibc

/// Orders passages by how well they fit a question, with BM25. It does no I/O.
struct Ranking {
    /// For each word of the question, its stem and then its kin.
    let concepts: [(stem: [UInt8], kin: Set<[UInt8]>)]

    private static let kinWeight = 0.6
    /// What a document is about is mostly said once, and not beside each fact in it.
    private static let documentWeight = 0.5

    init(_ question: String) {
        concepts = Terms.of(question).map(Terms.stem).withoutRepeats().prefix(40).map {
            ($0, Terms.kin(of: $0))
        }
    }

    /// Each passage's position and score, the best first.
    func scores(of passages: [Passage]) -> [(position: Int, score: Double)] {
        let counts = passages.map { count($0.text) }
        var documents: [Item.ID: Counts] = [:]
        for (passage, count) in zip(passages, counts) {
            let item = passage.item
            documents[
                item.id,
                default: self.count(
                    ([item.title, item.type ?? "", item.correspondent ?? ""] + item.tags).joined(separator: " "))
            ].add(count)
        }
        let byDocument = Dictionary(uniqueKeysWithValues: zip(documents.keys, bm25(Array(documents.values))))
        return zip(passages, bm25(counts)).enumerated().map { position, pair in
            (position, pair.1 + Self.documentWeight * (byDocument[pair.0.item.id] ?? 0))
        }.sorted { ($1.score, $0.position) < ($0.score, $1.position) }
    }

    private struct Counts {
        var length = 0.0
        var own: [Double]
        var kin: [Double]

        mutating func add(_ other: Counts) {
            (length, own, kin) = (length + other.length, zip(own, other.own).map(+), zip(kin, other.kin).map(+))
        }
    }

    private func count(_ text: String) -> Counts {
        let stems = Terms.of(text).map(Terms.stem)
        return Counts(
            length: Double(stems.count),
            // A longer stem is found at the start of a compound too.
            own: concepts.map { concept in
                Double(stems.count { concept.stem.count > 4 ? $0.starts(with: concept.stem) : $0 == concept.stem })
            }, kin: concepts.map { Double(stems.count(where: $0.kin.contains)) })
    }

    private func bm25(_ texts: [Counts]) -> [Double] {
        let (total, mean) = (
            Double(texts.count), max(1, texts.map(\.length).reduce(0, +) / Double(max(1, texts.count)))
        )
        func rarity(_ isIn: (Counts) -> Bool) -> Double {
            let found = Double(texts.count(where: isIn))
            return log(1 + (total - found + 0.5) / (found + 0.5))
        }
        let rarities = concepts.indices.map { at in
            (own: rarity { $0.own[at] > 0 }, kin: rarity { $0.own[at] + $0.kin[at] > 0 })
        }
        return texts.map { text in
            func weight(_ count: Double) -> Double { count * 2.2 / (count + 1.2 * (0.25 + 0.75 * text.length / mean)) }
            return concepts.indices.map { at in
                max(rarities[at].own * weight(text.own[at]), Self.kinWeight * rarities[at].kin * weight(text.kin[at]))
            }.reduce(0, +)
        }
    }
}
