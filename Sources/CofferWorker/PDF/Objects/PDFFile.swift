import CQPDF
import CofferMessages

/// A PDF's objects, through qpdf. A failed call on an object gives null and is remembered, and then `written` throws.
final class PDFFile {
    let data = qpdf_init()

    /// One with no pages.
    init() {
        silence()
        qpdf_empty_pdf(data)
    }

    /// `bytes` must outlive it.
    init(reading bytes: UnsafeRawBufferPointer, password: [UInt8] = []) throws(WorkerFault) {
        silence()
        let start = bytes.baseAddress?.assumingMemoryBound(to: CChar.self)
        qpdf_read_memory(data, "", start, UInt64(bytes.count), password.asCString)
        if let error = qpdf_get_error(data) {
            throw qpdf_get_error_code(data, error) == qpdf_e_password ? .needsPassword : .damaged
        }
        guard pageCount <= ReadingLimits.pages else { throw .tooManyPages }
        qpdf_push_inherited_attributes_to_page(data)
        guard pageCount > 0, qpdf_has_error(data) == 0 else { throw .damaged }
    }

    deinit {
        var data = data
        qpdf_cleanup(&data)
    }

    var root: PDFObject { object(qpdf_get_root(data)) }
    var pageCount: Int { Int(qpdf_get_num_pages(data)) }

    func page(_ index: Int) throws(WorkerFault) -> PDFObject {
        guard (0..<max(0, pageCount)).contains(index) else { throw .badRequest }
        return object(qpdf_get_page_n(data, index))
    }

    func append(page: PDFObject) { qpdf_add_page(data, data, page.handle, 0) }

    /// A direct object, from PDF's own syntax.
    func parse(_ syntax: String) -> PDFObject { object(qpdf_oh_parse(data, syntax)) }

    func text(_ text: String) -> PDFObject { object(qpdf_oh_new_unicode_string(data, text)) }

    func array(_ items: [PDFObject] = []) -> PDFObject {
        let array = object(qpdf_oh_new_array(data))
        items.forEach(array.append)
        return array
    }

    /// - Parameter syntax: Entries that refer to no other object.
    func dictionary(_ syntax: String = "", _ entries: [String: PDFObject] = [:]) -> PDFObject {
        let dictionary = parse("<< \(syntax) >>")
        for (key, value) in entries { dictionary[key] = value }
        return dictionary
    }

    /// `bytes` are encoded as the entries say. With no filter there, they are compressed on writing.
    func stream(_ bytes: [UInt8], _ syntax: String = "", _ entries: [String: PDFObject] = [:]) -> PDFObject {
        let (stream, null) = (object(qpdf_oh_new_stream(data)), qpdf_oh_new_null(data))
        qpdf_oh_replace_stream_data(data, stream.handle, bytes, bytes.count, null, null)
        let given = dictionary(syntax, entries)
        for key in given.keys { stream[key] = given[key] }
        return stream
    }

    /// One revision, with only the objects that the catalogue and the trailer lead to.
    /// - Parameter password: Encrypts with AES-256.
    /// - Parameter expanded: Leaves streams uncompressed, to be searched.
    func written(password: [UInt8]? = nil, expanded: Bool = false) throws(WorkerFault) -> [UInt8] {
        guard qpdf_has_error(data) == 0 else { throw .damaged }
        qpdf_init_write_memory(data)
        qpdf_set_preserve_encryption(data, 0)
        qpdf_set_decode_level(data, expanded ? qpdf_dl_specialized : qpdf_dl_none)
        qpdf_set_compress_streams(data, expanded ? 0 : 1)
        qpdf_set_minimum_pdf_version(data, "1.7")
        if let password = password?.asCString {
            qpdf_set_r6_encryption_parameters2(data, password, password, 1, 1, 1, 1, 1, 1, qpdf_r3p_full, 1)
        }
        guard qpdf_has_error(data) == 0, qpdf_write(data) & QPDF_ERRORS == 0 else { throw .damaged }
        return Array(UnsafeBufferPointer(start: qpdf_get_buffer(data), count: qpdf_get_buffer_length(data)))
    }

    func object(_ handle: qpdf_oh) -> PDFObject { PDFObject(file: self, handle: handle) }

    private func silence() {
        qpdf_silence_errors(data)
        qpdf_set_suppress_warnings(data, 1)
    }
}

extension [UInt8] {
    fileprivate var asCString: [CChar] { map(CChar.init(truncatingIfNeeded:)) + [0] }
}
