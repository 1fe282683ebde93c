import CTesseract
import CTesseractPaths
import CofferMessages

/// The OCR engine, loaded with a set of languages.
final class Tesseract {
    enum Layout { case page, column, line, scattered }

    let languages: [LanguageName]
    private let engine: OpaquePointer
    private let isLeftToRight: Bool

    /// How the names of models for scripts that run from the right begin.
    private static let rightToLeft = [
        "ara", "div", "fas", "heb", "kur", "pus", "snd", "syr", "thaana", "uig", "urd", "yid",
    ]

    init(folder: String, languages: [LanguageName]) throws(WorkerFault) {
        guard let engine = TessBaseAPICreate() else { throw .noRecognition }
        self.engine = engine
        self.languages = languages
        isLeftToRight = !languages.contains { Self.rightToLeft.contains(where: $0.text.lowercased().hasPrefix) }
        guard TessBaseAPIInit2(engine, folder, languages.map(\.text).joined(separator: "+"), OEM_LSTM_ONLY) == 0 else {
            throw .noRecognition
        }
        // Paragraphs matter only to the order of mixed directions, and finding them by their text is slow.
        if isLeftToRight { TessBaseAPISetVariable(engine, "paragraph_text_based", "0") }
    }

    deinit { TessBaseAPIDelete(engine) }

    /// The English model has no accented letter but é, and reads the others as different letters: "û" as "d".
    var knowsAccents: Bool { languages.map(\.text) != ["eng"] }

    /// - Parameter resolution: In dots per inch. Layout analysis sizes its thresholds by it.
    func read(_ picture: Picture, as layout: Layout, resolution: Double = 300) -> [RecognizedLine] {
        defer { TessBaseAPIClear(engine) }
        let modes: [Layout: TessPageSegMode] = [.page: PSM_AUTO, .column: PSM_SINGLE_BLOCK, .line: PSM_SINGLE_LINE]
        TessBaseAPISetPageSegMode(engine, modes[layout] ?? PSM_SPARSE_TEXT)
        // The network finds the spaces itself, so whether the type has a fixed pitch need not be worked out.
        TessBaseAPISetVariable(engine, "textord_all_prop", layout == .column ? "1" : "0")
        // Trying every doubtful line again in negative doubles its cost. `TextSurvey` finds light text instead.
        TessBaseAPISetVariable(engine, "tessedit_do_invert", "0")
        TessBaseAPISetImage2(engine, picture.pix)
        TessBaseAPISetSourceResolution(engine, Int32(pixels: resolution))
        guard TessBaseAPIRecognize(engine, nil) == 0, let words = TessBaseAPIGetIterator(engine) else { return [] }
        defer { TessResultIteratorDelete(words) }
        let position = TessResultIteratorGetPageIteratorConst(words)
        var lines: [RecognizedLine] = []
        var lineBounds: [Int32] = []
        repeat {
            var (left, top, right, bottom): (Int32, Int32, Int32, Int32) = (0, 0, 0, 0)
            // Asking whether a line begins here would walk the page from its start, for every word.
            TessPageIteratorBoundingBox(position, RIL_TEXTLINE, &left, &top, &right, &bottom)
            if lineBounds != [left, top, right, bottom] {
                lineBounds = [left, top, right, bottom]
                lines.append(RecognizedLine(words: []))
            }
            let text =
                isLeftToRight ? coffer_word_from_left(.init(words)) : TessResultIteratorGetUTF8Text(words, RIL_WORD)
            guard let text else { continue }
            defer { TessDeleteText(text) }
            TessPageIteratorBoundingBox(position, RIL_WORD, &left, &top, &right, &bottom)
            let word = RecognizedWord(
                text: String(cString: text), confidence: Double(TessResultIteratorConfidence(words, RIL_WORD)),
                frame: Frame(
                    left: Double(left), top: Double(top), width: Double(right - left), height: Double(bottom - top)))
            if !word.text.allSatisfy(\.isWhitespace) { lines[lines.count - 1].words.append(word) }
        } while (isLeftToRight ? coffer_next_word_from_left(.init(words)) : TessResultIteratorNext(words, RIL_WORD))
            != 0
        return lines.filter { !$0.words.isEmpty }
    }
}
