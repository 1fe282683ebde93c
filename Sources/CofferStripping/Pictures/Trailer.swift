/// What follows a JPEG: further pictures such as a gain map, a motion photo's video, and Samsung's records.
struct Trailer {
    /// How many false starts of a picture are tried before the rest is given up.
    private static let mostFalseStarts = 64

    private let sieve: Sieve

    init(_ sieve: Sieve) { self.sieve = sieve }

    /// Returns whether anything is kept. Pictures and videos are found by their bytes, since makers point to them in
    /// many ways.
    func clean(_ range: Range<Int>) throws -> Bool {
        let samsung = try cleanSamsungRecords(in: range)
        let (base, data) = (range.lowerBound, try sieve.view(range.lowerBound..<(samsung?.start ?? range.upperBound)))
        var (position, falseStarts, keepsAny) = (0, 0, samsung?.keepsAny == true)
        var (picture, video): (Int?, Int?) = (-1, -1)
        while falseStarts < Self.mostFalseStarts {
            if let found = picture, found < position { picture = data.offset(of: JPEG.start, from: position) }
            if let found = video, found < position {
                video = data.offset(of: [UInt8](latin1: "ftyp"), from: position + 4).map { $0 - 4 }
            }
            guard let start = [picture, video].compactMap({ $0 }).min() else { break }
            let rest = base + start..<base + data.count
            var end: Int?
            if start == picture {
                end = try sieve.attempt { try JPEG(sieve).clean(rest) }
            } else if try sieve.has("\0\0\0", atStartOf: rest) {
                end = try BoxFile.clean(rest, in: sieve)
            }
            if end == nil { falseStarts += 1 } else { keepsAny = true }
            position = end.map { $0 - base } ?? start + 1
        }
        return keepsAny
    }

    /// Samsung's named records, and their directory from `SEFH` to `SEFT` at the range's end. Nil if there is none.
    @discardableResult
    func cleanSamsungRecords(in range: Range<Int>) throws -> (start: Int, keepsAny: Bool)? {
        guard range.count >= 20, try sieve.has("SEFT", atStartOf: range.suffix(4)) else { return nil }
        var footer = Cursor(range.suffix(8), in: sieve, isLittleEndian: true)
        let length = try footer.number(4)
        let directory = try range.part(at: range.count - 8 - length, count: length)
        var cursor = Cursor(directory, in: sieve, isLittleEndian: true)
        let header = try cursor.bytes(8)
        guard header.has("SEFH") else { throw Sieve.damaged }
        let before = range.lowerBound..<directory.lowerBound
        var (start, kept) = (directory.lowerBound, [(type: [UInt8], range: Range<Int>)]())
        for _ in 0..<(try cursor.number(4)) {
            let type = try cursor.bytes(4)
            let record = try before.part(at: before.count - cursor.number(4), count: cursor.number(4))
            start = min(start, record.lowerBound)
            if try cleanSamsungRecord(record) { kept.append((type, record)) } else { sieve.erase(record) }
        }
        guard !kept.isEmpty else { return (start, false) }
        func field(_ number: Int) -> [UInt8] { [UInt8](number, width: 4, isLittleEndian: true) }
        let newLength = 12 + 12 * kept.count
        let newStart = directory.upperBound - newLength
        let entries = kept.flatMap { $0.type + field(newStart - $0.range.lowerBound) + field($0.range.count) }
        sieve.put(header + field(kept.count) + entries + field(newLength) + "SEFT".utf8, at: newStart)
        return (start, true)
    }

    private func cleanSamsungRecord(_ record: Range<Int>) throws -> Bool {
        var cursor = Cursor(record, in: sieve, isLittleEndian: true)
        try cursor.skip(4)
        let name = try cursor.bytes(cursor.number(4)).latin1
        let data = cursor.rest
        switch name {
        case "MotionPhoto_Data" where data.count == 12, "MotionPhoto_Version" where data.count <= 8,
            "Image_UTC_Data" where data.count <= 16 && sieve.keepsDetails:
            try sieve.keep(record)
        case "MotionPhoto_Data", "MotionPhoto_AutoPlay":
            try sieve.keep(record.lowerBound..<data.lowerBound)
            try BoxFile.clean(data, in: sieve)
        default: return false
        }
        return true
    }
}
