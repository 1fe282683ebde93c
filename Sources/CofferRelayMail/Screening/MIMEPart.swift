internal import CGMime

/// One part of a parsed message, which must outlive it.
///
/// What counts as a body and as an attachment follows `MailParts` in the worker, which files the message later. A
/// signature's type alone excuses nothing here, since any file can be given it.
struct MIMEPart {
    let object: UnsafeMutablePointer<GMimeObject>

    private static let bodies: Set = ["text/plain", "text/html", "text/enriched", "message/delivery-status"]
    private static let signatures: Set = [
        "application/pgp-signature", "application/pkcs7-signature", "application/x-pkcs7-signature",
    ]
    private static let smallestPicture = 32 << 10

    var type: String {
        let type = g_mime_object_get_content_type(object)
        return [g_mime_content_type_get_media_type(type), g_mime_content_type_get_media_subtype(type)]
            .map { String(header: $0).lowercased() }.joined(separator: "/")
    }

    /// Decoded. The first is the one that it is filed under, but a mail program may prefer the other.
    var names: [String] {
        let given = [
            g_mime_object_get_content_disposition_parameter(object, "filename"),
            g_mime_object_get_content_type_parameter(object, "name"),
        ].map(String.init(header:)).filter { !$0.isEmpty }
        guard given.isEmpty, let enclosed else { return given }
        let subject = String(header: g_mime_message_get_subject(enclosed))
        return [(subject.isEmpty ? "message" : subject) + ".eml"]
    }

    var enclosed: UnsafeMutablePointer<GMimeMessage>? { coffer_mime_enclosed(object) }

    var isBody: Bool { Self.bodies.contains(type) && names.isEmpty && !isAttached }

    var hasSignatureType: Bool { Self.signatures.contains(type) }

    /// False for the small pictures that an HTML body shows.
    func isAttachment(size: Int, isRelated: Bool) -> Bool {
        let isShown =
            isRelated && !isAttached && type.hasPrefix("image/") && g_mime_object_get_content_id(object) != nil
        return !(isShown && size < Self.smallestPicture)
            && (size > 0 || !names.isEmpty)
    }

    /// Decoded, or nil if that takes more than `budget`, from which its size is taken.
    func content(within budget: inout Int) -> MessageBytes? {
        if let enclosed { return Self.bytes(of: enclosed, within: &budget) }
        guard let content = coffer_mime_leaf(object).flatMap({ g_mime_part_get_content($0) }) else {
            return MessageBytes(capacity: 0)
        }
        return Self.written(within: &budget) { g_mime_data_wrapper_write_to_stream(content, $0) }
    }

    /// In base64, so that nothing in it can be read as a boundary. The bytes must outlive the part.
    func setContent(_ bytes: MessageBytes) {
        let content = bytes.withStream { g_mime_data_wrapper_new_with_stream($0, GMIME_CONTENT_ENCODING_DEFAULT) }
        defer { g_object_unref(content) }
        g_mime_part_set_content(coffer_mime_leaf(object), content)
        g_mime_part_set_content_encoding(coffer_mime_leaf(object), GMIME_CONTENT_ENCODING_BASE64)
    }

    static func bytes(of message: UnsafeMutablePointer<GMimeMessage>, within budget: inout Int) -> MessageBytes? {
        let options = g_mime_format_options_new()
        defer { g_mime_format_options_free(options) }
        g_mime_format_options_set_newline_format(options, GMIME_NEWLINE_FORMAT_DOS)
        return written(within: &budget) { g_mime_object_write_to_stream(coffer_mime_object(message), options, $0) }
    }

    private var isAttached: Bool { String(header: g_mime_object_get_disposition(object)).lowercased() == "attachment" }

    /// Measures first, so that the bytes never move. Going over the budget uses it up, as measuring is work too.
    private static func written(within budget: inout Int, by write: (UnsafeMutablePointer<GMimeStream>?) -> Int)
        -> MessageBytes?
    {
        guard budget >= 0 else { return nil }
        let counter = g_mime_stream_null_new()
        defer { g_object_unref(counter) }
        guard write(counter) >= 0 else { return nil }
        budget -= coffer_mime_counted(counter)
        guard budget >= 0 else { return nil }
        let bytes = MessageBytes(capacity: coffer_mime_counted(counter))
        return bytes.withStream(write) >= 0 ? bytes : nil
    }
}
