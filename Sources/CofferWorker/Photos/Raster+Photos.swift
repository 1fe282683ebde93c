import CVips
import CofferMessages

extension Raster {
    /// Copies rows of 8-bit sRGB that have no padding between them.
    static func colour(rgb: [UInt8], width: Int32, height: Int32) throws -> Raster {
        try Raster { vips_image_new_from_memory_copy(rgb, rgb.count, width, height, 3, VIPS_FORMAT_UCHAR) }
            .applying { coffer_vips_interpret($0, VIPS_INTERPRETATION_sRGB) }
    }

    /// A block that the loader found, such as `exif-data`. It is valid while this object lives.
    func metadata(_ name: String) -> UnsafeRawBufferPointer? {
        var (start, count): (UnsafeRawPointer?, Int) = (nil, 0)
        guard vips_image_get_typeof(image, name) != 0, vips_image_get_blob(image, name, &start, &count) == 0 else {
            return nil
        }
        return UnsafeRawBufferPointer(start: start, count: count)
    }

    /// For a flattened image: a JPEG with no metadata.
    func preview(within side: Int) throws -> [UInt8] {
        let small = try applying { coffer_vips_shrink_within($0, Int32(clamping: side)) }
        var count = 0
        guard let bytes = coffer_vips_encode(small.image, ".jpg[Q=85,strip]", &count) else { throw WorkerFault.damaged }
        defer { g_free(bytes) }
        return Array(UnsafeRawBufferPointer(start: bytes, count: count))
    }
}
