/// Judges whether bytes make sense when read as Windows-1252, by the alphabets of the languages that use Latin letters.
enum WesternSpelling {
    private static let western = [
        "àâæçéèêëîïôœùûüÿ", "äöüßé", "áéíñóúü", "áàâãçéêíóôõú", "àèéìíòóù", "àçèéíïòóúü", "æøåé", "åäöé", "éëïöüèá",
        "áðéíóúýþæö", "äöõüšž",
    ].map { Set($0.unicodeScalars) }

    private static let others = [
        "áčďéěíňóřšťúůýž", "áäčďéíĺľňóôŕšťúýž", "ąćęłńóśźż", "áéíóöőúüű", "čćđšž", "ăâîşţșț", "âçğıîöşûüi",
        "ąčęėįšųūž", "āčēģīķļņšūž",
    ].map { Set($0.unicodeScalars) }

    /// Signs that stand between two letters in real text.
    private static let joiners = Set("’‘´–—…·\u{A0}\u{AD}".unicodeScalars)
    private static let signs = Set("€£¥¢§°“”„‚«»©®™±µ²³¼½¾×÷•¡¿ºª‰".unicodeScalars).union(joiners)

    /// Whether every letter belongs to the alphabet of one Western language, and the rest is ordinary punctuation.
    static func fitsOneLanguage(_ text: [Unicode.Scalar]) -> Bool {
        guard let letters = accentedLetters(in: text) else { return false }
        return western.contains { letters.isSubset(of: $0) }
    }

    /// Whether the Western reading, which may mix languages as a list of names does, beats another one.
    static func isLikelier(_ text: [Unicode.Scalar], than rival: [Unicode.Scalar]) -> Bool {
        guard let letters = accentedLetters(in: text),
            letters.allSatisfy({ letter in western.contains { $0.contains(letter) } })
        else { return false }
        // A rival in another script has words of its own, with no ASCII letter touching them.
        let foreign = rival.indices.filter { rival[$0].value >= 0x370 && rival[$0].properties.isAlphabetic }
        guard foreign.isEmpty else {
            return foreign.count { isASCIILetter(rival, $0 - 1) || isASCIILetter(rival, $0 + 1) } * 2 > foreign.count
        }
        guard let rivalLetters = accentedLetters(in: rival) else { return true }
        let strays = others.map { rivalLetters.subtracting($0).count }.min() ?? 0
        return strays * 6 > rivalLetters.count
    }

    /// The letters beyond ASCII in lower case, or nil if the text is not made like Latin words.
    private static func accentedLetters(in text: [Unicode.Scalar]) -> Set<Unicode.Scalar>? {
        var letters: Set<Unicode.Scalar> = []
        var run = 0
        for (index, scalar) in text.enumerated() {
            if scalar.isASCII {
                run = 0
            } else if signs.contains(scalar) {
                let isInWord = isASCIILetter(text, index - 1) && isASCIILetter(text, index + 1)
                if isInWord, !joiners.contains(scalar) { return nil }
            } else {
                run += 1
                guard scalar.properties.isAlphabetic, run <= 4 else { return nil }
                letters.formUnion(scalar.properties.lowercaseMapping.unicodeScalars.prefix(1))
            }
        }
        return letters
    }

    private static func isASCIILetter(_ text: [Unicode.Scalar], _ index: Int) -> Bool {
        text.indices.contains(index) && text[index].isASCII && text[index].properties.isAlphabetic
    }
}
