import CZint
import CofferMessages

extension Barcode {
    /// Rows of modules, through libzint. That pads and corrects some texts, which the caller must have refused.
    func symbol() throws -> [[Bool]] {
        guard let symbol = ZBarcode_Create() else { throw WorkerFault.notDrawable }
        defer { ZBarcode_Delete(symbol) }
        symbol.pointee.symbology = symbology
        var bytes = Array(text.utf8)
        // Without this mark of UTF-8, a scanner assumes Latin-1 or guesses.
        if bytes.contains(where: { $0 >= 0x80 }) { symbol.pointee.eci = 26 }
        if format == .dataMatrix { symbol.pointee.option_3 = DM_SQUARE }
        if format == .gs1128 {
            symbol.pointee.input_mode = GS1_MODE | GS1NOCHECK_MODE
            bytes = Self.gs1Fields(in: bytes).flatMap { [0x5B] + $0.prefix(2) + [0x5D] + $0.dropFirst(2) }
        }
        guard ZBarcode_Encode(symbol, bytes, Int32(bytes.count)) < ZINT_ERROR else { throw WorkerFault.notDrawable }
        let rows = (0..<symbol.pointee.rows).map { row in
            (0..<symbol.pointee.width).map { coffer_zint_is_dark(symbol, row, $0) != 0 }
        }
        // libzint decides for itself which fields need an end mark.
        guard try format != .gs1128 || isSpelt(by: rows.first ?? []) else { throw WorkerFault.notDrawable }
        return rows
    }

    /// A field ends at U+001D, unless its first two digits fix its length.
    private static func gs1Fields(in bytes: [UInt8]) -> [ArraySlice<UInt8>] {
        var fields: [ArraySlice<UInt8>] = []
        for var rest in bytes.split(separator: 0x1D) {
            while !rest.isEmpty {
                let length =
                    switch Int(String(decoding: rest.prefix(2), as: UTF8.self)) ?? -1 {
                    case 0: 20
                    case 1...3, 41: 16
                    case 4: 18
                    case 11...19: 8
                    case 20: 4
                    case 31...36: 10
                    default: rest.count
                    }
                fields.append(rest.prefix(length))
                rest = rest.dropFirst(length)
            }
        }
        return fields
    }

    private func isSpelt(by bars: [Bool]) throws -> Bool {
        let margin = [Bool](repeating: false, count: 12)
        let line = (margin + bars + margin).flatMap { repeatElement($0 ? UInt8.min : .max, count: 2) }
        let picture = try Array(repeatElement(line, count: 40).joined()).withUnsafeBytes {
            try Picture(grey: $0, width: line.count, height: 40)
        }
        return try Sighting.all(in: picture).contains { $0.barcode == self }
    }

    private var symbology: Int32 {
        switch format {
        case .qr: BARCODE_QRCODE
        case .aztec: BARCODE_AZTEC
        case .dataMatrix: BARCODE_DATAMATRIX
        case .pdf417: BARCODE_PDF417
        case .code128: BARCODE_CODE128
        case .gs1128: BARCODE_GS1_128
        case .code39: BARCODE_CODE39
        case .code93: BARCODE_CODE93
        case .codabar: BARCODE_CODABAR
        case .itf: BARCODE_C25INTER
        case .ean13, .ean8: BARCODE_EANX_CHK
        case .upcA: BARCODE_UPCA_CHK
        case .upcE: BARCODE_UPCE_CHK
        }
    }
}
