import CofferMessages

extension ImageDocument {
    /// A tool's one input.
    convenience init(only inputs: [MappedFile]) throws {
        guard inputs.count == 1 else { throw WorkerFault.badRequest }
        try self.init(inputs[0], wantsText: true)
    }

    /// Whether the file says that a scanner or fax made it. Photo editors also write 300 dpi, so that is no sign.
    func isScan(page index: Int) throws -> Bool { try isTIFF && !header(ofPage: index).isFromCamera }

    func snapshot(ofPage index: Int) throws -> (snapshot: Snapshot, isDamaged: Bool) {
        let page = try takePage(index)
        return (try Snapshot(page.pixels, isFromCamera: header(ofPage: index).isFromCamera), page.isDamaged)
    }

    /// Throws if part of the page is missing.
    func wholeSnapshot(ofPage index: Int) throws -> Snapshot {
        let (snapshot, isDamaged) = try snapshot(ofPage: index)
        guard !isDamaged else { throw WorkerFault.damaged }
        return snapshot
    }

    /// A small copy of a large JPEG, if that is enough to show that it has nothing to read. Decoding the copy takes
    /// no longer than decoding for a thumbnail.
    func reducedIfScenery() throws -> Raster? {
        guard file.bytes.starts(with: [0xFF, 0xD8]) else { return nil }
        let header = try header(ofPage: 0)
        let side = Double(max(header.width, header.height))
        guard header.pixelAspect == 1, let shrink = [8, 4, 2].first(where: { side / Double($0) >= FirstGlance.side }),
            let small = try? Raster(headerOf: file.bytes, options: "shrink=\(shrink),fail_on=truncated").flattened()
        else { return nil }
        let glance = try FirstGlance(at: small.greyPicture())
        return glance.suggestsScanOrScreen(isFromCamera: header.isFromCamera) || glance.mayShowPrint ? nil : small
    }
}
