import CofferReader
import CofferStore

/// An arrival's file that has been opened and, if it is small, sealed. Any thread can make one.
struct PreparedFile {
    enum Content {
        case sealed(Blob, [UInt8])
        case large(SourceFile)
    }

    let status: FileStamp
    let type: MediaType
    let fingerprint: [UInt8]
    let content: Content
    let mayBeMailbox: Bool

    init(_ arrival: Arrival) throws {
        let file = try SourceFile(opening: arrival.open)
        status = file.status
        guard file.size <= SourceFile.smallSize else {
            (type, fingerprint, content) = (try file.mediaType(), try file.fingerprint(), .large(file))
            mayBeMailbox = Mailbox.start(in: try file.read(8, at: 0)) != nil
            return
        }
        let bytes = try file.read(file.size, at: 0)
        try file.requireUnchanged()
        let blob = Blob(length: bytes.count)
        type = MediaType(sniffing: bytes)
        fingerprint = SourceFile.fingerprint(size: bytes.count) { _, _ in bytes }
        (content, mayBeMailbox) = (.sealed(blob, blob.seal(bytes)), Mailbox.start(in: bytes) != nil)
    }
}

extension Item.Kind {
    /// An image counts as a photo until reading finds that it is of a page.
    init(_ type: MediaType) {
        switch type.family {
        case .pdf, .text, .office: self = .document
        case .image: self = .photo
        case .video: self = .video
        case .mail: self = .mail
        case .other: self = .file
        }
    }
}
