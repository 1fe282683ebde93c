import CofferSamples

/// Files with features that cairo and libvips do not write.
enum HandmadeFiles {
    /// A PDF of the given objects, numbered from 1. The first is the catalog.
    static func pdf(_ objects: [String]) -> [UInt8] {
        var text = "%PDF-1.7\n"
        var table = "xref\n0 \(objects.count + 1)\n0000000000 65535 f \n"
        for (index, object) in objects.enumerated() {
            table += String(("0000000000" + String(text.utf8.count)).suffix(10)) + " 00000 n \n"
            text += "\(index + 1) 0 obj\n\(object)\nendobj\n"
        }
        let trailer = "trailer\n<< /Size \(objects.count + 1) /Root 1 0 R >>\nstartxref\n\(text.utf8.count)\n%%EOF\n"
        return Array((text + table + trailer).utf8)
    }

    static func blankPDF(pages: Int, side: Int = 200) -> [UInt8] {
        let kids = (0..<pages).map { "\($0 + 3) 0 R" }.joined(separator: " ")
        return pdf(
            ["<< /Type /Catalog /Pages 2 0 R >>", "<< /Type /Pages /Count \(pages) /Kids [\(kids)] >>"]
                + Array(repeating: "<< /Type /Page /Parent 2 0 R /MediaBox [0 0 \(side) \(side)] >>", count: pages))
    }

    /// A 24-bit BMP. `width` must be a multiple of 4, so that rows need no padding.
    static func bmp(width: Int, height: Int, grey: (_ x: Int, _ y: Int) -> UInt8) -> [UInt8] {
        let size = width * height * 3
        let fields = [54 + size, 0, 54, 40, width, height, 1 | 24 << 16, 0, size, 2835, 2835, 0, 0]
        var bytes = Array("BM".utf8) + fields.flatMap { withUnsafeBytes(of: UInt32($0).littleEndian, Array.init) }
        for y in (0..<height).reversed() {
            for x in 0..<width { bytes += repeatElement(grey(x, y), count: 3) }
        }
        return bytes
    }

    /// A small JPEG whose header claims another size.
    static func jpeg(claimingSide side: UInt16) throws -> [UInt8] {
        var bytes = try Scan(Sheet("", [], width: 20, height: 20)).encoded(as: ".jpg[strip]")
        if let frame = bytes.firstRange(of: [0xFF, 0xC0])?.lowerBound {
            let number = [UInt8(side >> 8), UInt8(side & 0xFF)]
            bytes.replaceSubrange(frame + 5..<frame + 9, with: number + number)
        }
        return bytes
    }

    /// The size in a baseline JPEG's frame header.
    static func size(ofJPEG bytes: [UInt8]?) -> [Int] {
        guard let bytes, let frame = bytes.firstRange(of: [0xFF, 0xC0])?.lowerBound else { return [] }
        return [7, 5].map { Int(bytes[frame + $0]) << 8 | Int(bytes[frame + $0 + 1]) }
    }
}

/// The same numbers on every run (SplitMix64).
struct SeededRandom: RandomNumberGenerator {
    var state: UInt64

    mutating func next() -> UInt64 {
        state &+= 0x9E37_79B9_7F4A_7C15
        var value = (state ^ (state >> 30)) &* 0xBF58_476D_1CE4_E5B9
        value = (value ^ (value >> 27)) &* 0x94D0_49BB_1331_11EB
        return value ^ (value >> 31)
    }

    mutating func bytes(_ count: Int) -> [UInt8] { (0..<count).map { _ in UInt8(truncatingIfNeeded: next()) } }
}

extension Sheet {
    /// A small page, so that OCR is quick.
    static let card = Sheet(
        "Harbour Ferries", ["Your cabin is booked for Thursday.", "Bicycles travel free of charge."], width: 288,
        height: 144)
    static let cardWords = "Harbour Ferries cabin booked Thursday Bicycles travel charge"

    static let slip = Sheet(
        "Orchard Nursery", ["Twelve apple trees were delivered.", "Water them weekly until autumn."], width: 288,
        height: 144)
    static let slipWords = "Orchard Nursery Twelve apple delivered weekly autumn"
}
