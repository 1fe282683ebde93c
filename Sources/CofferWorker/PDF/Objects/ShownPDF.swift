import CPoppler
import CofferMessages

/// A PDF with no password, as poppler shows it.
final class ShownPDF {
    private let document: OpaquePointer

    /// The file must outlive it and its pages.
    convenience init(_ file: MappedFile) throws(WorkerFault) {
        try self.init(taking: g_bytes_new_static(file.bytes.baseAddress, gsize(file.bytes.count)))
    }

    convenience init(_ bytes: [UInt8]) throws(WorkerFault) {
        try self.init(taking: g_bytes_new(bytes, gsize(bytes.count)))
    }

    private init(taking bytes: OpaquePointer?) throws(WorkerFault) {
        defer { g_bytes_unref(bytes) }
        guard let document = poppler_document_new_from_bytes(bytes, nil, nil) else { throw .damaged }
        self.document = document
    }

    deinit { g_object_unref(UnsafeMutableRawPointer(document)) }

    var pageCount: Int { Int(poppler_document_get_n_pages(document)) }

    func page(_ index: Int) throws(WorkerFault) -> PDFPage { try PDFPage(document, index: index) }

    /// Where poppler's own search finds a phrase.
    func places(of phrase: String, onPage index: Int) throws(WorkerFault) -> [Frame] {
        let height = try page(index).height
        guard let page = poppler_document_get_page(document, Int32(clamping: index)) else { throw .damaged }
        defer { g_object_unref(UnsafeMutableRawPointer(page)) }
        guard let list = poppler_page_find_text(page, phrase) else { return [] }
        defer { g_list_free_full(list) { poppler_rectangle_free($0?.assumingMemoryBound(to: PopplerRectangle.self)) } }
        return sequence(first: list) { $0.pointee.next }.compactMap { $0.pointee.data?.load(as: PopplerRectangle.self) }
            .map { Frame(left: $0.x1, top: height - $0.y2, width: $0.x2 - $0.x1, height: $0.y2 - $0.y1) }
    }
}
