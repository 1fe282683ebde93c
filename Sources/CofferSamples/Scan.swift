import CPoppler
import CVips
import Glibc
import Synchronization

/// A sheet as a scanner or camera would deliver it.
package struct Scan: Sendable {
    package enum Paper: Sendable {
        case white, transparent
        /// Light writing on a dark ground.
        case dark
    }

    package var sheet: Sheet
    /// How far the sheet is turned clockwise.
    package var degrees: Double
    package var paper: Paper
    /// Dots per inch.
    package var across: Double, down: Double

    package init(_ sheet: Sheet, degrees: Double = 0, paper: Paper = .white, across: Double = 200, down: Double = 200) {
        self.sheet = sheet
        self.degrees = degrees
        self.paper = paper
        self.across = across
        self.down = down
    }

    /// The bytes of an image file. `format` is a libvips suffix with options, such as `.jpg[Q=70]`.
    /// - Parameter exifOrientation: Stored as the tag, without turning any pixels.
    package func encoded(as format: String, exifOrientation: Int32? = nil) throws -> [UInt8] {
        try Self.encode([self], as: format, exifOrientation: exifOrientation)
    }

    /// One TIFF with a page for each scan. They must have the same size.
    package static func tiff(of pages: [Scan]) throws -> [UInt8] {
        try encode(pages, as: ".tif[compression=deflate]", exifOrientation: nil)
    }

    /// The size in points of the turned sheet.
    var size: (width: Double, height: Double) {
        let (sine, cosine) = (abs(sin(degrees * .pi / 180)), abs(cos(degrees * .pi / 180)))
        return (sheet.width * cosine + sheet.height * sine, sheet.width * sine + sheet.height * cosine)
    }

    /// Lends a cairo image of the scans, one below the other.
    static func withSurface<Value>(of scans: [Scan], _ body: (OpaquePointer?) throws -> Value) throws -> Value {
        guard let first = scans.first else { throw SampleError(description: "a scan needs a page") }
        let columns = (first.size.width * first.across / 72).rounded()
        let rows = (first.size.height * first.down / 72).rounded()
        let surface = cairo_image_surface_create(
            first.paper == .transparent ? CAIRO_FORMAT_ARGB32 : CAIRO_FORMAT_RGB24, Int32(columns),
            Int32(rows) * Int32(scans.count))
        defer { cairo_surface_destroy(surface) }
        let context = cairo_create(surface)
        defer { cairo_destroy(context) }
        let (ground, ink) = first.paper == .dark ? (0.12, 0.9) : (1, 0)
        cairo_set_source_rgba(context, ground, ground, ground, first.paper == .transparent ? 0 : 1)
        cairo_paint(context)
        cairo_set_source_rgb(context, ink, ink, ink)
        for (index, scan) in scans.enumerated() {
            cairo_identity_matrix(context)
            cairo_translate(context, columns / 2, rows * (Double(index) + 0.5))
            cairo_scale(context, scan.across / 72, scan.down / 72)
            cairo_rotate(context, scan.degrees * .pi / 180)
            cairo_translate(context, -scan.sheet.width / 2, -scan.sheet.height / 2)
            scan.sheet.draw(in: context, asOutlines: true)
        }
        guard cairo_status(context) == CAIRO_STATUS_SUCCESS else { throw SampleError(description: "drawing failed") }
        cairo_surface_flush(surface)
        return try body(surface)
    }

    /// Whether libvips started. It sets up its formats on first use, which is not safe on two threads at once.
    private static let vips = Mutex(vips_init("coffer-samples") == 0)

    private static func encode(_ scans: [Scan], as format: String, exifOrientation: Int32?) throws -> [UInt8] {
        try vips.withLock { isStarted in
            guard isStarted else { throw SampleError(description: "libvips could not start") }
            return try encodeAlone(scans, as: format, exifOrientation: exifOrientation)
        }
    }

    private static func encodeAlone(_ scans: [Scan], as format: String, exifOrientation: Int32?) throws -> [UInt8] {
        let failure = SampleError(description: "libvips could not write \(format)")
        guard let first = scans.first else { throw failure }
        return try withSurface(of: scans) { surface in
            var images: [UnsafeMutablePointer<VipsImage>] = []
            defer { for image in images { g_object_unref(image) } }
            func keep(_ image: UnsafeMutablePointer<VipsImage>?) throws -> UnsafeMutablePointer<VipsImage> {
                guard let image else { throw failure }
                images.append(image)
                return image
            }
            let (width, height) = (cairo_image_surface_get_width(surface), cairo_image_surface_get_height(surface))
            // The picture is grey, so cairo's order of colours does not matter.
            var image = try keep(
                vips_image_new_from_memory_copy(
                    cairo_image_surface_get_data(surface), Int(width) * Int(height) * 4, width, height, 4,
                    VIPS_FORMAT_UCHAR))
            image = try keep(coffer_vips_bands(image, 0, first.paper == .transparent ? 4 : 3))
            image = try keep(coffer_vips_interpret(image, VIPS_INTERPRETATION_sRGB))
            image = try keep(coffer_vips_with_resolution(image, first.across / 25.4, first.down / 25.4))
            vips_image_set_int(image, VIPS_META_PAGE_HEIGHT, height / Int32(scans.count))
            if let exifOrientation { vips_image_set_int(image, VIPS_META_ORIENTATION, exifOrientation) }
            var count = 0
            guard let bytes = coffer_vips_encode(image, format, &count) else { throw failure }
            defer { g_free(bytes) }
            return Array(UnsafeRawBufferPointer(start: bytes, count: count))
        }
    }
}
