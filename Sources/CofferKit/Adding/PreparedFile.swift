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
    /// Set for mail that will be stored as text.
    let mailFlaw: String?

    init(_ arrival: Arrival) throws {
        let file = try SourceFile(opening: arrival.open)
        let isSmall = file.size <= SourceFile.smallSize
        let bytes = try file.read(isSmall ? file.size : MediaType.sniffLength, at: 0)
        (status, type, mayBeMailbox) = (file.status, MediaType(sniffing: bytes), Mailbox.start(in: bytes) != nil)
        mailFlaw = type.family == .text ? MailCheck.flaw(in: bytes) : nil
        guard isSmall else {
            (fingerprint, content) = (try file.fingerprint(), .large(file))
            return
        }
        try file.requireUnchanged()
        let blob = Blob(length: bytes.count)
        fingerprint = SourceFile.fingerprint(size: bytes.count) { _, _ in bytes }
        content = .sealed(blob, blob.seal(bytes))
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
