/// What a file is, told from its bytes and never its name.
package struct MediaType: Hashable, Sendable {
    package enum Family: Sendable {
        case pdf, image, text, video, office, mail, other
    }

    /// How many leading bytes `init(sniffing:)` wants.
    package static let sniffLength = 4096

    /// No file has this type. A sidecar or a RAW file is read as it, for its metadata alone.
    package static let details = MediaType(name: "application/x-details")

    /// The registered name, such as `application/pdf`.
    package let name: String

    /// Tells the type from the first `sniffLength` bytes of a file, or all of a shorter one.
    package init(sniffing head: [UInt8]) {
        let head = head.count > Self.sniffLength ? Array(head.prefix(Self.sniffLength)) : head
        name =
            FileSignature(head).typeName ?? (PlainTextCheck.accepts(head) ? "text/plain" : "application/octet-stream")
    }

    /// The type that was stored under `name`.
    package init(name: String) { self.name = name }

    package var family: Family {
        if name == "application/pdf" { return .pdf }
        if name == "message/rfc822" { return .mail }
        if name.hasPrefix("image/") { return .image }
        if name.hasPrefix("text/") { return .text }
        if name.hasPrefix("video/") { return .video }
        return Self.officePrefixes.contains(where: name.hasPrefix) ? .office : .other
    }

    /// Whether the worker can get text or a thumbnail from it.
    package var isReadable: Bool {
        switch family {
        case .pdf, .text, .office, .mail: true
        case .image: Self.readableImages.contains(name)
        case .video: true
        case .other: self == .details
        }
    }

    private static let readableImages: Set = [
        "image/jpeg", "image/png", "image/tiff", "image/heic", "image/heif", "image/avif", "image/webp", "image/gif",
        "image/bmp",
    ]

    private static let officePrefixes = [
        "application/vnd.openxmlformats-officedocument", "application/vnd.oasis.opendocument.", "application/rtf",
        "application/x-ole-storage",
    ]
}
