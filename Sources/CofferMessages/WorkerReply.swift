/// Why a worker could not do all that was asked. It is a code and not a sentence, so it cannot carry content.
package enum WorkerFault: Int, Error, Sendable {
    case badRequest, noSandbox
    case damaged, needsPassword, wrongPassword
    case tooManyPages, tooManyPixels, tooMuchText
    /// None of the requested OCR models would load.
    case noRecognition
    case tooManyBarcodes
    /// The format cannot hold the text.
    case notDrawable
    case noVideoLibraries, frameTooLarge
    case encrypted, unknownFormat
    case unpacksTooFar, tooManyEntries, declaresEntities, nestedTooDeeply, tooManyCells, mailTooLarge, tooManyParts
}

/// What a worker learnt by opening a document.
package struct DocumentOutline: Equatable, Sendable {
    package var pageCount: Int
    /// The upright size of an image in pixels, or 0 for other documents.
    package var width: Int, height: Int
    /// A JPEG, or empty.
    package var thumbnail: [UInt8]
    /// The document opened, but part of it is missing.
    package var isDamaged: Bool
    package var capture = Capture()
    /// False if the pages are only sheets, or stretches of text between page breaks.
    package var hasFixedPages = true

    package init(pageCount: Int, width: Int = 0, height: Int = 0, thumbnail: [UInt8] = [], isDamaged: Bool = false) {
        self.pageCount = pageCount
        self.width = width
        self.height = height
        self.thumbnail = thumbnail
        self.isDamaged = isDamaged
    }
}

/// What a worker read on one page.
package struct PageText: Equatable, Sendable {
    package var text: String
    /// OCR read a fair amount of text with confidence.
    package var looksLikeDocument: Bool
    /// Requested languages that the page needed and that are not installed.
    package var missingLanguages: [LanguageName]
    /// Why `text` is incomplete.
    package var fault: WorkerFault?

    package init(
        text: String, looksLikeDocument: Bool = false, missingLanguages: [LanguageName] = [], fault: WorkerFault? = nil
    ) {
        self.text = text
        self.looksLikeDocument = looksLikeDocument
        self.missingLanguages = missingLanguages
        self.fault = fault
    }
}

/// A worker's answer. A document may have taken the worker over, so decoding trusts nothing.
package enum WorkerReply: Equatable, Sendable {
    case capabilities(languages: [LanguageName], hasLandlock: Bool, lacks: [WorkerNeed] = [])
    case opened(DocumentOutline)
    case page(PageText)
    case failed(WorkerFault)
    case barcodes(PageBarcodes)
    /// Rows of modules, true where dark, with no margin.
    case drawn([[Bool]])
    /// A tool's outcome as JSON, and the sizes of its files.
    case ran(outcome: [UInt8], sizes: [Int])
    /// The clause of a `ToolRefusal`.
    case refused([UInt8])
    case part([UInt8])

    package static let largest = ReadingLimits.textBytes + 4096

    private enum Tag: Int { case capabilities, opened, page, failed, barcodes, drawn, ran, refused, part }

    package var encoded: [UInt8] {
        var writer = WireWriter()
        switch self {
        case .capabilities(let languages, let hasLandlock, let lacks):
            writer.put(Tag.capabilities.rawValue)
            writer.put(languages)
            writer.put(hasLandlock)
            for need in WorkerNeed.allCases { writer.put(lacks.contains(need)) }
        case .opened(let outline):
            writer.put(Tag.opened.rawValue)
            writer.put(outline.pageCount)
            writer.put(outline.width)
            writer.put(outline.height)
            writer.put(outline.thumbnail)
            writer.put(outline.isDamaged)
            writer.put(outline.capture)
            writer.put(!outline.hasFixedPages)
        case .page(let page):
            writer.put(Tag.page.rawValue)
            writer.put(page.text.utf8)
            writer.put(page.looksLikeDocument)
            writer.put(page.missingLanguages)
            writer.put(page.fault != nil)
            if let fault = page.fault { writer.put(fault.rawValue) }
        case .failed(let fault):
            writer.put(Tag.failed.rawValue)
            writer.put(fault.rawValue)
        case .barcodes(let page):
            writer.put(Tag.barcodes.rawValue)
            writer.put(page.barcodes.count)
            for barcode in page.barcodes { writer.put(barcode) }
            writer.put(page.refused)
        case .drawn(let modules):
            writer.put(Tag.drawn.rawValue)
            writer.put(modules)
        case .ran(let outcome, let sizes):
            writer.put(Tag.ran.rawValue)
            writer.put(outcome)
            for number in [sizes.count] + sizes { writer.put(number) }
        case .refused(let clause):
            writer.put(Tag.refused.rawValue)
            writer.put(clause)
        case .part(let bytes):
            writer.put(Tag.part.rawValue)
            writer.put(bytes)
        }
        return writer.encoded
    }

    package init(decoding encoded: [UInt8]) throws(MalformedMessage) {
        var reader = WireReader(encoded)
        switch try reader.choice(Tag.self) {
        case .capabilities:
            let (languages, hasLandlock) = (try reader.languages(atMost: 1024), try reader.flag())
            var lacks: [WorkerNeed] = []
            for need in WorkerNeed.allCases where try reader.flag() { lacks.append(need) }
            self = .capabilities(languages: languages, hasLandlock: hasLandlock, lacks: lacks)
        case .opened:
            var outline = DocumentOutline(
                pageCount: try reader.number(in: 1...ReadingLimits.pages),
                width: try reader.number(in: 0...ReadingLimits.pixels),
                height: try reader.number(in: 0...ReadingLimits.pixels),
                thumbnail: try reader.bytes(atMost: ReadingLimits.thumbnailBytes), isDamaged: try reader.flag())
            outline.capture = try reader.capture()
            outline.hasFixedPages = try !reader.flag()
            guard outline.thumbnail.isEmpty || ThumbnailCheck.accepts(outline.thumbnail) else {
                throw MalformedMessage()
            }
            self = .opened(outline)
        case .page:
            self = .page(
                PageText(
                    text: try Self.printable(reader.bytes(atMost: ReadingLimits.textBytes)),
                    looksLikeDocument: try reader.flag(),
                    missingLanguages: try reader.languages(atMost: ReadingLimits.languages),
                    fault: try reader.flag() ? reader.choice(WorkerFault.self) : nil))
        case .failed:
            self = .failed(try reader.choice(WorkerFault.self))
        case .barcodes:
            let counts = 0...ReadingLimits.barcodesPerPage
            var barcodes: [Barcode] = []
            for _ in 0..<(try reader.number(in: counts)) { barcodes.append(try reader.barcode()) }
            self = .barcodes(PageBarcodes(barcodes: barcodes, refused: try reader.number(in: counts)))
        case .drawn:
            self = .drawn(try reader.modules())
        case .ran:
            let outcome = try reader.bytes(atMost: ReadingLimits.textBytes)
            var sizes: [Int] = []
            for _ in 0..<(try reader.number(in: 0...ReadingLimits.toolFiles)) {
                sizes.append(try reader.number(in: 0...ReadingLimits.fileBytes))
            }
            self = .ran(outcome: outcome, sizes: sizes)
        case .refused:
            self = .refused(try reader.bytes(atMost: ToolRefusal.longest))
        case .part:
            self = .part(try reader.bytes(atMost: ReadingLimits.partBytes))
        }
        try reader.finish()
    }

    /// Refuses invalid UTF-8, and turns every control character but tab and line feed into a space, so that a
    /// snippet cannot steer a terminal.
    static func printable(_ bytes: consuming [UInt8]) throws(MalformedMessage) -> String {
        var (index, kept) = (0, 0)
        while index < bytes.count {
            let byte = bytes[index]
            let isLowControl = (byte < 0x20 && byte != 0x09 && byte != 0x0A) || byte == 0x7F
            let isHighControl = byte == 0xC2 && index + 1 < bytes.count && bytes[index + 1] & 0xE0 == 0x80
            bytes[kept] = isLowControl || isHighControl ? 0x20 : byte
            kept += 1
            index += isHighControl ? 2 : 1
        }
        bytes.removeLast(bytes.count - kept)
        guard let text = String(validating: bytes, as: UTF8.self) else { throw MalformedMessage() }
        return text
    }
}
