import CofferMessages
import FoundationEssentials

/// A file of which only the metadata is read: an XMP or Google Takeout sidecar, or the start of a RAW file.
struct DetailsDocument: Document {
    let file: MappedFile

    func outline(withThumbnail: Bool) throws -> DocumentOutline {
        var outline = DocumentOutline(pageCount: 1)
        let bytes = file.bytes
        if TagDirectory(tiff: bytes) != nil {
            outline.capture = Capture(exif: bytes)
        } else if bytes.count > ReadingLimits.sidecarBytes {
            throw WorkerFault.damaged
        } else {
            let saved = Array(bytes)
            outline.capture = try (WideEncoding.utf8(fromUTF16: saved) ?? saved).withUnsafeBytes(capture)
        }
        return outline
    }

    private func capture(inSidecar bytes: UnsafeRawBufferPointer) throws -> Capture {
        if let brace = bytes.prefix(64).firstIndex(of: UInt8(ascii: "{")) {
            return try JSONDecoder().decode(Takeout.self, from: Data(bytes[brace...])).capture
        }
        guard let packet = XMPPacket(bytes) else { throw WorkerFault.damaged }
        return packet.capture
    }

    func text(ofPage index: Int, recognizer: PageRecognizer) -> PageText { PageText(text: "") }
    func pictures(ofPage index: Int) -> [Picture] { [] }
}

/// What Google Photos exports beside each file.
private struct Takeout: Decodable {
    struct Time: Decodable {
        let seconds: Int?

        private enum CodingKeys: CodingKey { case timestamp }

        init(from decoder: any Decoder) throws {
            let values = try decoder.container(keyedBy: CodingKeys.self)
            seconds =
                (try? values.decode(String.self, forKey: .timestamp)).flatMap { Int($0) }
                ?? (try? values.decode(Int.self, forKey: .timestamp))
        }
    }

    struct Place: Decodable {
        let latitude: Double?, longitude: Double?
    }

    let description: String?
    let photoTakenTime: Time?
    let geoData: Place?, geoDataExif: Place?

    var capture: Capture {
        var capture = Capture()
        capture.taken = photoTakenTime?.seconds.flatMap(CaptureTime.init(secondsSince1970:))
        capture.position =
            [geoData, geoDataExif].compactMap { Capture.Position(latitude: $0?.latitude, longitude: $0?.longitude) }
            .first
        capture.caption = description.flatMap { String(metadata: $0.utf8) }
        return capture
    }
}
