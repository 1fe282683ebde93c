import CofferMessages

/// A photo or scan. A TIFF has a page for each image in it; of an animation, only the first frame is read.
final class ImageDocument: Document {
    typealias Page = (pixels: Raster, isDamaged: Bool)

    let file: MappedFile
    private let wantsText: Bool
    let isTIFF: Bool
    /// Set for a format that libvips does not load, and that is therefore decoded at once.
    private let bitmap: Raster?
    /// Kept between the thumbnail and OCR.
    private var firstPage: Page?
    /// Set when making the thumbnail showed that there is nothing to read.
    private var isScenery = false

    /// A camera's further pixels hold more noise than text, and OCR time grows with them.
    private static let cameraPixels = 13_000_000.0

    init(_ file: MappedFile, wantsText: Bool) throws {
        self.file = file
        self.wantsText = wantsText
        isTIFF = file.bytes.starts(with: "II".utf8) || file.bytes.starts(with: "MM".utf8)
        bitmap = file.bytes.starts(with: "BM".utf8) ? try Raster.colour(from: .decodingBMP(file.bytes)) : nil
    }

    func outline(withThumbnail: Bool) throws -> DocumentOutline {
        let header = try header(ofPage: 0)
        var outline = DocumentOutline(
            pageCount: isTIFF ? header.pageCount : 1, width: header.liesOnItsSide ? header.height : header.width,
            height: header.liesOnItsSide ? header.width : header.height)
        outline.capture = Capture(picture: file.bytes, header: header)
        guard withThumbnail, outline.pageCount <= ReadingLimits.pages else { return outline }
        if wantsText, let thumbnail = try? reducedIfScenery()?.shownSmall().thumbnail() {
            (outline.thumbnail, isScenery) = (thumbnail, true)
            return outline
        }
        guard let page = try? decode(page: 0, forText: wantsText) else {
            outline.isDamaged = true
            return outline
        }
        if wantsText { firstPage = page }
        outline.thumbnail = try page.pixels.thumbnail()
        outline.isDamaged = page.isDamaged
        return outline
    }

    func text(ofPage index: Int, recognizer: PageRecognizer) throws -> PageText {
        guard !isScenery else { return PageText(text: "") }
        let found: (picture: Picture, runs: [LetterRun]?)?
        let isDamaged: Bool
        do {
            let page = try snapshot(ofPage: index)
            (found, isDamaged) = (try page.snapshot.pageToRead(isScan: isScan(page: index)), page.isDamaged)
        }
        var page = try found.map { try recognizer.read($0.picture, runs: $0.runs) } ?? PageText(text: "")
        if isDamaged { page.fault = .damaged }
        return page
    }

    /// The page at the size for OCR. It is not kept.
    func takePage(_ index: Int) throws -> Page {
        defer { firstPage = nil }
        return try (index == 0 ? firstPage : nil) ?? decode(page: index, forText: true)
    }

    func pictures(ofPage index: Int) throws -> [Picture] {
        let grounds: [Double] = try header(ofPage: index).hasAlpha ? [255, 0] : [255]
        return try grounds.map { try decode(page: index, forText: true, on: $0).pixels.greyPicture() }
    }

    /// A page upright and on white, with its header. Throws if part of it is missing.
    func soundPixels(ofPage index: Int) throws -> (header: Raster, pixels: Raster) {
        let page = try decode(page: index, forText: true)
        guard !page.isDamaged else { throw WorkerFault.damaged }
        return (try header(ofPage: index), page.pixels)
    }

    func header(ofPage index: Int) throws -> Raster {
        let header = try bitmap ?? Raster(headerOf: file.bytes, options: isTIFF ? "page=\(index)" : "")
        guard header.width * header.height <= ReadingLimits.pixels else { throw WorkerFault.tooManyPixels }
        return header
    }

    private func decode(page index: Int, forText: Bool, on ground: Double = 255) throws -> Page {
        let header = try header(ofPage: index)
        let (width, height) = (Double(header.width), Double(header.height))
        let aspect = header.pixelAspect
        let (across, down) = (max(1, 1 / aspect), max(1, aspect))
        let scale = Picture.largestScale(
            width: width * across, height: height * down,
            pixels: header.isFromCamera ? Self.cameraPixels : Picture.mostPixels)
        if let bitmap {
            return (try (scale < 1 ? bitmap.stretched(across: scale, down: scale) : bitmap).flattened(), false)
        }
        let side = forText ? Int(max(1, max(width, height) * min(1, scale))) : ReadingLimits.thumbnailSide

        func attempt(strictly: Bool, toSRGB: Bool) throws -> Raster {
            let options = (isTIFF ? "page=\(index)," : "") + (strictly ? "fail_on=truncated" : "fail_on=none")
            var raster = try Raster(decoding: file.bytes, options: options, within: side, toSRGB: toSRGB)
            if aspect != 1 {
                let isTurned = header.liesOnItsSide
                raster = try raster.stretched(across: isTurned ? down : across, down: isTurned ? across : down)
            }
            return try raster.flattened(on: ground)
        }
        if header.hasColourProfile, let pixels = try? attempt(strictly: true, toSRGB: true) { return (pixels, false) }
        if let pixels = try? attempt(strictly: true, toSRGB: false) { return (pixels, false) }
        return (try attempt(strictly: false, toSRGB: false), true)
    }
}
