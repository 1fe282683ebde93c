import CofferMessages

extension StripTool {
    /// Nil if bytes are needed that `input` lacks. Throws a `ToolRefusal` for a file that cannot be cleaned.
    package func cleanCopy(from input: UnsafeRawBufferPointer) throws -> CleanCopy? {
        let sieve = try Sieve(input, holding: held, of: size, level: level)
        do {
            let head = try sieve.bytes(0..<min(size, 16))
            if head.starts(with: JPEG.start) {
                try JPEG(sieve).cleanFile()
            } else if head.starts(with: PNG.signature) {
                try PNG(sieve).clean()
            } else if head.has("GIF87a") || head.has("GIF89a") {
                try GIF(sieve).clean()
            } else if head.has("RIFF"), head.has("WEBP", at: 8) {
                try WebP(sieve).clean()
            } else if ["II*\0", "MM\0*", "II+\0", "MM\0+"].contains(where: { head.has($0) }) {
                try TIFF.cleanFile(sieve)
            } else if head.has("BM") {
                try BMP.clean(sieve)
            } else if BoxFile.begins(head) {
                sieve.cut(try BoxFile.clean(0..<size, in: sieve)..<size)
            } else {
                throw Sieve.unknownFormat
            }
            return try sieve.copy()
        } catch is Sieve.NotHeld {
            return nil
        }
    }
}

extension BulkSearch {
    package func bulk(in input: UnsafeRawBufferPointer) throws -> Range<Int> {
        guard offset > 0 || BoxFile.begins(Array(input.prefix(8))) else { throw Sieve.unknownFormat }
        let end = offset + input.count
        let sieve = try Sieve(input, holding: [offset..<end], of: size, level: .all)
        var position = offset
        while position + Box.longestHeader <= end || end == size {
            guard let box = try Box(at: position, before: size, in: sieve, isTopLevel: true) else {
                return min(position + Box.longestHeader, size)..<size
            }
            if box.type == "mdat" { return box.body }
            position = box.range.upperBound
        }
        return position..<position
    }
}
