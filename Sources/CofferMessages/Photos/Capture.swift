/// What a photo, a video or a sidecar says of itself.
package struct Capture: Equatable, Sendable {
    /// A place on Earth, in degrees north and east.
    package struct Position: Equatable, Sendable, LosslessStringConvertible {
        package let latitude: Double, longitude: Double

        /// Nil at 0, 0, which cameras and Google write for "nowhere".
        package init?(latitude: Double?, longitude: Double?) {
            guard let north = latitude.map({ ($0 * 1e7).rounded() / 1e7 }), abs(north) <= 90,
                let east = longitude.map({ ($0 * 1e7).rounded() / 1e7 }), abs(east) <= 180, north != 0 || east != 0
            else { return nil }
            (self.latitude, self.longitude) = (north, east)
        }

        package init?(_ text: String) {
            let numbers = text.split(separator: ",").map { Double($0) }
            guard numbers.count == 2 else { return nil }
            self.init(latitude: numbers[0], longitude: numbers[1])
        }

        package var description: String { "\(latitude),\(longitude)" }
    }

    package var taken: CaptureTime?
    package var position: Position?
    package var caption: String?
    /// A video's length.
    package var milliseconds: Int?
    /// What Apple writes into both halves of a Live photo.
    package var contentID: String?

    /// In Unicode scalars.
    fileprivate static let longestText = 4000

    package init() {}

    /// Its own values, and the other's where it has none.
    package func completed(by other: Capture) -> Capture {
        var both = self
        (both.taken, both.position) = (taken ?? other.taken, position ?? other.position)
        (both.caption, both.contentID) = (caption ?? other.caption, contentID ?? other.contentID)
        both.milliseconds = milliseconds ?? other.milliseconds
        return both
    }
}

extension WireWriter {
    mutating func put(_ capture: Capture) {
        for text in [capture.taken?.description, capture.position?.description, capture.caption, capture.contentID] {
            put(String(String.UnicodeScalarView((text ?? "").unicodeScalars.prefix(Capture.longestText))).utf8)
        }
        put(capture.milliseconds ?? 0)
    }
}

extension WireReader {
    mutating func capture() throws(MalformedMessage) -> Capture {
        var capture = Capture()
        capture.taken = try shortText().flatMap(CaptureTime.init)
        capture.position = try shortText().flatMap(Capture.Position.init)
        (capture.caption, capture.contentID) = (try shortText(), try shortText())
        let length = try number(in: 0...Int(UInt32.max))
        capture.milliseconds = length > 0 ? length : nil
        return capture
    }

    private mutating func shortText() throws(MalformedMessage) -> String? {
        let text = try WorkerReply.printable(bytes(atMost: 4 * Capture.longestText))
        return text.isEmpty ? nil : text
    }
}
