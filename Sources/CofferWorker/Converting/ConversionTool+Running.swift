import CofferMessages

extension ConversionTool: RunnableTool {
    func run(on inputs: [MappedFile], recognizer: PageRecognizer) throws -> (outcome: NoOutcome, files: [[UInt8]]) {
        guard let file = inputs.first else { throw WorkerFault.badRequest }
        let (pages, areFixed) = try pages(of: file, recognizer: recognizer)
        guard pages.contains(where: { !$0.blocks.isEmpty }) else { throw ToolRefusal("no text was found in it") }
        let package =
            switch target {
            case .docx: OfficePackage(document: pages)
            case .xlsx: try OfficePackage(workbook: pages)
            case .pptx: try OfficePackage(slides: areFixed ? pages : pages.flatMap(\.slides))
            }
        return (NoOutcome(), [try package.zipped()])
    }

    private func pages(of file: MappedFile, recognizer: PageRecognizer) throws -> (pages: [Page], areFixed: Bool) {
        switch source {
        case .office:
            let document = try OfficeDocument(file)
            if let fault = document.fault { throw fault }
            return (document.pages, document.hasFixedPages)
        case .text:
            let texts = file.bytes.split(separator: 0x0C, omittingEmptySubsequences: false)
            guard texts.count <= ReadingLimits.pages else { throw WorkerFault.tooManyPages }
            return (texts.map { Page(plain: String(decoding: $0, as: UTF8.self)) }, texts.count > 1)
        case .image:
            let pages = try recognized(ImageDocument(file, wantsText: true), by: recognizer) { _, words in
                PageLayout(words).blocks
            }
            return (pages, true)
        case .pdf:
            let document = try PDFDocument(file, password: [])
            return (try recognized(document, by: recognizer) { try Self.blocks(of: document.page($0), seen: $1) }, true)
        }
    }

    /// Reads each page as `add` does, and gives `layOut` the words that OCR saw on it.
    private func recognized(
        _ document: some Document, by recognizer: PageRecognizer, layOut: (Int, [FramedWord]) throws -> [Page.Block]
    ) throws -> [Page] {
        let count = try document.outline(withThumbnail: false).pageCount
        guard count <= ReadingLimits.pages else { throw WorkerFault.tooManyPages }
        var (lines, size) = ([RecognizedLine](), 0)
        recognizer.onLines = { lines = $0 }
        defer { recognizer.onLines = nil }
        return try (0..<max(0, count)).map { index in
            lines = []
            let page = try document.text(ofPage: index, recognizer: recognizer)
            if let fault = page.fault { throw fault }
            guard page.missingLanguages.count < max(1, recognizer.languages.count) else {
                throw WorkerFault.noRecognition
            }
            size += page.text.utf8.count
            guard size <= ReadingLimits.textBytes else { throw ToolRefusal("it has too much text") }
            return Page(blocks: try layOut(index, FramedWord.words(in: lines)))
        }
    }

    /// A page's type, then what OCR saw that the type lacks, then its form values and notes.
    private static func blocks(of page: PDFPage, seen: [FramedWord]) -> [Page.Block] {
        let layer = page.textLayer
        let extras = (page.formValues + page.notes).filter { !$0.isEmpty }
        guard layer.isTrustworthy || seen.isEmpty else {
            return PageLayout(seen).blocks + extras.map(Page.Block.paragraph)
        }
        let typed = FramedWord.words(in: layer).map { PageLayout($0).blocks } ?? Page(plain: layer.text).blocks
        func words(_ text: String) -> [Substring] { text.lowercased().split { !$0.isLetter && !$0.isNumber } }
        let known = Set(words(layer.text))
        // Type that has about as many words as OCR saw is an earlier OCR of the page, and differs here and there.
        let isReadTwice = words(layer.text).count * 2 >= seen.count
        let new = PageLayout(seen).blocks.filter { block in
            let all = words(Page(blocks: [block]).text)
            return all.isEmpty || all.count(where: known.contains) * (isReadTwice ? 2 : 1) < all.count
        }
        let shown = Set(words(Page(blocks: typed + new).text))
        let rest = new + extras.filter { !words($0).allSatisfy(shown.contains) }.map(Page.Block.paragraph)
        guard !Page(blocks: rest).text.allSatisfy(\.isWhitespace) else { return typed }
        return typed + (typed.isEmpty ? [] : [.paragraph("")]) + rest
    }
}
