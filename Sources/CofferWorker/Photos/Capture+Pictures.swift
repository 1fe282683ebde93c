import CofferMessages

/// Reading a picture's own metadata. What is malformed is passed over.
extension Capture {
    /// EXIF has the last word on time and place, and XMP on the caption.
    init(picture file: UnsafeRawBufferPointer, header: Raster) {
        let isPNG = file.starts(with: [0x89, 0x50, 0x4E, 0x47])
        // libvips gives no EXIF of a TIFF, no XMP of a GIF, and nothing that follows a PNG's pixels.
        let exif = Capture(
            exif: header.metadata("exif-data") ?? (isPNG ? Self.chunk("eXIf", ofPNG: file) : nil) ?? file)
        let packet =
            header.metadata("xmp-data")
            ?? (isPNG ? Self.chunk("iTXt", ofPNG: file, startingWith: "XML:com.adobe.xmp") : nil)
            ?? (file.starts(with: "GIF".utf8) ? file : nil)
        let xmp = packet.flatMap(XMPPacket.init)?.capture ?? Capture()
        let iptc = header.metadata("iptc-data").map(Capture.init(iptc:)) ?? Capture()
        self = exif.completed(by: xmp).completed(by: iptc)
        // Editors give a camera's time their own computer's zone, so EXIF's is left as it is.
        taken = exif.taken ?? taken?.refined(by: iptc.taken)
        caption = [xmp.caption, iptc.caption, exif.caption]
            .compactMap { $0 }.first { !Self.isCameraBoilerplate($0) }
        withExtendedLifetime(header) {}
    }

    /// From an EXIF block, or a file that is built like a TIFF.
    init(exif block: UnsafeRawBufferPointer) {
        self.init()
        let tiff = block.starts(with: "Exif\0".utf8) ? UnsafeRawBufferPointer(rebasing: block.dropFirst(6)) : block
        guard let main = TagDirectory(tiff: tiff) else { return }
        caption = main.text(Tag.description)
        if let exif = main.directory(Tag.exif) {
            taken =
                Tag.times.lazy.compactMap { tags -> CaptureTime? in
                    guard let time = exif.text(tags.time) else { return nil }
                    // The zone of the last change holds too, if that was the same moment.
                    let zone =
                        exif.text(tags.zone) ?? (main.text(Tag.changed) == time ? exif.text(Tag.changedZone) : nil)
                    return CaptureTime(time + (zone ?? ""))
                }.first
            if let note = exif.value(Tag.makerNote), note.starts(with: "Apple iOS\0".utf8) {
                contentID = TagDirectory(note, isBigEndian: true, start: 14).text(Tag.appleContentID)
            }
        }
        guard let gps = main.directory(Tag.gps) else { return }
        func degrees(_ tag: Int, negativeIn side: String) -> Double? {
            let parts = gps.fractions(tag)
            guard parts.first?.isFinite == true else { return nil }
            let sum = zip(parts, [1.0, 60, 3600]).reduce(0.0) { $0 + ($1.0.isNaN ? 0 : $1.0 / $1.1) }
            return gps.text(tag - 1)?.uppercased() == side ? -sum : sum
        }
        position = Position(
            latitude: degrees(Tag.latitude, negativeIn: "S"), longitude: degrees(Tag.longitude, negativeIn: "W"))
    }

    private enum Tag {
        static let description = 0x010E, changed = 0x0132, exif = 0x8769, gps = 0x8825
        static let changedZone = 0x9010, makerNote = 0x927C, appleContentID = 0x11
        /// When it was taken, and when it was digitised.
        static let times = [(time: 0x9003, zone: 0x9011), (time: 0x9004, zone: 0x9012)]
        /// The tag before each holds its hemisphere.
        static let latitude = 2, longitude = 4
    }

    /// What cameras write where a caption should be.
    private static func isCameraBoilerplate(_ text: String) -> Bool {
        let text = text.uppercased()
        return text.hasSuffix("DIGITAL CAMERA") && text.count <= 32 || text.hasPrefix("DCIM\\")
            || text.hasPrefix("DCIM/")
            || ["SONY DSC", "DEFAULT", "EXIF_JPEG_PICTURE", "EXIF_JPEG_420", "MINOLTA DSC", "SAMSUNG"].contains(text)
    }

    /// From IPTC datasets, bare or among Photoshop's resources.
    private init(iptc block: UnsafeRawBufferPointer) {
        self.init()
        var rest = block.dropFirst(block.offset(of: "8BIM\u{4}\u{4}\0\0").map { $0 + 12 } ?? 0)
        var texts: [Int: String] = [:]
        while case let head = rest.prefix(5).map(Int.init), head.count == 5, head[0] == 0x1C {
            let length = head[3] << 8 | head[4]
            if head[1] == 2 { texts[head[2]] = String(metadata: rest.dropFirst(5).prefix(length)) }
            rest = rest.dropFirst(5 + length)
        }
        caption = texts[120]
        // `20240731` and `093000+0200`.
        guard let day = texts[55].map(Array.init), day.count == 8 else { return }
        var text = "\(String(day[..<4]))-\(String(day[4..<6]))-\(String(day[6...]))"
        if let time = texts[60].map(Array.init), time.count >= 6 {
            text += "T\(String(time[..<2])):\(String(time[2..<4])):\(String(time[4...]))"
        }
        taken = CaptureTime(text)
    }

    private static func chunk(_ type: String, ofPNG file: UnsafeRawBufferPointer, startingWith keyword: String = "")
        -> UnsafeRawBufferPointer?
    {
        var rest = file.dropFirst(8)
        while rest.count >= 12 {
            let length = rest.prefix(4).reduce(0) { $0 << 8 | Int($1) }
            if rest.dropFirst(4).starts(with: (type + keyword).utf8) {
                return .init(rebasing: rest.dropFirst(8).prefix(length))
            }
            rest = rest.dropFirst(12 + length)
        }
        return nil
    }
}
