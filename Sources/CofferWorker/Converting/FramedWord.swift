/// A word and where it lies. Its frame is as high as its line of type, whichever letters it has.
struct FramedWord {
    var text: String
    var frame: Frame

    /// Nil if the type has no known places, or mostly does not run from left to right.
    static func words(in layer: TextLayer) -> [FramedWord]? {
        guard layer.scalars.count == layer.glyphs.count else { return nil }
        var (words, isOpen, turned) = ([FramedWord](), false, 0)
        var last: Frame?
        for (scalar, glyph) in zip(layer.scalars, layer.glyphs) {
            guard !scalar.properties.isWhitespace, (glyph.right + glyph.bottom).isFinite else {
                (isOpen, last) = (false, nil)
                continue
            }
            if let last {
                let isLevel = abs(glyph.centreY - last.centreY) < max(glyph.height, last.height) / 2
                if !isLevel || glyph.centreX < last.centreX || isRightToLeft(scalar) { turned += 1 }
                isOpen = isLevel && glyph.left - last.right < glyph.height / 5 && glyph.right >= last.left
            }
            if !isOpen { words.append(FramedWord(text: "", frame: glyph)) }
            words[words.count - 1].text.unicodeScalars.append(scalar)
            words[words.count - 1].frame = Frame(around: [words[words.count - 1].frame, glyph])
            (isOpen, last) = (true, glyph)
        }
        guard turned * 4 <= layer.scalars.count else { return nil }
        // Merging spells ligatures out.
        return words.map { FramedWord(text: MergedText($0.text).whole, frame: $0.frame) }
    }

    /// OCR reads a doubtful line twice, so of two words in one place the surer is kept. Rules read as "|" are dropped.
    static func words(in lines: [RecognizedLine]) -> [FramedWord] {
        var kept: [(word: RecognizedWord, placed: FramedWord)] = []
        for line in lines {
            let words = line.words.filter { !$0.text.allSatisfy("|_".contains) }
            let heights = words.filter { $0.length > 0 }.map(\.frame.height).sorted()
            let height = (heights.isEmpty ? words.first?.frame.height ?? 0 : heights[heights.count * 2 / 3]) * 1.4
            let earlier = kept.count
            var beaten: Set<Int> = []
            for word in words {
                let rivals = (0..<earlier).filter { index in
                    let other = kept[index].word.frame
                    return other.contains(x: word.frame.centreX, y: word.frame.centreY)
                        || word.frame.contains(x: other.centreX, y: other.centreY)
                }
                guard rivals.allSatisfy({ kept[$0].word.confidence < word.confidence }) else { continue }
                beaten.formUnion(rivals)
                var frame = word.frame
                (frame.top, frame.height) = (frame.centreY - height / 2, height)
                kept.append((word, FramedWord(text: word.text, frame: frame)))
            }
            for index in beaten.sorted(by: >) { kept.remove(at: index) }
        }
        return kept.map(\.placed)
    }

    private static func isRightToLeft(_ scalar: Unicode.Scalar) -> Bool { (0x0590...0x08FF).contains(scalar.value) }
}
