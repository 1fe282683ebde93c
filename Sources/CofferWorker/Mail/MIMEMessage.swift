import CGMime
import CofferMessages
import Glibc

/// A message parsed by GMime, in memory.
final class MIMEMessage {
    let pointer: UnsafeMutablePointer<GMimeMessage>

    private static let library: Void = g_mime_init()

    init(_ bytes: UnsafeRawBufferPointer) throws {
        guard bytes.count <= ReadingLimits.mailBytes else { throw WorkerFault.mailTooLarge }
        // GMime builds every part before any can be counted.
        guard !bytes.holds("\n--", moreThan: ReadingLimits.mailBoundaries) else { throw WorkerFault.tooManyParts }
        Self.library
        let stream = Self.withoutEnvelope(bytes).withUnsafeBytes {
            g_mime_stream_mem_new_with_buffer($0.baseAddress?.assumingMemoryBound(to: CChar.self), $0.count)
        }
        defer { g_object_unref(stream) }
        let parser = g_mime_parser_new_with_stream(stream)
        defer { g_object_unref(parser) }
        guard let message = g_mime_parser_construct_message(parser, nil) else { throw WorkerFault.damaged }
        pointer = message
    }

    init(enclosed message: UnsafeMutablePointer<GMimeMessage>) {
        g_object_ref(message)
        pointer = message
    }

    deinit { g_object_unref(pointer) }

    var subject: String { String(header: g_mime_message_get_subject(pointer)) }

    var sender: (name: String, address: String) {
        for list in [g_mime_message_get_from(pointer), g_mime_message_get_sender(pointer)] {
            guard internet_address_list_length(list) > 0, let first = internet_address_list_get_address(list, 0) else {
                continue
            }
            return (String(header: internet_address_get_name(first)), String(header: coffer_mime_address(first)))
        }
        return (header("From"), "")
    }

    /// Year, month and day in the zone that the header gives, or empty.
    var date: [Int] {
        guard let time = g_mime_message_get_date(pointer) else { return [] }
        return [g_date_time_get_year(time), g_date_time_get_month(time), g_date_time_get_day_of_month(time)].map(
            Int.init)
    }

    /// The fields that a mail program shows, a line each.
    var heading: String {
        ["From", "To", "Cc", "Bcc", "Date", "Subject"].map { ($0, header($0)) }.filter { !$1.isEmpty }
            .map { "\($0): \($1)" }.joined(separator: "\n")
    }

    /// As a file of its own.
    var bytes: [UInt8] { Self.written { g_mime_object_write_to_stream(coffer_mime_object(pointer), nil, $0) } }

    static func written(by write: (UnsafeMutablePointer<GMimeStream>?) -> Int) -> [UInt8] {
        let stream = g_mime_stream_mem_new()
        defer { g_object_unref(stream) }
        _ = write(stream)
        guard let array = coffer_mime_written(stream)?.pointee else { return [] }
        return Array(UnsafeBufferPointer(start: array.data, count: Int(array.len)))
    }

    private func header(_ name: String) -> String {
        g_mime_object_get_header(coffer_mime_object(pointer), name).map { String(cString: $0) } ?? ""
    }

    /// A message from a mailbox loses its "From " line, and the ">" that the mailbox put before such lines in it.
    private static func withoutEnvelope(_ file: UnsafeRawBufferPointer) -> [UInt8] {
        let bytes = UnsafeRawBufferPointer(rebasing: file.dropFirst(file.starts(with: [0xEF, 0xBB, 0xBF]) ? 3 : 0))
        let first = Array(bytes.prefix(1024).prefix { $0 != 0x0A })
        guard MailLine.isEnvelope(first[...]), let base = bytes.baseAddress else { return Array(bytes) }
        var (plain, copied) = ([UInt8](), min(first.count + 1, bytes.count))
        var offset = copied
        while let hit = memchr(base + offset, Int32(UInt8(ascii: ">")), bytes.count - offset) {
            let mark = UnsafeRawPointer(hit) - base
            offset = mark + 1
            guard bytes[mark - 1] == 0x0A,
                bytes[mark...].drop(while: { $0 == UInt8(ascii: ">") }).starts(with: "From ".utf8)
            else { continue }
            plain += UnsafeRawBufferPointer(rebasing: bytes[copied..<mark])
            copied = offset
        }
        plain += UnsafeRawBufferPointer(rebasing: bytes[copied...])
        return plain
    }
}

extension String {
    /// One of GMime's values, which may be absent or very long.
    init(header value: UnsafePointer<CChar>?) {
        let whole = value.map { String(cString: $0) } ?? ""
        self.init(UnicodeScalarView(whole.unicodeScalars.prefix(MailTool.longestValue)))
    }
}
