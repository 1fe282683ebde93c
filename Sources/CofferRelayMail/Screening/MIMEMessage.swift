internal import CGMime
import CofferStore

/// A message parsed by GMime, whose parts point into `source`.
final class MIMEMessage {
    let pointer: UnsafeMutablePointer<GMimeMessage>
    let source: MessageBytes

    /// Nil if it is no message.
    init?(_ source: MessageBytes) {
        guard let start = source.withBytes(Self.start) else { return nil }
        let message = source.withStream { stream in
            g_mime_stream_seek(stream, start, GMIME_STREAM_SEEK_SET)
            let parser = g_mime_parser_new_with_stream(stream)
            defer { g_object_unref(parser) }
            return g_mime_parser_construct_message(parser, nil)
        }
        guard let message else { return nil }
        (pointer, self.source) = (message, source)
    }

    convenience init?(headerOf message: MessageBytes) {
        let header = MessageBytes(capacity: MailLimits.headerBytes)
        message.withBytes {
            var rest = UnsafeRawBufferPointer(rebasing: $0.prefix(MailLimits.headerBytes))
            while let line = rest.popLine(), line.count > 2 { header.append(line) }
        }
        self.init(header)
    }

    deinit { g_object_unref(pointer) }

    /// Past a byte-order mark. Nil for a leading "From " line that the client would end elsewhere than GMime does.
    private static func start(of bytes: UnsafeRawBufferPointer) -> gint64? {
        let mark = bytes.starts(with: [0xEF, 0xBB, 0xBF]) ? 3 : 0
        var rest = UnsafeRawBufferPointer(rebasing: bytes.dropFirst(mark))
        if let line = rest.popLine(), line.starts(with: "From ".utf8) {
            guard line.count <= 1024, rest.first?.isBlank != true else { return nil }
        }
        return gint64(mark)
    }

    var subject: String { String(header: g_mime_message_get_subject(pointer)) }

    /// Nil unless there is one From field with one address, which needs no cleaning to be shown.
    var sender: (ascii: String, unicode: String)? {
        let headers = g_mime_object_get_header_list(coffer_mime_object(pointer))
        let fields = (0..<g_mime_header_list_get_count(headers)).count {
            g_ascii_strcasecmp(g_mime_header_get_name(g_mime_header_list_get_header_at(headers, $0)), "from") == 0
        }
        let list = g_mime_message_get_from(pointer)
        guard fields == 1, internet_address_list_length(list) == 1 else { return nil }
        let address = internet_address_list_get_address(list, 0)
        let ascii = String(header: coffer_mime_ascii_address(address))
        guard ascii.utf8.contains(UInt8(ascii: "@")), ascii.headerLine(limit: MailLimits.addressLength) == ascii else {
            return nil
        }
        return (ascii, String(header: coffer_mime_address(address)))
    }
}
