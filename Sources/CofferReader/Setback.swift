import CofferMessages

/// Why one request to a worker gave less than was asked.
enum Setback: Error {
    /// The worker said so itself, and can be used again.
    case fault(WorkerFault)
    case notStarted(ReaderError)
    case crashed
    case timedOut(seconds: Int)
    case garbled
    /// The document was cancelled, or the reader closed.
    case stopped
    /// The document has too many pages to search for barcodes.
    case tooLongToScan
    /// A tool's own reason.
    case refused(String)

    /// Whether the worker had to be replaced.
    var costsWorker: Bool {
        if case .fault = self { false } else { true }
    }

    /// A clause for the user. `page` counts from 0, and is nil for the document as a whole.
    func clause(page: Int?) -> String {
        let subject = page.map { "page \($0 + 1)" } ?? "it"
        return switch self {
        case .notStarted(let error): error.description
        case .crashed: "\(subject) crashed the worker"
        case .timedOut(let seconds): "\(subject) took longer than \(seconds) second\(seconds == 1 ? "" : "s")"
        case .garbled: "\(subject) made the worker send an invalid reply"
        case .refused(let clause): clause
        case .stopped: "reading was stopped"
        case .tooLongToScan: "it has more than \(ReadingLimits.barcodePages) pages, too many to search for barcodes"
        case .fault(.badRequest): "coffer-worker is from another release of coffer"
        case .fault(.noSandbox): "the worker's sandbox could not be set up (it needs a kernel with seccomp)"
        case .fault(.damaged): "\(subject) is damaged or cut short"
        case .fault(.needsPassword): "it needs a password"
        case .fault(.wrongPassword): "the password is wrong"
        case .fault(.tooManyPages): "it has more than \(ReadingLimits.pages) pages"
        case .fault(.tooManyPixels): "\(subject) has more than \(ReadingLimits.pixels / 1_000_000) megapixels"
        case .fault(.tooMuchText): "only the first \(ReadingLimits.textBytes >> 20) MiB of its text were read"
        case .fault(.noRecognition): "the OCR language files could not be loaded"
        case .fault(.tooManyBarcodes): "\(subject) has more than \(ReadingLimits.barcodesPerPage) barcodes"
        case .fault(.noVideoLibraries): "FFmpeg's libavformat and libswscale, which read videos, could not be loaded"
        case .fault(.frameTooLarge): "its frames have more than \(ReadingLimits.framePixels / 1_000_000) megapixels"
        case .fault(.notDrawable): "the format cannot hold the text"
        case .fault(.encrypted): "it is encrypted, and only a copy that is not can be read"
        case .fault(.unknownFormat): "it is not one of the office formats that Coffer reads"
        case .fault(.unpacksTooFar):
            "it would unpack to over \(ReadingLimits.expansion) times its size, or \(ReadingLimits.unpackedBytes >> 20) MiB"
        case .fault(.tooManyEntries): "it holds more than \(ReadingLimits.zipEntries) files"
        case .fault(.declaresEntities): "its XML declares entities, which are never expanded or fetched"
        case .fault(.nestedTooDeeply): "it is nested more than \(ReadingLimits.nesting) deep"
        case .fault(.tooManyCells): "it has more than \(ReadingLimits.cells) cells"
        case .fault(.mailTooLarge): "the message is larger than \(ReadingLimits.mailBytes >> 20) MiB"
        case .fault(.tooManyParts):
            "it has more than \(ReadingLimits.mailParts) parts, \(ReadingLimits.mailNesting) levels of them, "
                + "or \(ReadingLimits.mailAttachments) attachments or \(ReadingLimits.mailBytes >> 19) MiB of them"
        }
    }
}
