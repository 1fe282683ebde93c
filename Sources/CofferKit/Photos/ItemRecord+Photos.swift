import CofferMessages
import CofferReader
import FoundationEssentials

extension ItemRecord {
    var caption: String? { entry.text(.caption) }
    var taken: CaptureTime? { entry.text(.taken).flatMap(CaptureTime.init) }
    var duration: Double? { entry.number(.duration).map { Double($0) / 1000 } }

    var location: Location? {
        entry.text(.location).flatMap(Capture.Position.init).map {
            Location(latitude: $0.latitude, longitude: $0.longitude)
        }
    }

    /// Of a photo or a video, text that sorts by when it was taken or else added, and begins with the month.
    var placeInTimeline: String? {
        [.photo, .video].contains(kind) ? taken?.description ?? Timestamp.text(Date(milliseconds: added)) : nil
    }

    /// Whether its original is a picture or a film, whatever its kind.
    var isMedia: Bool {
        mediaType?.family == .image || mediaType?.family == .video || name.map { MediaName($0).role } == .raw
    }

    /// The attachments that describe it, under the type that they are read as.
    var sidecars: [Item.Attachment] {
        attachments.filter { MediaName($0.name).isSidecar && isMedia }.map {
            Item.Attachment(name: $0.name, mediaType: MediaType.details.name, size: $0.size)
        }
    }

    /// What follows from reading its original and all its sidecars.
    ///
    /// An XMP sidecar holds someone's corrections, and beats the file. Takeout knows no time zones, so it only fills
    /// gaps, but its caption is one that the user typed.
    func captureValues(original: Reading?, attachments: [(name: String, reading: Reading)]) -> [Assignment] {
        guard isMedia else { return [] }
        // The original's own sidecars come before its companions', and a later copy has a number in its name.
        func rank(_ sidecar: String) -> (Int, Int, String) {
            (sidecar.hasPrefix(name ?? "") ? 1 : 0, sidecar.count, sidecar)
        }
        func merged(_ role: MediaName.Role) -> Capture {
            attachments.filter { MediaName($0.name).role == role }.sorted { rank($0.name) > rank($1.name) }
                .compactMap(\.reading.capture).reduce(Capture()) { $0.completed(by: $1) }
        }
        let (xmp, own, takeout) = (merged(.xmp), original?.capture ?? Capture(), merged(.takeout))
        var all = xmp.completed(by: own).completed(by: takeout)
        all.caption = xmp.caption ?? takeout.caption ?? own.caption
        all.taken = all.taken?.refined(by: own.taken)
        // A photo of a letter keeps the date that is written on it.
        let otherDate = entry.text(.date) == taken?.day ? nil : entry.text(.date)
        let day = kind == .document ? otherDate ?? all.taken?.day : all.taken?.day ?? otherDate
        let texts: [(Field, String?)] = [
            (.taken, all.taken?.description), (.location, all.position?.description), (.caption, all.caption?.composed),
            (.date, day),
        ]
        // A try that failed takes nothing away.
        let isWhole = ((original.map { [$0] } ?? []) + attachments.map(\.reading)).allSatisfy { $0.capture != nil }
        let values = texts.filter { field, text in
            text == nil ? isWhole && entry.text(field) != nil : text != entry.text(field)
        }
        return (values.map { Assignment($0, $1 ?? "") } + (own.milliseconds.map { [Assignment(.duration, $0)] } ?? []))
            .map(\.automatic)
    }
}

extension [Item] {
    /// The earliest first, and then those with no time, as they were.
    func sortedByTimeTaken() -> [Item] {
        map { (item: $0, time: $0.taken.flatMap(CaptureTime.init)?.seconds ?? .max) }.sorted { $0.time < $1.time }.map(
            \.item)
    }
}
