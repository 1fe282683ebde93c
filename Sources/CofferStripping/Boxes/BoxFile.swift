/// The top level of an MP4, MOV, HEIF or AVIF file. No byte moves, and of the media data only what a kept track or
/// item points to is kept.
struct BoxFile {
    let sieve: Sieve
    /// The start of the file, from which its offsets count.
    let base: Int
    private let mediaData: [Range<Int>]

    static func begins(_ head: [UInt8]) -> Bool {
        ["ftyp", "moov", "wide", "mdat", "free", "skip"].contains { head.has($0, at: 4) }
    }

    /// Cleans the file at the start of a range, and returns the end of its last box.
    @discardableResult
    static func clean(_ range: Range<Int>, in sieve: Sieve) throws -> Int {
        var (boxes, end) = ([Box](), range.lowerBound)
        while let box = try Box(at: end, before: range.upperBound, in: sieve, isTopLevel: true),
            box.type != "ftyp" || boxes["ftyp"] == nil
        {
            boxes.append(box)
            end = box.range.upperBound
        }
        // What follows may be some maker's trailer, but not the stump of a part that is needed.
        let stump = try sieve.bytes((end..<range.upperBound).prefix(8))
        guard !["mdat", "moov", "moof", "mpvd"].contains(where: { stump.has($0, at: 4) }) else { throw Sieve.damaged }
        let file = BoxFile(
            sieve: sieve, base: range.lowerBound, mediaData: boxes.filter { $0.type == "mdat" }.map(\.body))
        try sieve.nested { try file.clean(boxes) }
        return end
    }

    /// Some of the media data. Throws if it lies anywhere else.
    func media(at offset: Int, count: Int) throws -> Range<Int> {
        guard count > 0 else { return base..<base }
        guard let index = mediaData.lastIndex(startingAtOrBefore: base + offset, by: \.lowerBound) else {
            throw Sieve.damaged
        }
        return try mediaData[index].part(at: base + offset - mediaData[index].lowerBound, count: count)
    }

    private func clean(_ boxes: [Box]) throws {
        if let brands = boxes["ftyp"], try sieve.has("crx ", atStartOf: brands.body) { throw Sieve.unknownFormat }
        let movie = try boxes["moov"].map { _ in try Movie(boxes.only("moov"), in: self) }
        var hasPicture = false
        for box in boxes {
            switch box.type {
            case "ftyp", "styp":
                guard box.body.count <= 256 else { throw Sieve.damaged }
                try sieve.keep(box.range)
            case "mdat": try sieve.keep(box.header)
            case "moov": try movie?.clean()
            case "moof":
                guard let movie else { throw Sieve.damaged }
                try movie.cleanFragment(box)
            case "sidx" where try movie?.keepsTrack(namedIn: box) == true: try sieve.keep(box.range)
            case "meta" where try MovieTags.handler(of: box, in: sieve) == "pict":
                try HEIF(box, in: self).clean()
                hasPicture = true
            case "mpvd":
                try sieve.keep(box.header)
                try Self.clean(box.body, in: sieve)
            case "sefd" where try Trailer(sieve).cleanSamsungRecords(in: box.body)?.keepsAny == true:
                try sieve.keep(box.header)
            default: if try !MovieTags(sieve).clean(box) { try sieve.blank(box) }
            }
        }
        guard hasPicture || movie != nil else { throw Sieve.damaged }
    }
}
