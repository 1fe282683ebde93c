import CofferMessages

/// Finds the barcodes of one page. The libraries want a barcode dark on light and not too small, and some formats
/// also level and in the middle, so they are shown the whole page and then each likely part of it.
struct BarcodeSearch {
    private var sightings: [Sighting] = []

    /// Of a larger picture, only the parts are searched at full size.
    private static let wholePixels = 4_000_000.0
    /// The sizes at which a part is tried, as its longer side. Enlarging separates fine modules, and shrinking
    /// smooths away noise and the grid of a screen.
    private static let partSides = [400.0, 1000]

    mutating func search(_ picture: Picture) throws {
        let scale = Picture.largestScale(width: picture.width, height: picture.height, pixels: Self.wholePixels)
        let whole = scale < 1 ? try picture.resampled(by: scale) : picture
        for factor in [1, 0.4] { try look(at: whole.resampled(by: factor)) }
        let targets = try whole.bullseyes().map { $0.scaled(by: picture.width / whole.width) }
        for frame in try picture.busyParts() + targets {
            let part = try picture.cropped(to: frame)
            if try look(at: part) { continue }
            let side = max(part.width, part.height)
            let level = try part.levelled()
            for factor in [1] + Self.partSides.map({ min(4, $0 / side) }) + (side > 700 && side < 1500 ? [2] : []) {
                if try look(at: level.resampled(by: factor).withFullContrast()) { break }
            }
        }
    }

    func result() throws(WorkerFault) -> PageBarcodes {
        // One library may take for plain text what the other knows to be more.
        let refused = Set(sightings.filter { $0.barcode == nil }.map(\.bytes))
        let barcodes = sightings.filter { !refused.contains($0.bytes) && !isFragment($0) }.compactMap(\.barcode)
        guard max(barcodes.count, refused.count) <= ReadingLimits.barcodesPerPage else { throw .tooManyBarcodes }
        return PageBarcodes(barcodes: barcodes, refused: refused.count)
    }

    /// A line that leaves an ITF barcode half way can read as a shorter one.
    private func isFragment(_ sighting: Sighting) -> Bool {
        sighting.format == .itf
            && sightings.contains { $0.format == .itf && $0 != sighting && $0.bytes.contains(sighting.bytes) }
    }

    /// Returns whether anything was read that cannot be a fragment.
    @discardableResult
    private mutating func look(at picture: Picture) throws -> Bool {
        var found: [Sighting] = []
        for view in [picture, try picture.inverted()] {
            // A barcode that was cut out closely has lost its margin.
            let framed = try view.cropped(
                to: Frame(left: 0, top: 0, width: view.width, height: view.height).grown(by: 40))
            found += try Sighting.all(in: framed) + Sighting.qrCodes(in: framed)
        }
        found.removeAll { $0.bytes.isEmpty }
        for sighting in found where !sightings.contains(sighting) { sightings.append(sighting) }
        return found.contains { $0.format != .itf }
    }
}
