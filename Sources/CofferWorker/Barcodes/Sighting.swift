import CZBar
import CZXing
import CofferMessages

/// A barcode as a library read it.
struct Sighting: Hashable {
    /// Nil for a format, or a variant of one, that could not be drawn again with the same meaning.
    let format: Barcode.Format?
    let bytes: [UInt8]

    /// Nil if it cannot be kept exactly.
    var barcode: Barcode? {
        guard let format, bytes.count <= ReadingLimits.barcodeBytes, let text = String(validating: bytes, as: UTF8.self)
        else { return nil }
        return Barcode(format: format, text: text)
    }
}

extension Sighting {
    /// Every format, through zxing-cpp.
    static func all(in picture: Picture) throws -> [Sighting] {
        var sightings: [Sighting] = []
        try picture.withGreyBytes { pixels, stride in
            withUnsafeMutablePointer(to: &sightings) { list in
                coffer_zxing_scan(
                    pixels, Int32(picture.width), Int32(picture.height), Int32(stride),
                    { $1.assumingMemoryBound(to: [Sighting].self).pointee.append(Sighting($0.pointee)) }, list)
            }
        }
        return sightings
    }

    /// Through zbar, which follows all the alignment marks of a dense QR code where zxing-cpp uses one.
    static func qrCodes(in picture: Picture) throws -> [Sighting] {
        guard let scanner = zbar_image_scanner_create() else { throw WorkerFault.damaged }
        defer { zbar_image_scanner_destroy(scanner) }
        guard let image = zbar_image_create() else { throw WorkerFault.damaged }
        defer { zbar_image_destroy(image) }
        zbar_image_scanner_set_config(scanner, ZBAR_NONE, ZBAR_CFG_ENABLE, 0)
        zbar_image_scanner_set_config(scanner, ZBAR_QRCODE, ZBAR_CFG_ENABLE, 1)
        // It would otherwise guess an encoding, and convert from it.
        zbar_image_scanner_set_config(scanner, ZBAR_QRCODE, ZBAR_CFG_BINARY, 1)
        try picture.withGreyBytes { pixels, stride in
            zbar_image_set_format(image, "Y800".utf8.reversed().reduce(0) { $0 << 8 | UInt($1) })
            zbar_image_set_size(image, UInt32(stride), UInt32(picture.height))
            zbar_image_set_data(image, pixels, UInt(stride * Int(picture.height)), nil)
            zbar_scan_image(scanner, image)
        }
        guard let first = zbar_image_first_symbol(image) else { return [] }
        return sequence(first: first, next: zbar_symbol_next).filter { zbar_symbol_get_type($0) == ZBAR_QRCODE }.map {
            let bytes = UnsafeRawBufferPointer(
                start: zbar_symbol_get_data($0), count: Int(zbar_symbol_get_data_length($0)))
            return Sighting(format: zbar_symbol_get_modifiers($0) == 0 ? .qr : nil, bytes: Array(bytes))
        }
    }

    private init(_ result: CofferZXingResult) {
        let variant = String(cString: result.format) + " " + String(cString: result.symbology)
        self.init(
            format: result.is_special ? nil : Self.formats[variant],
            bytes: Array(UnsafeBufferPointer(start: result.bytes, count: result.count)))
    }

    private static let formats: [String: Barcode.Format] = [
        "QRCode ]Q1": .qr, "Aztec ]z0": .aztec, "DataMatrix ]d1": .dataMatrix, "PDF417 ]L2": .pdf417,
        "Code128 ]C0": .code128, "Code128 ]C1": .gs1128, "Code39 ]A0": .code39, "Code93 ]G0": .code93,
        "Codabar ]F0": .codabar, "ITF ]I0": .itf, "ITF ]I1": .itf, "EAN-13 ]E0": .ean13, "EAN-8 ]E4": .ean8,
        "UPC-A ]E0": .upcA, "UPC-E ]E0": .upcE,
    ]
}
