/// What a barcode says, and in which format.
package struct Barcode: Hashable, Sendable {
    package enum Format: String, CaseIterable, Sendable {
        case qr, aztec
        case dataMatrix = "data-matrix"
        case pdf417, code128
        /// Code 128 that begins with the GS1 mark. In its text, U+001D ends a field of variable length.
        case gs1128 = "gs1-128"
        case code39, code93, codabar, itf, ean13, ean8
        case upcA = "upc-a"
        case upcE = "upc-e"

        /// Whether it is one row of bars.
        package var isLinear: Bool { ![.qr, .aztec, .dataMatrix, .pdf417].contains(self) }
    }

    package var format: Format
    /// Exactly what is encoded, with the check digit of EAN and UPC and the first and last letter of Codabar. It can
    /// hold control characters, so escape it for a terminal.
    package var text: String

    package init(format: Format, text: String) { (self.format, self.text) = (format, text) }
}

/// The barcodes on one page.
package struct PageBarcodes: Equatable, Sendable {
    package var barcodes: [Barcode]
    /// How many more were read that a `Barcode` cannot hold exactly.
    package var refused: Int

    package init(barcodes: [Barcode], refused: Int) { (self.barcodes, self.refused) = (barcodes, refused) }
}

extension WireWriter {
    mutating func put(_ barcode: Barcode) {
        put(barcode.format.rawValue.utf8)
        put(barcode.text.utf8)
    }

    /// - Parameter modules: Rows of equal length.
    mutating func put(_ modules: [[Bool]]) {
        put(modules.first?.count ?? 0)
        put(modules.joined().map { $0 ? UInt8(1) : 0 })
    }
}

extension WireReader {
    mutating func barcode() throws(MalformedMessage) -> Barcode {
        guard let format = Barcode.Format(rawValue: String(decoding: try bytes(atMost: 16), as: UTF8.self)),
            let text = String(validating: try bytes(atMost: ReadingLimits.barcodeBytes), as: UTF8.self), !text.isEmpty
        else { throw MalformedMessage() }
        return Barcode(format: format, text: text)
    }

    /// At least one row, and all of one length.
    mutating func modules() throws(MalformedMessage) -> [[Bool]] {
        let width = try number(in: 1...ReadingLimits.barcodeColumns)
        let cells = try bytes(atMost: width * ReadingLimits.barcodeRows)
        guard !cells.isEmpty, cells.count % width == 0, cells.allSatisfy({ $0 <= 1 }) else { throw MalformedMessage() }
        return stride(from: 0, to: cells.count, by: width).map { cells[$0..<$0 + width].map { $0 == 1 } }
    }
}
