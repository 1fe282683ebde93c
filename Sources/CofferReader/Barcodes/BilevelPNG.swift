/// Writes a PNG of one bit a pixel. It is not compressed, so that a command needs no library for it.
enum BilevelPNG {
    /// - Parameter cells: Rows of equal length, true where black. Each becomes a square of `scale` pixels.
    static func encode(_ cells: [[Bool]], scale: Int) -> [UInt8] {
        let width = (cells.first?.count ?? 0) * scale
        let lines = cells.flatMap { row in
            // The first byte says that the line has no filter.
            var line = [UInt8](repeating: 0, count: 1 + (width + 7) / 8)
            for pixel in 0..<width where !row[pixel / scale] { line[1 + pixel / 8] |= 0x80 >> UInt8(pixel % 8) }
            return repeatElement(line, count: scale).joined()
        }
        let header = bigEndian(width) + bigEndian(cells.count * scale) + [1, 0, 0, 0, 0]
        let chunks = [chunk("IHDR", header), chunk("IDAT", zlibStream(storing: lines)), chunk("IEND", [])]
        return [0x89, 0x50, 0x4E, 0x47, 0x0D, 0x0A, 0x1A, 0x0A] + chunks.joined()
    }

    private static func zlibStream(storing bytes: [UInt8]) -> [UInt8] {
        var stream: [UInt8] = [0x78, 0x01]
        for start in stride(from: 0, to: bytes.count, by: 0xFFFF) {
            let block = bytes[start...].prefix(0xFFFF)
            let length = bigEndian(block.count).suffix(2).reversed()
            stream.append(block.endIndex == bytes.count ? 1 : 0)
            stream += length + length.map { ~$0 }
            stream += block
        }
        var (low, high) = (1, 0)
        for byte in bytes {
            low = (low + Int(byte)) % 65521
            high = (high + low) % 65521
        }
        return stream + bigEndian(high << 16 | low)
    }

    private static func chunk(_ name: String, _ content: [UInt8]) -> [UInt8] {
        let body = name.utf8 + content
        let crc = body.reduce(UInt32.max) { crcTable[Int($0 & 0xFF) ^ Int($1)] ^ ($0 >> 8) }
        return bigEndian(content.count) + body + bigEndian(Int(~crc))
    }

    private static let crcTable = (0..<UInt32(256)).map { byte in
        (0..<8).reduce(byte) { crc, _ in crc & 1 == 1 ? 0xEDB8_8320 ^ (crc >> 1) : crc >> 1 }
    }

    private static func bigEndian(_ number: Int) -> [UInt8] {
        withUnsafeBytes(of: UInt32(truncatingIfNeeded: number).bigEndian, Array.init)
    }
}
