internal import CGMime
import CofferStore

/// Walks a message and those in it, counts the attachments, and puts a note in the place of each that is dropped.
struct Screening {
    /// Where a part lies.
    private struct Place {
        /// At any depth in a multipart/related.
        var isRelated = false
        /// Second in a multipart/signed.
        var isOfSignature = false
    }

    private var dropped: [String] = []
    private var archives: [String] = []
    private var (attachments, signatures, parts, budget) = (0, 0, 0, MailLimits.workBytes)
    /// The new contents of parts, which do not own them.
    private var contents: [MessageBytes] = []

    /// Nil if the message is over a limit. If nothing is dropped, the bytes are those that were parsed.
    static func screen(_ parsed: MIMEMessage) -> (message: MessageBytes, dropped: [String], archives: [String])? {
        var (first, second, room) = (Screening(), Screening(), MailLimits.rewrittenBytes)
        defer { extendLifetime((parsed, first)) }
        first.visit(parsed.pointer, depth: 0)
        guard first.isWithinLimits else { return nil }
        guard !first.dropped.isEmpty else { return (parsed.source, [], first.archives) }
        // A malformed message can mean something else once it is written out, so the result is checked afresh.
        guard let rewritten = MIMEPart.bytes(of: parsed.pointer, within: &room).flatMap(MIMEMessage.init) else {
            return nil
        }
        withExtendedLifetime(rewritten) { second.visit(rewritten.pointer, depth: 0) }
        guard second.isWithinLimits, second.dropped.isEmpty else { return nil }
        return (rewritten.source, first.dropped, second.archives)
    }

    private var isWithinLimits: Bool {
        attachments <= MailLimits.attachments && parts <= MailLimits.parts && budget >= 0
    }

    private mutating func visit(_ message: UnsafeMutablePointer<GMimeMessage>, depth: Int) {
        guard let body = g_mime_message_get_mime_part(message) else { return }
        visit(MIMEPart(object: body), depth: depth, place: Place()) { g_mime_message_set_mime_part(message, $0) }
    }

    private mutating func visit(
        _ part: MIMEPart, depth: Int, place: Place, replace: (UnsafeMutablePointer<GMimeObject>?) -> Void
    ) {
        parts += 1
        guard isWithinLimits, !part.isBody else { return }
        let name = (part.names.first ?? "").headerLine(limit: MailLimits.nameLength)
        let shown = name.isEmpty ? "attachment" : name
        switch kind(of: part, depth: depth, place: place) {
        case nil: break
        case .archive: archives.append(shown)
        case let kind?:
            dropped.append(shown)
            let note = coffer_mime_note("[The relay removed \"\(shown)\": \(kind.rawValue).]\r\n")
            replace(note)
            g_object_unref(note)
        }
    }

    /// Also visits what the part holds, unless it is to be dropped whole.
    private mutating func kind(of part: MIMEPart, depth: Int, place: Place) -> AttachmentKind? {
        if let multipart = coffer_mime_multipart(part.object) {
            guard depth < MailLimits.nesting else { return .unchecked }
            let isRelated = place.isRelated || part.type == "multipart/related"
            for index in 0..<max(0, g_mime_multipart_get_count(multipart)) {
                guard let child = g_mime_multipart_get_part(multipart, index) else { continue }
                let place = Place(isRelated: isRelated, isOfSignature: index == 1 && part.type == "multipart/signed")
                visit(MIMEPart(object: child), depth: depth + 1, place: place) {
                    g_object_unref(g_mime_multipart_replace(multipart, index, $0))
                }
            }
            return nil
        }
        guard let content = part.content(within: &budget) else { return .unchecked }
        if place.isOfSignature, part.hasSignatureType, signatures < MailLimits.signatures {
            signatures += 1
        } else if part.enclosed != nil || part.isAttachment(size: content.count, isRelated: place.isRelated) {
            attachments += 1
        }
        let names = part.names.map(AttachmentName.init)
        let kind = content.withBytes { AttachmentKind(names: names, type: part.type, content: $0) }
        let isMessage = ["message/rfc822", "message/global"].contains(part.type) || names.contains(where: \.isMessage)
        guard kind == nil || kind == .archive, part.enclosed != nil || isMessage && content.count > 0 else {
            return kind
        }
        guard depth < MailLimits.nesting else { return .unchecked }
        guard let enclosed = part.enclosed else { return open(content, of: part, depth: depth) ? kind : .unchecked }
        visit(enclosed, depth: depth + 1)
        return kind
    }

    /// For a message that GMime left unopened, because it was encoded or sent as a plain file.
    private mutating func open(_ content: MessageBytes, of part: MIMEPart, depth: Int) -> Bool {
        guard let inner = MIMEMessage(content) else { return false }
        defer { extendLifetime(inner) }
        let before = dropped.count
        visit(inner.pointer, depth: depth + 1)
        guard dropped.count > before else { return true }
        guard let rewritten = MIMEPart.bytes(of: inner.pointer, within: &budget) else { return false }
        contents.append(rewritten)
        part.setContent(rewritten)
        return true
    }
}
