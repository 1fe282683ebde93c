import CTesseract
import CofferMessages

extension FindCorners: RunnableTool {
    func run(on inputs: [MappedFile], recognizer: PageRecognizer) throws -> (outcome: Outcome, files: [[UInt8]]) {
        let image = try ImageDocument(only: inputs)
        let size = try image.outline(withThumbnail: false)
        let snapshot = try image.wholeSnapshot(ofPage: 0)
        let (across, down) = (Double(size.width) / snapshot.grey.width, Double(size.height) / snapshot.grey.height)
        let corners = try snapshot.sheet(around: snapshot.survey().print)?.corners.map {
            ImagePoint(x: ($0.x * across).rounded(), y: ($0.y * down).rounded())
        }
        return (Outcome(width: size.width, height: size.height, corners: corners), [])
    }
}

extension CleanPage: RunnableTool {
    /// A third of a degree. Less is not worth the blur of resampling.
    private static let straight = 0.006
    /// The long side of A4.
    private static let usualInches = 11.69

    func run(on inputs: [MappedFile], recognizer: PageRecognizer) throws -> (outcome: Outcome, files: [[UInt8]]) {
        let image = try ImageDocument(only: inputs)
        let size = try image.outline(withThumbnail: false)
        guard (0..<size.pageCount).contains(page) else { throw WorkerFault.badRequest }
        let (header, snapshot) = (try image.header(ofPage: page), try image.wholeSnapshot(ofPage: page))
        let (runs, print) = try snapshot.survey()
        let outline = try outline(in: snapshot, of: size, print: print)

        let wantsColour = [.colour, .none].contains(filter) && !snapshot.pixels.isGrey
        let source = wantsColour ? try snapshot.pixels.colourPicture() : snapshot.grey
        var picture = try outline.map(source.flattened) ?? source
        let isEvenlyLit = try outline == nil && snapshot.isAllPage(print) && snapshot.isEvenlyLit
        if filter != .none, !isEvenlyLit { picture = try picture.withoutShadows() }
        picture = try upright(
            picture, runs: picture === source ? runs : nil, levels: outline == nil, recognizer: recognizer)
        if filter == .bw { picture = try picture.bilevel() }

        let isUntouched = picture === source
        let isFullSize = snapshot.pixels.width == header.width && snapshot.pixels.height == header.height
        let kept =
            isUntouched && isFullSize && header.isShownAsStored && wantsColour != header.isGrey
            ? BareJPEG.pixels(of: inputs[0].bytes) : nil
        let isJPEG = kept != nil || filter != .bw && !(isUntouched && isEvenlyLit)
        let shrinkage = (snapshot.grey.width * snapshot.grey.height / Double(header.width * header.height)).squareRoot()
        let resolution =
            header.scannerResolution.map { $0 * min(1, shrinkage) }
            ?? min(350, max(150, max(picture.width, picture.height) / Self.usualInches))
        let outcome = Outcome(
            width: Int(picture.width), height: Int(picture.height), dotsPerInch: max(1, Int(resolution.rounded())),
            tones: filter == .bw ? .bilevel : picture.isColour ? .colour : .grey, isJPEG: isJPEG,
            pageCount: size.pageCount)
        return (outcome, [try kept ?? (isJPEG ? Self.jpeg(picture) : Self.deflated(picture))])
    }

    private func outline(in snapshot: Snapshot, of size: DocumentOutline, print: Print) throws -> Quadrilateral? {
        switch crop {
        case .whole: return nil
        case .automatic: return try snapshot.sheet(around: print)
        case .corners(let corners):
            let shares = corners.map { Point(x: $0.x / Double(size.width), y: $0.y / Double(size.height)) }
            // A corner of the sheet may be just out of the photo.
            guard shares.allSatisfy({ (-0.25...1.25).contains($0.x) && (-0.25...1.25).contains($0.y) }) else {
                throw ToolRefusal("a corner lies far outside its \(size.width) by \(size.height) pixels")
            }
            let (width, height) = (snapshot.grey.width, snapshot.grey.height)
            guard let outline = Quadrilateral(shares.map { Point(x: $0.x * width, y: $0.y * height) }),
                outline.area >= 256
            else { throw ToolRefusal("its corners do not enclose a page") }
            return abs(outline.area - width * height) < 1 && !outline.isSlanted ? nil : outline
        }
    }

    /// Turns the page so that its writing is upright and level. One with no legible writing stays as it is.
    ///
    /// - Parameter levels: False for a sheet that its own edges have made level.
    private func upright(_ picture: Picture, runs: [LetterRun]?, levels: Bool, recognizer: PageRecognizer) throws
        -> Picture
    {
        let grey = picture.isColour ? try picture.grey() : picture
        guard let pose = try recognizer.pose(of: grey, runs: runs) else { return picture }
        let turned = try picture.turned(quartersClockwise: pose.quarterTurns)
        guard levels else { return turned }
        guard abs(pose.tilt) < 0.1 else { return try turned.rotated(clockwise: -pose.tilt) }
        // The slope of a few runs is good to about a degree, and the rows of the whole page to much less.
        let even = try (pose.isLightOnDark ? grey.inverted() : grey).withEvenLight(letterHeight: pose.letterHeight)
        let tilt =
            try even.turned(quartersClockwise: pose.quarterTurns).tilt(near: pose.tilt)
            ?? (abs(pose.tilt) > 0.025 ? pose.tilt : 0)
        return abs(tilt) < Self.straight ? turned : try turned.rotated(clockwise: -tilt)
    }

    private static func jpeg(_ picture: Picture) throws -> [UInt8] {
        var (bytes, count): (UnsafeMutablePointer<UInt8>?, Int) = (nil, 0)
        defer { lept_free(bytes) }
        guard pixWriteMemJpeg(&bytes, &count, picture.pix, 85, 0) == 0 else { throw WorkerFault.damaged }
        return Array(UnsafeBufferPointer(start: bytes, count: count))
    }

    private static func deflated(_ picture: Picture) throws -> [UInt8] {
        let samples = pixGetDepth(picture.pix) == 1 ? try picture.inverted() : picture
        var (rows, size, count): (UnsafeMutablePointer<UInt8>?, Int, Int) = (nil, 0, 0)
        defer { lept_free(rows) }
        guard pixGetRasterData(samples.pix, &rows, &size) == 0, let bytes = zlibCompress(rows, size, &count) else {
            throw WorkerFault.damaged
        }
        defer { lept_free(bytes) }
        return Array(UnsafeBufferPointer(start: bytes, count: count))
    }
}
