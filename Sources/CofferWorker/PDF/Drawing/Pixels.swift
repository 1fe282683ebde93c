import CVips
import CZlib
import CofferMessages

/// Rows of 8-bit grey or RGB with no padding, as a PDF holds them.
struct Pixels {
    let width: Int, height: Int
    /// 1 or 3.
    let bands: Int
    var bytes: [UInt8]

    /// Whether most of it is exactly one tone, so that lossless compression suits it.
    var isMostlyFlat: Bool {
        let samples = stride(from: bands, to: bytes.count, by: 211)
        return samples.count { bytes[$0] == bytes[$0 - bands] } * 5 >= samples.underestimatedCount * 4
    }

    /// Paints every pixel that the frame touches.
    mutating func fill(_ frame: Frame, with level: UInt8) {
        for row in rows(in: frame) { bytes.replaceSubrange(row, with: [UInt8](repeating: level, count: row.count)) }
    }

    /// Whether the frame's pixels are all of one level, as nearly as a JPEG keeps it.
    func isFilled(_ frame: Frame, with level: UInt8) -> Bool {
        rows(in: frame).allSatisfy { bytes[$0].allSatisfy { abs(Int($0) - Int(level)) <= 64 } }
    }

    func image(in file: PDFFile, asJPEG: Bool, _ entries: [String: PDFObject] = [:]) throws -> PDFObject {
        let syntax = """
            /Type /XObject /Subtype /Image /Width \(width) /Height \(height) /BitsPerComponent 8
            /ColorSpace \(bands == 1 ? "/DeviceGray" : "/DeviceRGB")
            """
        guard asJPEG else { return file.stream(try deflated(), syntax + " /Filter /FlateDecode", entries) }
        return file.stream(try jpeg(), syntax + " /Filter /DCTDecode", entries)
    }

    private func rows(in frame: Frame) -> [Range<Int>] {
        guard let part = frame.overlap(with: Frame(left: 0, top: 0, width: Double(width), height: Double(height))),
            part.area.isFinite
        else { return [] }
        let (left, right) = (Int(part.left), min(width, Int(part.right.rounded(.up))))
        return (Int(part.top)..<min(height, Int(part.bottom.rounded(.up)))).map {
            ($0 * width + left) * bands..<($0 * width + right) * bands
        }
    }

    /// qpdf would do this on writing, but hold every page of a long fax uncompressed until then.
    private func deflated() throws -> [UInt8] {
        var size = compressBound(uLong(bytes.count))
        var packed = [UInt8](repeating: 0, count: Int(size))
        guard compress(&packed, &size, bytes, uLong(bytes.count)) == Z_OK else { throw WorkerFault.damaged }
        return Array(packed.prefix(Int(size)))
    }

    private func jpeg() throws -> [UInt8] {
        let raster = try Raster {
            vips_image_new_from_memory_copy(
                bytes, bytes.count, Int32(width), Int32(height), Int32(bands), VIPS_FORMAT_UCHAR)
        }
        let typed = try Raster {
            coffer_vips_interpret(raster.image, bands == 1 ? VIPS_INTERPRETATION_B_W : VIPS_INTERPRETATION_sRGB)
        }
        var count = 0
        guard let jpeg = coffer_vips_encode(typed.image, ".jpg[Q=90,strip,optimize_coding]", &count) else {
            throw WorkerFault.damaged
        }
        defer { g_free(jpeg) }
        return Array(UnsafeRawBufferPointer(start: jpeg, count: count))
    }
}

extension Raster {
    /// For a flattened image. One with no colour in it comes as grey.
    func pixels() throws -> Pixels {
        let all = try samples()
        guard all.bands == 3 else { return all }
        let hasColour = stride(from: 0, to: all.bytes.count - 2, by: 3 * 23).contains { index in
            let (red, green, blue) = (all.bytes[index], all.bytes[index + 1], all.bytes[index + 2])
            return max(red, green, blue) - min(red, green, blue) > 3
        }
        return hasColour ? all : try Raster { coffer_vips_bands(image, 1, 1) }.samples()
    }

    /// The longer side in points, if it states a scanner's resolution. Cameras and screens state arbitrary ones.
    var paperLength: Double? {
        let (across, down) = (vips_image_get_xres(image) * 25.4, vips_image_get_yres(image) * 25.4)
        let length = max(Double(width) / across, Double(height) / down) * 72
        return !isFromCamera && across >= 99 && down >= 90 && (72...14_400).contains(length) ? length : nil
    }

    private func samples() throws -> Pixels {
        var count = 0
        let bands = Int(vips_image_get_bands(image))
        guard let bytes = vips_image_write_to_memory(image, &count) else { throw WorkerFault.damaged }
        defer { g_free(bytes) }
        guard count == width * height * bands, bands == 1 || bands == 3 else { throw WorkerFault.damaged }
        return Pixels(
            width: width, height: height, bands: bands, bytes: Array(UnsafeRawBufferPointer(start: bytes, count: count))
        )
    }
}
