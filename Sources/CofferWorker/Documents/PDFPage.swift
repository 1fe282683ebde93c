import CPoppler
import CofferMessages

/// One page through poppler. Sizes are in points, as the page is shown.
final class PDFPage {
    private let page: OpaquePointer
    let width: Double, height: Double

    init(_ document: OpaquePointer, index: Int) throws(WorkerFault) {
        guard let page = poppler_document_get_page(document, Int32(clamping: index)) else { throw .damaged }
        var (width, height) = (0.0, 0.0)
        poppler_page_get_size(page, &width, &height)
        self.page = page
        self.width = width
        self.height = height
        guard (0.01...1e9).contains(width), (0.01...1e9).contains(height) else { throw .damaged }
    }

    deinit { g_object_unref(UnsafeMutableRawPointer(page)) }

    var textLayer: TextLayer {
        let text = poppler_page_get_text(page)
        defer { g_free(text) }
        return TextLayer(text: text.map { String(cString: $0) } ?? "", glyphs: glyphFrames)
    }

    private var glyphFrames: [Frame] {
        var rectangles: UnsafeMutablePointer<PopplerRectangle>?
        var count: guint = 0
        guard poppler_page_get_text_layout(page, &rectangles, &count) != 0 else { return [] }
        defer { g_free(rectangles) }
        return UnsafeBufferPointer(start: rectangles, count: Int(count)).map(Self.frame)
    }

    var imageFrames: [Frame] {
        let list = poppler_page_get_image_mapping(page)
        defer { poppler_page_free_image_mapping(list) }
        return Self.elements(of: list, as: PopplerImageMapping.self).map { Self.frame($0.area) }
    }

    /// What was typed or chosen in the page's form, apart from passwords.
    var formValues: [String] {
        let list = poppler_page_get_form_field_mapping(page)
        defer { poppler_page_free_form_field_mapping(list) }
        return Self.elements(of: list, as: PopplerFormFieldMapping.self).reversed().flatMap { mapping -> [String] in
            let field = mapping.field
            switch poppler_form_field_get_field_type(field) {
            case POPPLER_FORM_FIELD_TEXT where poppler_form_field_text_is_password(field) == 0:
                return [Self.take(poppler_form_field_text_get_text(field))].compactMap { $0 }
            case POPPLER_FORM_FIELD_CHOICE:
                let chosen = (0..<max(0, poppler_form_field_choice_get_n_items(field)))
                    .filter { poppler_form_field_choice_is_item_selected(field, $0) != 0 }
                    .map { poppler_form_field_choice_get_item(field, $0) }
                return (chosen + [poppler_form_field_choice_get_text(field)]).compactMap(Self.take)
            default:
                return []
            }
        }
    }

    /// The text of comments, stamps and other annotations.
    var notes: [String] {
        let list = poppler_page_get_annot_mapping(page)
        defer { poppler_page_free_annot_mapping(list) }
        return Self.elements(of: list, as: PopplerAnnotMapping.self)
            .compactMap { Self.take(poppler_annot_get_contents($0.annot)) }
    }

    /// The page in colour, on white.
    func render(scale: Double) throws -> Picture {
        let (columns, rows) = (max(1, Int32(pixels: width * scale)), max(1, Int32(pixels: height * scale)))
        return try Picture.drawn(width: columns, height: rows) { memory, stride in
            let surface = cairo_image_surface_create_for_data(memory, CAIRO_FORMAT_RGB24, columns, rows, stride)
            defer { cairo_surface_destroy(surface) }
            let context = cairo_create(surface)
            defer { cairo_destroy(context) }
            guard cairo_status(context) == CAIRO_STATUS_SUCCESS else { throw WorkerFault.damaged }
            cairo_scale(context, scale, scale)
            poppler_page_render(page, context)
            cairo_surface_finish(surface)
        }
    }

    private static func frame(_ area: PopplerRectangle) -> Frame {
        Frame(
            left: min(area.x1, area.x2), top: min(area.y1, area.y2), width: abs(area.x2 - area.x1),
            height: abs(area.y2 - area.y1))
    }

    private static func elements<Element>(of list: UnsafeMutablePointer<GList>?, as _: Element.Type) -> [Element] {
        guard let list else { return [] }
        return sequence(first: list) { $0.pointee.next }.compactMap { $0.pointee.data?.load(as: Element.self) }
    }

    /// Frees a string that poppler returned.
    private static func take(_ text: UnsafeMutablePointer<gchar>?) -> String? {
        guard let text else { return nil }
        defer { g_free(text) }
        return String(withUnixLines: Array(String(cString: text).utf8))
    }
}
