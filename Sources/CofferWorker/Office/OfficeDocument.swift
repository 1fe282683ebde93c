import CofferMessages

/// A text document, workbook or presentation. Its bytes say which, and it is parsed whole when it is opened.
struct OfficeDocument: Document {
    let pages: [Page]
    let hasFixedPages: Bool
    /// Why the pages are not all of it.
    private(set) var fault: WorkerFault?

    init(_ file: MappedFile) throws {
        let builder = PageBuilder()
        do {
            try Self.parse(file, into: builder)
        } catch let fault as WorkerFault where [.damaged, .tooMuchText, .tooManyCells].contains(fault) {
            self.fault = fault
        }
        builder.finishPage()
        var pages = builder.pages
        if let fault, pages.allSatisfy(\.blocks.isEmpty) { throw fault }
        if !builder.hasFixedPages, pages.count > 1, pages.last?.text == "" { pages.removeLast() }
        (self.pages, hasFixedPages) = (pages, builder.hasFixedPages)
    }

    func outline(withThumbnail: Bool) -> DocumentOutline {
        var outline = DocumentOutline(pageCount: pages.count, isDamaged: fault == .damaged)
        outline.hasFixedPages = hasFixedPages
        return outline
    }

    func text(ofPage index: Int, recognizer: PageRecognizer) -> PageText {
        PageText(text: pages[index].text, fault: index == pages.count - 1 && fault != .damaged ? fault : nil)
    }

    func pictures(ofPage index: Int) -> [Picture] { [] }

    private static func parse(_ file: MappedFile, into builder: PageBuilder) throws {
        if file.bytes.starts(with: "{\\rtf".utf8) { return try RichText(file, into: builder).read() }
        let container = try Container(file)
        if container.has("EncryptedPackage") { throw WorkerFault.encrypted }
        if container.has("WordDocument") { return try BinaryWord(container).read(into: builder) }
        if container.has("_rels/.rels") { return try OfficeOpenXML(container: container, builder: builder).read() }
        guard container.has("mimetype") else { throw WorkerFault.unknownFormat }
        try OpenDocument(container, into: builder).read()
    }
}
