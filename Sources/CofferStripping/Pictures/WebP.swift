/// WebP's RIFF container (RFC 9649).
struct WebP {
    private typealias Chunk = (type: String, range: Range<Int>, body: Range<Int>)

    private static let coded: Set = ["VP8 ", "VP8L", "ALPH"]
    /// The bit in `VP8X` that announces each kind of metadata.
    private static let flags: [String: UInt8] = ["EXIF": 0x08, "XMP ": 0x04]

    private let sieve: Sieve

    init(_ sieve: Sieve) { self.sieve = sieve }

    func clean() throws {
        var header = Cursor(4..<sieve.size, in: sieve, isLittleEndian: true)
        let content = try header.skip(header.number(4))
        let chunks = try chunks(in: content.dropFirst(4))
        guard chunks.contains(where: { $0.type.hasPrefix("VP8") && $0.type != "VP8X" || $0.type == "ANMF" }) else {
            throw Sieve.damaged
        }
        var (length, present) = (content.count, UInt8(0))
        for chunk in chunks where chunk.type != "VP8X" {
            if chunk.type == "ANMF" {
                let parts = try self.chunks(in: chunk.body.dropFirst(16))
                guard parts.allSatisfy({ Self.coded.contains($0.type) }) else { throw Sieve.damaged }
            } else if !Self.coded.contains(chunk.type), chunk.type != "ICCP", chunk.type != "ANIM" {
                let replacement = try cleaned(chunk)
                if !replacement.isEmpty { present |= Self.flags[chunk.type] ?? 0 }
                length += replacement.count - chunk.range.count
                sieve.replace(chunk.range, with: replacement)
                continue
            }
            try sieve.keep(chunk.range)
        }
        for chunk in chunks where chunk.type == "VP8X" {
            guard chunk.body.count == 10 else { throw Sieve.damaged }
            var bytes = try sieve.bytes(chunk.range)
            bytes[8] = bytes[8] & ~0x0C | present
            sieve.replace(chunk.range, with: bytes)
        }
        sieve.put("RIFF".utf8 + [UInt8](length, width: 4, isLittleEndian: true) + "WEBP".utf8, at: 0)
        sieve.cut(header.rest)
    }

    private func cleaned(_ chunk: Chunk) throws -> [UInt8] {
        let body: [UInt8]? =
            switch chunk.type {
            case "EXIF": try TIFF.cleanExif(sieve.bytes(chunk.body), for: sieve)
            case "XMP ": XMP.clean(try sieve.bytes(chunk.body), level: sieve.level)
            default: nil
            }
        guard let body else { return [] }
        let length = [UInt8](body.count, width: 4, isLittleEndian: true)
        return chunk.type.utf8 + length + body.padded(to: body.count + body.count % 2)
    }

    private func chunks(in range: Range<Int>) throws -> [Chunk] {
        var (cursor, chunks) = (Cursor(range, in: sieve, isLittleEndian: true), [Chunk]())
        while !cursor.rest.isEmpty {
            let (start, type) = (cursor.position, try cursor.code())
            let body = try cursor.skip(cursor.number(4))
            try cursor.skip(min(body.count % 2, cursor.rest.count))
            chunks.append((type, start..<cursor.position, body))
        }
        return chunks
    }
}
