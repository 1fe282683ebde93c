import CGMime
import CofferMessages

/// Sorts a message's parts, and those of the messages in it, into what is read as its body and what is attached.
struct MailParts {
    typealias Object = UnsafeMutablePointer<GMimeObject>

    enum Passage {
        case heading(String)
        /// - Parameter isAlternative: Whether it says again what an earlier passage has said.
        case body(Object, isAlternative: Bool)
    }

    private(set) var passages: [Passage] = []
    private(set) var attachments: [(name: String, bytes: [UInt8])] = []
    /// Why something was left out.
    private(set) var fault: WorkerFault?
    let message: MIMEMessage
    /// They own the objects in `passages`.
    private var messages: [MIMEMessage] = []
    private var partsLeft = ReadingLimits.mailParts
    private var bytesLeft = ReadingLimits.mailBytes * 2

    /// A smaller picture that the HTML shows is taken for a logo or a spacer.
    private static let smallestPicture = 32 << 10
    private static let signatures: Set = [
        "application/pgp-signature", "application/pkcs7-signature", "application/x-pkcs7-signature",
    ]
    private static let suffixes = [
        "application/pdf": ".pdf", "image/jpeg": ".jpg", "image/png": ".png", "image/gif": ".gif", "text/plain": ".txt",
        "text/html": ".html", "text/calendar": ".ics", "text/csv": ".csv", "message/rfc822": ".eml",
    ]

    init(_ file: MappedFile) throws {
        message = try MIMEMessage(file.bytes)
        take(message, depth: 0)
    }

    static func content(of object: Object) -> [UInt8] {
        guard let content = coffer_mime_leaf(object).flatMap({ g_mime_part_get_content($0) }) else { return [] }
        return MIMEMessage.written { g_mime_data_wrapper_write_to_stream(content, $0) }
    }

    static func type(of object: Object) -> String {
        let type = g_mime_object_get_content_type(object)
        return [g_mime_content_type_get_media_type(type), g_mime_content_type_get_media_subtype(type)]
            .map { String(header: $0).lowercased() }.joined(separator: "/")
    }

    static func parameter(_ name: String, of object: Object) -> String {
        String(header: g_mime_object_get_content_type_parameter(object, name))
    }

    private mutating func take(_ message: MIMEMessage, depth: Int) {
        messages.append(message)
        passages.append(.heading(message.heading))
        guard let body = g_mime_message_get_mime_part(message.pointer) else { return }
        take(body, depth: depth, isAlternative: false, isRelated: false)
    }

    private mutating func take(_ object: Object, depth: Int, isAlternative: Bool, isRelated: Bool) {
        guard partsLeft > 0, depth <= ReadingLimits.mailNesting else {
            fault = .tooManyParts
            return
        }
        partsLeft -= 1
        let type = Self.type(of: object)
        let isSealed = Self.parameter("smime-type", of: object).lowercased().hasSuffix("enveloped-data")
        if type == "multipart/encrypted" || isSealed { fault = fault ?? .encrypted }
        if let multipart = coffer_mime_multipart(object) {
            let count = g_mime_multipart_get_count(multipart)
            // No boundary was found, so all that it holds lies before the first.
            if count == 0, g_mime_multipart_get_prologue(multipart) != nil {
                passages.append(.heading(String(cString: g_mime_multipart_get_prologue(multipart))))
                fault = fault ?? .damaged
            }
            for index in 0..<max(0, count) {
                guard let part = g_mime_multipart_get_part(multipart, index) else { continue }
                take(
                    part, depth: depth + 1,
                    isAlternative: isAlternative || type == "multipart/alternative" && index > 0,
                    isRelated: isRelated || type == "multipart/related")
            }
            return
        }
        var name = String(header: g_mime_object_get_content_disposition_parameter(object, "filename"))
        if name.isEmpty { name = Self.parameter("name", of: object) }
        if let inner = coffer_mime_enclosed(object).map(MIMEMessage.init(enclosed:)) {
            let subject =
                inner.subject.isEmpty ? "message" : inner.subject.map { "/\\".contains($0) ? "-" : "\($0)" }.joined()
            attach(inner.bytes, as: name.isEmpty ? subject + ".eml" : name)
            return take(inner, depth: depth + 1)
        }
        let isAttached = String(header: g_mime_object_get_disposition(object)).lowercased() == "attachment"
        let isText = ["text/plain", "text/html", "text/enriched", "message/delivery-status"].contains(type)
        if isText, name.isEmpty, !isAttached { return passages.append(.body(object, isAlternative: isAlternative)) }
        guard !Self.signatures.contains(type) else { return }
        let bytes = Self.content(of: object)
        let isShown =
            isRelated && !isAttached && type.hasPrefix("image/") && g_mime_object_get_content_id(object) != nil
        guard !isShown || bytes.count >= Self.smallestPicture, !bytes.isEmpty || !name.isEmpty else { return }
        attach(bytes, as: name.isEmpty ? "attachment" + Self.suffixes[type, default: ""] : name)
        // GMime leaves a message unopened if it was encoded, or sent as a plain file.
        guard type == "message/rfc822" || name.lowercased().hasSuffix(".eml"), fault != .tooManyParts else { return }
        do {
            take(try bytes.withUnsafeBytes(MIMEMessage.init), depth: depth + 1)
        } catch {
            if error as? WorkerFault != .damaged { fault = .tooManyParts }
        }
    }

    private mutating func attach(_ bytes: [UInt8], as name: String) {
        guard attachments.count < ReadingLimits.mailAttachments, bytes.count <= bytesLeft else {
            fault = .tooManyParts
            return
        }
        bytesLeft -= bytes.count
        attachments.append((name, bytes))
    }
}

extension MailTool: RunnableTool {
    func run(on inputs: [MappedFile], recognizer: PageRecognizer) throws -> (outcome: Outcome, files: [[UInt8]]) {
        guard let file = inputs.first else { throw WorkerFault.badRequest }
        let parts = try MailParts(file)
        var outcome = Outcome()
        (outcome.senderName, outcome.senderAddress) = parts.message.sender
        (outcome.subject, outcome.date) = (parts.message.subject, parts.message.date)
        outcome.names = parts.attachments.map(\.name)
        return (outcome, parts.attachments.map(\.bytes))
    }
}
