import CofferMessages

extension PreparePDF: RunnableTool {
    func run(on inputs: [MappedFile], recognizer: PageRecognizer) throws -> (outcome: Outcome, files: [[UInt8]]) {
        guard let input = inputs.first else { throw WorkerFault.badRequest }
        defer { extendLifetime(input) }
        guard let file = isImage ? try Self.pages(of: input) : try opening(input) else { return (.locked, []) }
        return (.ready(pages: file.pageCount), [try file.written()])
    }

    private func opening(_ input: MappedFile) throws -> PDFFile? {
        // Older encryption takes a password in Latin-1.
        let latin1 = String(decoding: password, as: UTF8.self).unicodeScalars.compactMap { UInt8(exactly: $0.value) }
        for attempt in [[], password, latin1] {
            do {
                return try PDFFile(reading: input.bytes, password: attempt)
            } catch .needsPassword {}
        }
        return nil
    }

    private static func pages(of input: MappedFile) throws -> PDFFile {
        let (image, file) = (try ImageDocument(input, wantsText: true), PDFFile())
        let count = try image.outline(withThumbnail: false).pageCount
        guard count <= ReadingLimits.pages else { throw WorkerFault.tooManyPages }
        let isLossless = ["\u{89}PNG", "GIF8", "BM", "II", "MM"].contains { signature in
            input.bytes.starts(with: signature.unicodeScalars.map { UInt8(truncatingIfNeeded: $0.value) })
        }
        for index in 0..<count {
            let (header, raster) = try image.soundPixels(ofPage: index)
            let (width, height) = (Double(raster.width), Double(raster.height))
            let onA4 = min(842 / max(width, height), 595 / min(width, height))
            let scale = header.paperLength.map { $0 / max(width, height) } ?? onA4
            let pixels = try raster.pixels()
            let picture = try pixels.image(in: file, asJPEG: !isLossless || !pixels.isMostlyFlat)
            file.append(page: file.page(showing: picture, width: width * scale, height: height * scale))
        }
        return file
    }
}
