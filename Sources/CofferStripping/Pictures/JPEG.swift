import CofferMessages

/// JPEG (ITU-T T.81), with what phones put after it.
struct JPEG {
    /// A whole segment, and what takes its place.
    private typealias Change = (range: Range<Int>, segment: [UInt8])

    static let start: [UInt8] = [0xFF, 0xD8, 0xFF]
    private static let xmp = "http://ns.adobe.com/xap/1.0/\0"
    private static let photoshop = "Photoshop 3.0\0"

    private let sieve: Sieve

    init(_ sieve: Sieve) { self.sieve = sieve }

    func cleanFile() throws {
        let (end, changes) = try read(0..<sieve.size)
        // Further pictures and videos are found by their offsets, so nothing may move if there are any.
        if try Trailer(sieve).clean(end..<sieve.size) { return try applyInPlace(changes) }
        for change in changes { sieve.replace(change.range, with: change.segment) }
        sieve.cut(end..<sieve.size)
    }

    /// Cleans the picture at the start of a range without moving a byte, and returns its end.
    @discardableResult
    func clean(_ range: Range<Int>) throws -> Int {
        let (end, changes) = try sieve.nested { try read(range) }
        try applyInPlace(changes)
        return end
    }

    private func applyInPlace(_ changes: [Change]) throws {
        for (range, segment) in changes {
            // An APP15 of zeros takes up the room. Where none fits, the segment is padded: XMP with spaces.
            let room = range.count - segment.count
            if room >= 4 {
                try sieve.put(segment + [0xFF, 0xEF] + [UInt8](room - 2, width: 2), in: range)
            } else {
                var padded = segment.padded(to: range.count, with: segment.last == UInt8(ascii: ">") ? 0x20 : 0)
                padded.replaceSubrange(2..<4, with: [UInt8](padded.count - 2, width: 2))
                try sieve.put(padded, in: range)
            }
        }
    }

    private func read(_ range: Range<Int>) throws -> (end: Int, changes: [Change]) {
        var (cursor, changes) = (Cursor(range, in: sieve), [Change]())
        guard try cursor.number(2) == 0xFFD8 else { throw Sieve.damaged }
        try sieve.keep(range.prefix(2))
        while true {
            let padding = cursor.position
            // Some writers pad with zeros, and decoders let them.
            var marker = 0
            while marker == 0 { marker = try cursor.number(1) }
            guard marker == 0xFF else { throw Sieve.damaged }
            while marker == 0xFF { marker = try cursor.number(1) }
            let start = cursor.position - 2
            try sieve.keep(padding..<start)
            if marker == 0xD9 {
                try sieve.keep(start..<cursor.position)
                return (cursor.position, changes)
            }
            let body = try cursor.skip(cursor.number(2) - 2)
            let whole = start..<body.upperBound
            if (0xE0...0xEF).contains(marker) || marker == 0xFE {
                let content = try sieve.bytes(body)
                let cleaned = try cleaned(content, marker: marker)
                guard cleaned != content else {
                    try sieve.keep(whole)
                    continue
                }
                guard cleaned?.count ?? 0 <= 0xFFFD else { throw Sieve.damaged }
                changes.append(
                    (whole, cleaned.map { [0xFF, UInt8(marker)] + [UInt8]($0.count + 2, width: 2) + $0 } ?? []))
            } else {
                guard try isWellFormed(body, marker: marker) else { throw Sieve.damaged }
                try sieve.keep(whole)
                if marker == 0xDA { try sieve.keep(cursor.skip(scanLength(in: cursor.rest))) }
            }
        }
    }

    /// Whether a segment that decoding needs has the length that its content calls for, and so holds nothing else.
    private func isWellFormed(_ body: Range<Int>, marker: Int) throws -> Bool {
        var cursor = Cursor(body, in: sieve)
        switch marker {
        case 0xC4:
            while !cursor.rest.isEmpty { try cursor.skip(cursor.bytes(17).dropFirst().reduce(0) { $0 + Int($1) }) }
        case 0xDB:
            while !cursor.rest.isEmpty { try cursor.skip(cursor.number(1) < 16 ? 64 : 128) }
        case 0xCC: return body.count <= 64
        case 0xC0...0xCF:
            try cursor.skip(5)
            try cursor.skip(3 * cursor.number(1))
        case 0xDA: try cursor.skip(2 * cursor.number(1) + 3)
        case 0xDC, 0xDD: try cursor.skip(2)
        default: return false
        }
        return cursor.rest.isEmpty
    }

    private func scanLength(in range: Range<Int>) throws -> Int {
        let data = try sieve.view(range)
        var next = 0
        while let found = data.offset(of: [0xFF], from: next), found + 1 < data.count {
            let following = data[found + 1]
            guard following == 0 || following == 0xFF || following & 0xF8 == 0xD0 else { return found }
            next = found + 1
        }
        throw Sieve.damaged
    }

    /// The new content of an application segment or a comment. Nil drops it.
    private func cleaned(_ content: [UInt8], marker: Int) throws -> [UInt8]? {
        func after(_ count: Int, _ clean: ([UInt8]) throws -> [UInt8]?) rethrows -> [UInt8]? {
            try clean(Array(content.dropFirst(count))).map { content.prefix(count) + $0 }
        }
        switch marker {
        case 0xE0 where content.has("JFIF\0") && content.count >= 14: return content.prefix(12) + [0, 0]
        case 0xE1 where content.has("Exif\0"): return try after(6) { try TIFF.cleanExif($0, for: sieve) }
        case 0xE1 where content.has(Self.xmp): return after(Self.xmp.count) { XMP.clean($0, level: sieve.level) }
        case 0xE2 where content.has("ICC_PROFILE\0") || content.has("urn:iso:std:iso:ts:21496:-1\0"): return content
        case 0xE2 where content.has("MPF\0"):
            return try after(4) { try TIFF.cleanPictureIndex($0, for: sieve)?.padded(to: $0.count) }
        case 0xED where content.has(Self.photoshop) && sieve.keepsDetails:
            return after(Self.photoshop.count, IPTC.cleanResources)
        case 0xEE where content.has("Adobe"): return Array(content.prefix(12))
        case 0xFE where sieve.keepsDetails && FreeText.isHarmless(content): return content
        default: return nil
        }
    }
}
