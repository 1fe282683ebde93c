import CVips
import CofferMessages
import Glibc

/// A libvips image. Pixels are computed when they are first needed, so a damaged file may fail only then.
final class Raster {
    let image: UnsafeMutablePointer<VipsImage>

    /// Takes over the result of a libvips call, which is nil on failure.
    init(_ make: () -> UnsafeMutablePointer<VipsImage>?) throws(WorkerFault) {
        guard Self.isStarted, let image = make() else {
            vips_error_clear()
            throw .damaged
        }
        self.image = image
    }

    /// Reads only the header. `options` are the loader's, such as `page=2`.
    convenience init(headerOf bytes: UnsafeRawBufferPointer, options: String) throws(WorkerFault) {
        try self.init { coffer_vips_open(bytes.baseAddress, bytes.count, options) }
    }

    /// Decodes upright and no larger than `side`, shrinking while it loads so that a huge image is never held whole.
    convenience init(decoding bytes: UnsafeRawBufferPointer, options: String, within side: Int, toSRGB: Bool)
        throws(WorkerFault)
    {
        try self.init {
            coffer_vips_open_within(bytes.baseAddress, bytes.count, options, Int32(clamping: side), toSRGB ? 1 : 0)
        }
    }

    /// Copies a Leptonica picture with 32 bits a pixel.
    static func colour(from picture: Picture) throws -> Raster {
        try picture.withRGBABytes { bytes in
            let (width, height) = (Int32(picture.width), Int32(picture.height))
            let whole = try Raster {
                vips_image_new_from_memory_copy(bytes.baseAddress, bytes.count, width, height, 4, VIPS_FORMAT_UCHAR)
            }
            return try whole.applying { coffer_vips_bands($0, 0, 3) }
                .applying { coffer_vips_interpret($0, VIPS_INTERPRETATION_sRGB) }
        }
    }

    deinit { g_object_unref(image) }

    var width: Int { Int(vips_image_get_width(image)) }
    var height: Int { Int(vips_image_get_height(image)) }
    var pageCount: Int { Int(vips_image_get_n_pages(image)) }
    /// Whether its EXIF orientation swaps width and height.
    var liesOnItsSide: Bool { vips_image_get_orientation_swap(image) != 0 }
    var hasAlpha: Bool { vips_image_hasalpha(image) != 0 }
    var hasColourProfile: Bool { vips_image_get_typeof(image, VIPS_META_ICC_NAME) != 0 }
    var isFromCamera: Bool { vips_image_get_typeof(image, "exif-ifd2-ExposureTime") != 0 }

    /// How much taller than wide a pixel is: about 2 in a fax, and 1 where the resolution is missing or absurd.
    var pixelAspect: Double {
        let aspect = vips_image_get_xres(image) / vips_image_get_yres(image)
        return (0.2...5).contains(aspect) && abs(aspect - 1) > 0.1 ? aspect : 1
    }

    func stretched(across: Double, down: Double) throws -> Raster {
        try applying { coffer_vips_resize($0, across, down) }
    }

    /// Computes the pixels as 8-bit grey or sRGB, with transparent parts laid on a grey level.
    func flattened(on ground: Double = 255) throws -> Raster {
        let space = vips_image_get_bands(image) < 3 ? VIPS_INTERPRETATION_B_W : VIPS_INTERPRETATION_sRGB
        var result = try applying { coffer_vips_colourspace($0, space) }
        if result.hasAlpha { result = try result.applying { coffer_vips_flatten($0, ground) } }
        return try result.applying { coffer_vips_bands($0, 0, space == VIPS_INTERPRETATION_B_W ? 1 : 3) }
            .applying(coffer_vips_bytes).applying(vips_image_copy_memory)
    }

    /// For a flattened image.
    func greyPicture() throws -> Picture {
        let whole = vips_image_get_format(image) == VIPS_FORMAT_UCHAR ? self : try applying(coffer_vips_bytes)
        let grey = vips_image_get_bands(image) == 1 ? whole : try whole.applying(coffer_vips_grey)
        var count = 0
        guard let bytes = vips_image_write_to_memory(grey.image, &count) else { throw WorkerFault.damaged }
        defer { g_free(bytes) }
        return try Picture(grey: UnsafeRawBufferPointer(start: bytes, count: count), width: width, height: height)
    }

    /// For a flattened image: a JPEG with no metadata.
    func thumbnail() throws -> [UInt8] {
        let small = try applying { coffer_vips_shrink_within($0, Int32(ReadingLimits.thumbnailSide)) }
        var count = 0
        guard let bytes = coffer_vips_encode(small.image, ".jpg[Q=80,strip,optimize_coding]", &count) else {
            throw WorkerFault.damaged
        }
        defer { g_free(bytes) }
        return Array(UnsafeRawBufferPointer(start: bytes, count: count))
    }

    func applying(_ operation: (UnsafeMutablePointer<VipsImage>?) -> UnsafeMutablePointer<VipsImage>?) throws
        -> Raster
    {
        try Raster { operation(image) }
    }

    private static let isStarted: Bool = {
        // Above this size, libvips would decode into a temporary file.
        setenv("VIPS_DISC_THRESHOLD", "1000g", 1)
        // Its vector unit writes the code that it generates to a file.
        setenv("VIPS_NOVECTOR", "1", 1)
        setenv("VIPS_BLOCK_UNTRUSTED", "1", 1)
        guard vips_init("coffer-worker") == 0 else { return false }
        vips_concurrency_set(1)
        // The cache knows a buffer by its address, where the next document may be mapped.
        vips_cache_set_max(0)
        return true
    }()
}
