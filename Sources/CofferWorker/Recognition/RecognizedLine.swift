/// A word as OCR read it.
struct RecognizedWord {
    let text: String
    /// From 0 to 100.
    let confidence: Double
    let frame: Frame

    /// Its letters and digits, counting an East Asian character as three.
    var length: Int {
        text.unicodeScalars.reduce(0) { sum, scalar in
            guard scalar.properties.isAlphabetic || scalar.properties.numericType != nil else { return sum }
            return sum + (scalar.value >= 0x2E80 ? 3 : 1)
        }
    }

    var isConfident: Bool { confidence >= 75 }

    /// How much this shows that real text was read. Any texture yields confident words of a letter or two.
    var evidence: Int { isConfident && length >= 3 && Set(text).count >= min(2, text.count) ? length : 0 }
}

/// A line as OCR read it.
struct RecognizedLine {
    var words: [RecognizedWord]

    var length: Int { words.reduce(0) { $0 + $1.length } }
    var evidence: Int { words.reduce(0) { $0 + $1.evidence } }

    /// The mean over its letters.
    var confidence: Double { words.reduce(0) { $0 + $1.confidence * Double($1.length) } / Double(max(1, length)) }

    func moved(down distance: Double) -> RecognizedLine {
        RecognizedLine(
            words: words.map {
                RecognizedWord(text: $0.text, confidence: $0.confidence, frame: $0.frame.moved(x: 0, y: distance))
            })
    }

    /// Tesseract splits Chinese and Japanese into words, between which these scripts have no space.
    var text: String {
        func isUnspaced(_ scalar: Unicode.Scalar?) -> Bool { (0x2E80...0x9FFF).contains(scalar?.value ?? 0) }
        return words.reduce(into: "") { line, word in
            let joins = isUnspaced(line.unicodeScalars.last) && isUnspaced(word.text.unicodeScalars.first)
            line += line.isEmpty || joins ? word.text : " " + word.text
        }
    }
}
