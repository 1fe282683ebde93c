import CVideo
import CofferMessages

/// A film. It has details and a picture, and no text.
final class VideoDocument: Document {
    private let file: MappedFile
    private let video: OpaquePointer
    private let shape: coffer_video_shape

    init(_ file: MappedFile, omittedMebibytes: Int) throws(WorkerFault) {
        guard coffer_video_load_libraries() else { throw .noVideoLibraries }
        let source = coffer_video_source(
            bytes: file.bytes.baseAddress?.assumingMemoryBound(to: UInt8.self), count: Int64(file.bytes.count),
            gap_start: Int64(VideoExcerpt.gapStart), gap_length: Int64(omittedMebibytes) << 20)
        guard let video = coffer_video_open(source) else { throw .damaged }
        (self.file, self.video, shape) = (file, video, coffer_video_measure(video))
    }

    deinit { coffer_video_close(video) }

    func outline(withThumbnail: Bool) throws -> DocumentOutline {
        try requireFewPixels()
        var outline = DocumentOutline(pageCount: 1)
        outline.capture = capture
        // Sound alone is no damage.
        guard shape.width > 0, shape.height > 0 else { return outline }
        (outline.width, outline.height) = (Int(shape.width), Int(shape.height))
        guard withThumbnail else { return outline }
        outline.thumbnail = (try? frame(within: ReadingLimits.thumbnailSide).thumbnail()) ?? []
        outline.isDamaged = outline.thumbnail.isEmpty
        return outline
    }

    func text(ofPage index: Int, recognizer: PageRecognizer) -> PageText { PageText(text: "") }
    func pictures(ofPage index: Int) -> [Picture] { [] }

    /// An early frame, upright and in sRGB.
    func frame(within side: Int) throws -> Raster {
        try requireFewPixels()
        guard shape.width > 0, shape.height > 0 else { throw ToolRefusal("it has no picture") }
        let scale = min(1, Double(side) / Double(max(shape.width, shape.height)))
        let (width, height) = (
            max(1, Int32(pixels: Double(shape.width) * scale)), max(1, Int32(pixels: Double(shape.height) * scale))
        )
        var rgb = [UInt8](repeating: 0, count: Int(width) * Int(height) * 3)
        guard coffer_video_draw(video, Int64(ReadingLimits.framePixels), width, height, &rgb) else {
            throw WorkerFault.damaged
        }
        return try Raster.colour(rgb: rgb, width: width, height: height)
    }

    private func requireFewPixels() throws {
        guard Double(max(1, shape.width)) * Double(max(1, shape.height)) <= Double(ReadingLimits.framePixels) else {
            throw WorkerFault.frameTooLarge
        }
    }

    private var capture: Capture {
        func tags(_ keys: String...) -> [String] {
            keys.compactMap { coffer_video_tag(video, $0) }.compactMap { String(metadata: String(cString: $0).utf8) }
        }
        let apple = "com.apple.quicktime."
        var capture = Capture()
        // The container's own time is in UTC, and is renewed whenever the file is written again.
        let stated = tags(apple + "creationdate", "date").compactMap(CaptureTime.init).first { !$0.zone.isEmpty }
        capture.taken =
            stated ?? tags("creation_time", apple + "creationdate", "date").compactMap(CaptureTime.init).first
        capture.position = tags(apple + "location.ISO6709", "location").compactMap(Self.position).first
        capture.caption = tags(apple + "description", "description").first
        capture.contentID = tags(apple + "content.identifier").first
        capture.milliseconds = shape.milliseconds > 0 ? Int(shape.milliseconds) : nil
        let xmp = coffer_video_tag(video, "xmp").flatMap {
            Array(String(cString: $0).utf8).withUnsafeBytes(XMPPacket.init)
        }
        return capture.completed(by: xmp?.capture ?? Capture())
    }

    /// Reads ISO 6709's decimal degrees, such as `+48.8583+002.2919+035.000/`.
    private static func position(_ text: String) -> Capture.Position? {
        var rest = text[...]
        func next() -> Double? {
            let number = rest.prefix(1) + rest.dropFirst().prefix { $0.isNumber || $0 == "." }
            rest = rest.dropFirst(number.count)
            return Double(number)
        }
        return Capture.Position(latitude: next(), longitude: next())
    }
}
