import CofferMessages
import CofferSandbox

/// Answers requests. Making one takes a `Sandbox`, so no document is parsed outside it.
struct Responder {
    private let sandbox: Sandbox
    private let models: TrainedData
    private let recognizer: PageRecognizer
    private var open: (document: any Document, pageCount: Int)?
    private var toolbox = Toolbox()

    init(sandbox: Sandbox, models: TrainedData) {
        self.sandbox = sandbox
        self.models = models
        recognizer = PageRecognizer(models: models)
    }

    /// Nil for a request that has no reply.
    mutating func reply(to encoded: [UInt8], file: Int32?) -> WorkerReply? {
        guard let request = try? WorkerRequest(decoding: encoded) else { return .failed(.badRequest) }
        do {
            switch request {
            case .capabilities:
                return .capabilities(
                    languages: models.installedLanguages(), hasLandlock: sandbox.hasLandlock,
                    lacks: WorkerNeed.allCases.filter { !$0.isMet })
            case .open(let request):
                open = nil
                guard let file else { return .failed(.badRequest) }
                let document = try Self.document(in: MappedFile(descriptor: file), request)
                let outline = try document.outline(withThumbnail: request.wantsThumbnail)
                guard outline.pageCount > 0 else { return .failed(.damaged) }
                guard outline.pageCount <= ReadingLimits.pages else { return .failed(.tooManyPages) }
                recognizer.languages = request.languages
                open = (document, outline.pageCount)
                return .opened(outline)
            case .page(let index):
                guard let open, index < open.pageCount else { return .failed(.badRequest) }
                return .page(Self.clipped(try open.document.text(ofPage: index, recognizer: recognizer)))
            case .close:
                open = nil
                return nil
            case .barcodes(let index):
                guard let open, index < open.pageCount else { return .failed(.badRequest) }
                var search = BarcodeSearch()
                for picture in try open.document.pictures(ofPage: index) { try search.search(picture) }
                return .barcodes(try search.result())
            case .draw(let barcode):
                return .drawn(try barcode.symbol())
            case .input:
                guard let file else { return .failed(.badRequest) }
                toolbox.inputs.append(try MappedFile(descriptor: file))
                return .part([])
            case .run(let tool, let languages):
                recognizer.languages = languages
                return try toolbox.run(tool, recognizer: recognizer)
            case .output(let index, let offset):
                return toolbox.part(ofFile: index, from: offset)
            }
        } catch {
            return .failed(error as? WorkerFault ?? .damaged)
        }
    }

    private static func document(in file: MappedFile, _ request: OpenRequest) throws -> any Document {
        switch request.format {
        case .pdf: try PDFDocument(file, password: request.password)
        case .image: try ImageDocument(file, wantsText: request.wantsText)
        case .text: TextDocument(file: file)
        case .video: try VideoDocument(file, omittedMebibytes: request.omittedMebibytes)
        case .details: DetailsDocument(file: file)
        case .office: try OfficeDocument(file)
        case .mail: MailDocument(parts: try MailParts(file))
        }
    }

    /// Cuts text that is over the limit, between two characters.
    private static func clipped(_ page: PageText) -> PageText {
        let bytes = page.text.utf8
        guard bytes.count > ReadingLimits.textBytes else { return page }
        var end = bytes.index(bytes.startIndex, offsetBy: ReadingLimits.textBytes)
        while UTF8.isContinuation(bytes[end]) { end = bytes.index(before: end) }
        var page = page
        page.text = String(decoding: bytes[..<end], as: UTF8.self)
        page.fault = .tooMuchText
        return page
    }
}
