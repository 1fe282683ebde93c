import CPoppler

/// Writes PDFs with cairo.
package enum SamplePDF {
    /// Something on a page. The first layer sets the page's size.
    package enum Layer: Sendable {
        case type(Sheet)
        case outlines(Sheet)
        /// An image, whose top edge lies `top` points down the page.
        case picture(Scan, top: Double = 0)
    }

    private final class Output {
        var bytes: [UInt8] = []
    }

    package static func make(_ pages: [[Layer]]) throws -> [UInt8] {
        let output = Output()
        let surface = cairo_pdf_surface_create_for_stream(
            { output, bytes, count in
                guard let output else { return CAIRO_STATUS_WRITE_ERROR }
                Unmanaged<Output>.fromOpaque(output).takeUnretainedValue().bytes += UnsafeBufferPointer(
                    start: bytes, count: Int(count))
                return CAIRO_STATUS_SUCCESS
            }, Unmanaged.passUnretained(output).toOpaque(), 595, 842)
        defer { withExtendedLifetime(output) { cairo_surface_destroy(surface) } }
        let context = cairo_create(surface)
        defer { cairo_destroy(context) }
        for layers in pages {
            switch layers.first {
            case .type(let sheet), .outlines(let sheet): cairo_pdf_surface_set_size(surface, sheet.width, sheet.height)
            case .picture(let scan, _): cairo_pdf_surface_set_size(surface, scan.size.width, scan.size.height)
            case nil: break
            }
            for layer in layers { try draw(layer, in: context) }
            cairo_show_page(context)
        }
        cairo_surface_finish(surface)
        guard cairo_surface_status(surface) == CAIRO_STATUS_SUCCESS else {
            throw SampleError(description: "cairo could not write a PDF")
        }
        return output.bytes
    }

    private static func draw(_ layer: Layer, in context: OpaquePointer?) throws {
        cairo_save(context)
        defer { cairo_restore(context) }
        switch layer {
        case .type(let sheet):
            sheet.draw(in: context)
        case .outlines(let sheet):
            sheet.draw(in: context, asOutlines: true)
        case .picture(let scan, let top):
            try Scan.withSurface(of: [scan]) { image in
                cairo_translate(context, 0, top)
                cairo_scale(context, 72 / scan.across, 72 / scan.down)
                cairo_set_source_surface(context, image, 0, 0)
                cairo_paint(context)
            }
        }
    }
}
