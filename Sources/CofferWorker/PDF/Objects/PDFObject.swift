import CQPDF
import CofferMessages
import Glibc

/// Any object of a `PDFFile`. Asking it for what its type does not have gives null, nil or nothing.
///
/// Names keep their slash. They are bytes, and are held with one Unicode scalar for each.
struct PDFObject {
    let file: PDFFile
    let handle: qpdf_oh

    var isNull: Bool { qpdf_oh_is_null(file.data, handle) != 0 }
    var isArray: Bool { qpdf_oh_is_array(file.data, handle) != 0 }
    var isStream: Bool { qpdf_oh_is_stream(file.data, handle) != 0 }
    var isDictionary: Bool { qpdf_oh_is_dictionary(file.data, handle) != 0 }
    var isTrue: Bool { qpdf_oh_is_bool(file.data, handle) != 0 && qpdf_oh_get_bool_value(file.data, handle) != 0 }

    /// Its object number, if it is indirect.
    var id: Int? {
        let id = qpdf_oh_get_object_id(file.data, handle)
        return id > 0 ? Int(id) : nil
    }

    var name: String? {
        qpdf_oh_is_name(file.data, handle) == 0 ? nil : Self.name(qpdf_oh_get_name(file.data, handle))
    }

    var number: Double? {
        var value = 0.0
        return qpdf_oh_get_value_as_number(file.data, handle, &value) != 0 && abs(value) < 1e9 ? value : nil
    }

    /// A string, decoded as text.
    var text: String? {
        var (start, count): (UnsafePointer<CChar>?, Int) = (nil, 0)
        guard qpdf_oh_get_value_as_utf8(file.data, handle, &start, &count) != 0 else { return nil }
        return String(decoding: UnsafeRawBufferPointer(start: start, count: count), as: UTF8.self)
    }

    var items: [PDFObject] {
        guard isArray else { return [] }
        return (0..<qpdf_oh_get_array_n_items(file.data, handle)).map {
            file.object(qpdf_oh_get_array_item(file.data, handle, $0))
        }
    }

    /// Of a dictionary or a stream.
    var keys: [String] {
        guard let entries else { return [] }
        qpdf_oh_begin_dict_key_iter(file.data, entries)
        var keys: [String] = []
        while qpdf_oh_dict_more_keys(file.data) != 0 { keys.append(Self.name(qpdf_oh_dict_next_key(file.data))) }
        return keys
    }

    var values: [PDFObject] { keys.map { self[$0] } }

    /// Setting null removes the key.
    subscript(key: String) -> PDFObject {
        get {
            file.object(entries.map { qpdf_oh_get_key(file.data, $0, Self.bytes(key)) } ?? qpdf_oh_new_null(file.data))
        }
        nonmutating set {
            if let entries { qpdf_oh_replace_or_remove_key(file.data, entries, Self.bytes(key), newValue.handle) }
        }
    }

    /// Itself, its `/Parent`, and so on, up to a depth that only a loop reaches.
    var lineage: [PDFObject] { Array(sequence(first: self) { $0["/Parent"] }.prefix(64).prefix { $0.isDictionary }) }

    func append(_ item: PDFObject) { qpdf_oh_append_item(file.data, handle, item.handle) }

    func madeIndirect() -> PDFObject { file.object(qpdf_make_indirect_object(file.data, handle)) }

    /// For anything but an array, a dictionary or a stream.
    func scalar(in other: PDFFile) -> PDFObject {
        other.object(qpdf_oh_parse(other.data, qpdf_oh_unparse_resolved(file.data, handle)))
    }

    /// A stream's bytes. Throws if they cannot be decoded.
    func bytes(decoded: Bool) throws(WorkerFault) -> [UInt8] {
        var isDecoded: QPDF_BOOL = 0
        let bytes = try fetch {
            qpdf_oh_get_stream_data(file.data, handle, decoded ? qpdf_dl_specialized : qpdf_dl_none, &isDecoded, $0, $1)
        }
        guard !decoded || isDecoded != 0 || bytes.isEmpty else { throw .damaged }
        return bytes
    }

    /// A page's content streams, decoded and joined.
    func pageContent() throws(WorkerFault) -> [UInt8] {
        try fetch { qpdf_oh_get_page_content_data(file.data, handle, $0, $1) }
    }

    private func fetch(
        _ call: (UnsafeMutablePointer<UnsafeMutablePointer<UInt8>?>, UnsafeMutablePointer<Int>) -> QPDF_ERROR_CODE
    ) throws(WorkerFault) -> [UInt8] {
        var (start, count): (UnsafeMutablePointer<UInt8>?, Int) = (nil, 0)
        defer { free(start) }
        guard call(&start, &count) & QPDF_ERRORS == 0 else { throw .damaged }
        return Array(UnsafeBufferPointer(start: start, count: start == nil ? 0 : count))
    }

    private var entries: qpdf_oh? { isDictionary ? handle : isStream ? qpdf_oh_get_dict(file.data, handle) : nil }

    private static func name(_ start: UnsafePointer<CChar>?) -> String {
        String(latin1: UnsafeRawBufferPointer(start: start, count: start.map { strlen($0) } ?? 0))
    }

    private static func bytes(_ name: String) -> [CChar] {
        name.unicodeScalars.map { CChar(truncatingIfNeeded: $0.value) } + [0]
    }
}

extension String {
    fileprivate init(latin1 bytes: UnsafeRawBufferPointer) {
        self.init(UnicodeScalarView(bytes.map(Unicode.Scalar.init)))
    }
}

extension [Double] {
    /// As PDF writes numbers: with no exponent, and with spaces between.
    var operands: String {
        map { $0.isFinite ? "\((Swift.min(Swift.max($0, -1e9), 1e9) * 1000).rounded() / 1000)" : "0" }
            .joined(separator: " ")
    }
}
