import CofferMessages

/// Plain text, Markdown or CSV, which is one page.
struct TextDocument: Document {
    let file: MappedFile

    func outline(withThumbnail: Bool) -> DocumentOutline { DocumentOutline(pageCount: 1) }

    func pictures(ofPage index: Int) -> [Picture] { [] }

    func text(ofPage index: Int, recognizer: PageRecognizer) -> PageText {
        // Twice the limit is still over it when each CRLF has become LF, so a cut here is always reported.
        let enough = ReadingLimits.textBytes * 2 + 8
        let charset = Charset.detect(in: UnsafeRawBufferPointer(rebasing: file.bytes.prefix(enough)))
        return PageText(text: String(withUnixLines: charset.utf8(from: file.bytes, enough: enough)))
    }
}
