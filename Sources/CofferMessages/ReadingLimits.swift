/// The bounds on reading one document. `docs/reading.md` lists them with what happens past each.
package enum ReadingLimits {
    /// The largest file that is read.
    package static let fileBytes = 1 << 30
    /// The most pages in one document.
    package static let pages = 10_000
    /// The most pixels in one image or TIFF page. An A0 sheet at 600 dpi has 558 million.
    package static let pixels = 600_000_000
    /// The most pixels in a video's frame. 8K has 33 million.
    package static let framePixels = 150_000_000
    /// The largest sidecar or XMP packet.
    package static let sidecarBytes = 16 << 20
    /// The most UTF-8 text that is kept from one document.
    package static let textBytes = 16 << 20
    /// The time for one page that suits a caller with no setting of its own.
    package static let secondsPerPage = 120
    /// How many pages in a row may crash or hang a worker before the rest of the document is given up.
    package static let failedPagesInARow = 3
    /// The address space of one worker.
    package static let workerBytes = 6 << 30
    /// The longest side of a thumbnail, in pixels.
    package static let thumbnailSide = 400
    /// The largest thumbnail that is accepted from a worker.
    package static let thumbnailBytes = 256 << 10
    /// The most OCR languages that are used at once.
    package static let languages = 32
    /// The longest password. The PDF standard uses only the first 127 bytes.
    package static let passwordBytes = 1024
    /// The most files that a tool takes or gives. Those that it gives have `fileBytes` together at most.
    package static let toolFiles = 10_001
    /// How much of a tool's file travels in one reply.
    package static let partBytes = 8 << 20
    /// The most pages that are searched for barcodes.
    package static let barcodePages = 50
    /// The most barcodes on one page.
    package static let barcodesPerPage = 256
    /// The longest text of a barcode: as many digits as the largest QR code holds.
    package static let barcodeBytes = 7089
    /// The largest drawn barcode that is accepted from a worker, in modules.
    package static let barcodeColumns = 1152, barcodeRows = 200
}
