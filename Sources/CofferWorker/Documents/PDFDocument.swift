import CPoppler
import CofferMessages

/// A PDF. A page's text is its text layer, its form values and notes, and what OCR finds in all that is not type.
final class PDFDocument: Document {
    private let file: MappedFile
    private let document: OpaquePointer

    private static let ocrDotsPerPoint = 300.0 / 72
    private static let glanceDotsPerPoint = 100.0 / 72

    init(_ file: MappedFile, password: [UInt8]) throws(WorkerFault) {
        self.file = file
        do {
            // A password meant for other files in a batch must not lock one that opens without any.
            document = try Self.open(file, password: nil)
        } catch .needsPassword where !password.isEmpty {
            let latin1 = String(String.UnicodeScalarView(password.map(Unicode.Scalar.init)))
            document = try Self.open(file, password: String(validating: password, as: UTF8.self) ?? latin1)
        }
    }

    deinit { g_object_unref(UnsafeMutableRawPointer(document)) }

    func outline(withThumbnail: Bool) -> DocumentOutline {
        var outline = DocumentOutline(pageCount: Int(poppler_document_get_n_pages(document)), isDamaged: isCutShort)
        guard withThumbnail, (1...ReadingLimits.pages).contains(outline.pageCount) else { return outline }
        do {
            let page = try PDFPage(document, index: 0)
            let picture = try page.render(scale: Double(ReadingLimits.thumbnailSide) / max(page.width, page.height))
            outline.thumbnail = try Raster.colour(from: picture).thumbnail()
        } catch {
            outline.isDamaged = true
        }
        return outline
    }

    func text(ofPage index: Int, recognizer: PageRecognizer) throws -> PageText {
        let page = try PDFPage(document, index: index)
        let layer = page.textLayer
        var text = MergedText(layer.text)
        text.addNew(lines: page.formValues + page.notes)
        var result = PageText(text: "")
        do {
            if let picture = try pictureForOCR(of: page, layer: layer) {
                result = try recognizer.read(picture)
                text.addNew(lines: result.text.split(separator: "\n").map(String.init))
            }
        } catch {
            result.fault = .damaged
        }
        result.text = text.whole
        return result
    }

    func page(_ index: Int) throws -> PDFPage { try PDFPage(document, index: index) }

    func pictures(ofPage index: Int) throws -> [Picture] {
        let page = try PDFPage(document, index: index)
        let scale = min(Self.ocrDotsPerPoint, Picture.largestScale(width: page.width, height: page.height))
        return [try page.render(scale: scale).grey()]
    }

    /// The page with its type painted out, or nil if nothing is left that could be writing.
    private func pictureForOCR(of page: PDFPage, layer: TextLayer) throws -> Picture? {
        let images = page.imageFrames
        let isMostlyImage = images.reduce(0) { $0 + $1.area } * 2 >= page.width * page.height
        // Type that lies over an image may be an earlier, poor OCR of it, so that part is read again.
        let type =
            isMostlyImage || !layer.isTrustworthy
            ? [] : layer.glyphs.filter { glyph in !images.contains { $0.contains(x: glyph.centreX, y: glyph.centreY) } }

        func render(at dotsPerPoint: Double) throws -> Picture {
            // A page smaller than a postcard is usually a scan that was given the wrong size.
            let wanted = dotsPerPoint * max(1, 400 / max(page.width, page.height))
            let scale = min(wanted, Picture.largestScale(width: page.width, height: page.height))
            let picture = try page.render(scale: scale).grey()
            for glyph in type { picture.erase(glyph.scaled(by: scale).grown(by: 1.5)) }
            return picture
        }
        if isMostlyImage { return try render(at: Self.ocrDotsPerPoint) }

        let glance = try render(at: Self.glanceDotsPerPoint)
        let marks = try glance.marks()
        let letterLike = (marks.dark + marks.light).filter {
            (3...150).contains(min($0.width, $0.height)) && $0.area >= 12
        }
        guard letterLike.count >= 3 else { return nil }
        let picture = try render(at: Self.ocrDotsPerPoint)
        // Small print in an image shows no letters at a glance, so images are always part of what is read.
        let parts =
            letterLike.map { $0.scaled(by: picture.width / glance.width) }
            + images.map { $0.scaled(by: picture.width / page.width) }
        let bounds = Frame(around: parts).grown(by: 60)
        return try picture.cropped(to: bounds.clipped(toWidth: picture.width, height: picture.height))
    }

    /// poppler silently rebuilds what it can of a file whose end is missing.
    private var isCutShort: Bool {
        let tail = file.bytes.suffix(1 << 16)
        return !tail.indices.reversed().contains {
            tail[$0] == UInt8(ascii: "%") && tail[$0...].starts(with: "%%EOF".utf8)
        }
    }

    private static func open(_ file: MappedFile, password: String?) throws(WorkerFault) -> OpaquePointer {
        let bytes = g_bytes_new_static(file.bytes.baseAddress, gsize(file.bytes.count))
        defer { g_bytes_unref(bytes) }
        var error: UnsafeMutablePointer<GError>?
        defer { g_clear_error(&error) }
        if let password {
            // Streams are slower, but poppler 22.12 crashes on a wrong password for a document made from bytes.
            let stream = g_memory_input_stream_new_from_bytes(bytes)
            defer { g_object_unref(stream) }
            let length = goffset(file.bytes.count)
            if let document = poppler_document_new_from_stream(stream, length, password, nil, &error) {
                return document
            }
        } else if let document = poppler_document_new_from_bytes(bytes, nil, &error) {
            return document
        }
        guard g_error_matches(error, poppler_error_quark(), Int32(POPPLER_ERROR_ENCRYPTED.rawValue)) != 0 else {
            throw .damaged
        }
        throw password == nil ? .needsPassword : .wrongPassword
    }
}
