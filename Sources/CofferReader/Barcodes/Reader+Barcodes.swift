import CofferMessages

package typealias Barcode = CofferMessages.Barcode

/// Barcodes hold secrets, so each call has a worker of its own, which has seen no other document and ends with it.
extension Reader {
    /// The distinct barcodes of an image or PDF, page by page. Empty if none can be made out.
    ///
    /// A barcode that a `Barcode` cannot hold exactly, such as one of binary data, is refused. If there is no other,
    /// this throws.
    /// - Parameter onRefused: Told how many were refused, when others are returned.
    /// - Throws: A `ReaderError`, whose clause calls the file "it".
    package func barcodes(in file: MemoryFile, as type: MediaType, onRefused: (Int) -> Void = { _ in }) throws
        -> [Barcode]
    {
        let options = ReadingOptions(
            languages: [], password: nil, wantsText: false, secondsPerPage: ReadingLimits.secondsPerPage)
        var request = try ReadingJob(file, as: type, options: options).request
        guard request.format != .text else { throw ReaderError("it is not an image or a PDF") }
        request.wantsThumbnail = false
        let pages = try pages(of: file, request)
        var seen: Set<Barcode> = []
        let barcodes = pages.flatMap(\.barcodes).filter { seen.insert($0).inserted }
        let refused = pages.reduce(0) { $0 + $1.refused }
        if refused > 0 {
            guard !barcodes.isEmpty else {
                throw ReaderError("its barcode holds something other than plain text, and cannot be kept exactly")
            }
            onRefused(refused)
        }
        return barcodes
    }

    /// Draws exactly this text: nothing is padded, and no case is changed.
    /// - Throws: A `ReaderError` that says what the format takes, and never repeats the text.
    package func draw(_ barcode: Barcode) throws -> BarcodeImage {
        if let problem = barcode.problem { throw ReaderError(problem) }
        do throws(Setback) {
            let reply = try WorkerProcess(path: workerPath).ask(.draw(barcode), seconds: 30, isWanted: { true })
            guard case .drawn(let symbol) = reply, (symbol.count == 1) == barcode.format.isLinear else {
                throw .garbled
            }
            return BarcodeImage(format: barcode.format, symbol: symbol)
        } catch .fault(.notDrawable) {
            throw ReaderError("the text does not fit in one \(barcode.format.rawValue) barcode")
        } catch {
            throw ReaderError("the barcode could not be drawn: \(error.clause(page: nil))")
        }
    }

    private func pages(of file: MemoryFile, _ request: OpenRequest) throws(ReaderError) -> [PageBarcodes] {
        var pages: [PageBarcodes] = []
        var pageCount = 1
        do throws(Setback) {
            let (worker, seconds) = (try WorkerProcess(path: workerPath), ReadingLimits.secondsPerPage)
            let opened = try worker.ask(.open(request), about: file, seconds: seconds, isWanted: { true })
            guard case .opened(let outline) = opened else { throw .garbled }
            guard outline.pageCount <= ReadingLimits.barcodePages else { throw .tooLongToScan }
            pageCount = outline.pageCount
            for index in 0..<pageCount {
                let reply = try worker.ask(.barcodes(page: index), seconds: seconds, isWanted: { true })
                guard case .barcodes(let page) = reply else { throw .garbled }
                pages.append(page)
            }
        } catch {
            throw ReaderError(error.clause(page: pageCount == 1 ? nil : pages.count))
        }
        return pages
    }
}
