import CofferMessages

/// A `moov` box and its fragments.
struct Movie {
    static let external = ToolRefusal("it refers to data outside itself")

    private static let sampleTables = Set(
        words: "stts ctts cslg stss stps stsh sdtp stsc stsz stco co64 sgpd sbgp subs padb stdp")
    private static let visualSettings = Set(
        words: """
            avcC hvcC lhvC hvcE vvcC av1C vpcC apvC esds d263 glbl dvcC dvvC dvwC colr pasp clap fiel gama chrm btrt mdcv
            clli amve SmDm CoLL st3d sv3d vexu hfov ccst auxi ACLR ARES APRG ADHR SMI_
            """)
    /// The end of the id of the H.264 message in which AVCHD camcorders log time and position, and its name.
    private static let camcorderMessage = [UInt8](latin1: "\u{20}\u{0C}\u{9A}\u{66}MDPM")

    private let box: Box
    private let file: BoxFile
    private var tracks: [Int: Track] = [:]
    /// The size of a fragment's samples, unless it says another.
    private var standardSizes: [Int: Int] = [:]
    private var sieve: Sieve { file.sieve }

    init(_ box: Box, in file: BoxFile) throws {
        (self.box, self.file) = (box, file)
        let children = try sieve.boxes(in: box.body)
        guard children["cmov"] == nil else { throw ToolRefusal("its header is compressed") }
        for child in children where child.type == "trak" {
            let track = try Track(child, in: file)
            guard tracks.updateValue(track, forKey: track.id) == nil else { throw Sieve.damaged }
        }
        guard tracks.values.contains(where: { $0.content != .unwanted }) else { throw Sieve.damaged }
        for defaults in try children["mvex"].map({ try sieve.boxes(in: $0.body) }) ?? [] where defaults.type == "trex" {
            standardSizes[try number(in: defaults, at: 4)] = try number(in: defaults, at: 16)
        }
    }

    /// For a box that starts with its version and a track's id.
    func keepsTrack(namedIn box: Box) throws -> Bool { keepsTrack(try number(in: box, at: 4)) }

    private func keepsTrack(_ id: Int) -> Bool { tracks[id].map { $0.content != .unwanted } ?? false }

    private func number(in box: Box, at offset: Int) throws -> Int {
        var cursor = Cursor(box.body.dropFirst(offset), in: sieve)
        return try cursor.number(4)
    }

    func clean() throws {
        let byStart = Dictionary(uniqueKeysWithValues: tracks.values.map { ($0.box.range.lowerBound, $0) })
        try sieve.filter(box) { child in
            switch child.type {
            case "mvhd": try keepHeader(child)
            case "trak":
                guard let track = byStart[child.range.lowerBound] else { return false }
                guard track.content != .unwanted else {
                    _ = try sieve.attempt(track.treatSamples)
                    return false
                }
                try track.treatSamples()
                try clean(child, of: track)
            case "mvex":
                try sieve.filter(child, keeping: ["mehd"]) { defaults in
                    guard defaults.type == "trex", try keepsTrack(namedIn: defaults) else { return false }
                    try sieve.keep(defaults.range)
                    return true
                }
            default: return try MovieTags(sieve).clean(child)
            }
            return true
        }
        if tracks.values.contains(where: { !$0.codecs.isDisjoint(with: ["avc1", "avc3"]) }),
            sieve.heldParts.contains(where: { $0.offset(of: Self.camcorderMessage) != nil })
        {
            throw ToolRefusal("a camcorder wrote metadata into its coded video, which would have to change")
        }
    }

    /// Cleans a track's box, or one of the boxes that lead down to its sample table.
    private func clean(_ container: Box, of track: Track) throws {
        let kept: Set<String> =
            switch container.type {
            case "trak": ["tapt"]
            case "edts": ["elst"]
            case "mdia": ["elng"]
            case "minf": ["vmhd", "smhd", "nmhd", "gmhd"]
            default: Self.sampleTables
            }
        try sieve.filter(container, keeping: kept) { child in
            switch (container.type, child.type) {
            case ("trak", "edts"), ("trak", "mdia"), ("mdia", "minf"), ("minf", "stbl"): try clean(child, of: track)
            case ("trak", "tkhd"), ("mdia", "mdhd"): try keepHeader(child)
            case ("trak", "tref"): return try cleanReferences(child)
            case (_, "hdlr"):
                try sieve.keep(child.range.prefix(child.header.count + 12))
                let name = child.body.dropFirst(12)
                if try sieve.keepsDetails && FreeText.isHarmless(sieve.view(name), mayBeBinary: true) {
                    try sieve.keep(name)
                }
            case ("minf", "dinf"):
                let places = try sieve.boxes(in: sieve.boxes(in: child.body).only("dref").body.dropFirst(8))
                guard try places.allSatisfy({ try number(in: $0, at: 0) & 1 == 1 }) else { throw Self.external }
                try sieve.filter(child, keeping: ["dref"])
            case ("stbl", "stsd"): try cleanDescriptions(child, of: track)
            default: return try MovieTags(sieve).clean(child)
            }
            return true
        }
    }

    /// The times of creation and change follow the version.
    private func keepHeader(_ header: Box) throws {
        guard header.body.count <= 128 else { throw Sieve.damaged }
        try sieve.keep(header.header)
        try sieve.keep(header.body, withDetail: 4..<(number(in: header, at: 0) >> 24 == 0 ? 12 : 20))
    }

    /// Drops references to the tracks that go.
    private func cleanReferences(_ references: Box) throws -> Bool {
        let kept = try sieve.boxes(in: references.body).filter { list in
            try stride(from: 0, to: list.body.count, by: 4).allSatisfy { keepsTrack(try number(in: list, at: $0)) }
        }
        guard !kept.isEmpty else { return false }
        try sieve.rewrite(references, body: kept.flatMap { try sieve.bytes($0.range) })
        return true
    }

    private func cleanDescriptions(_ list: Box, of track: Track) throws {
        guard Track.visualHandlers.contains(track.handler) else { return try sieve.keep(list.range) }
        try sieve.keep(list.body.prefix(8))
        try sieve.filter(list, skipping: 8) { entry in
            // The detail is the encoder's name.
            try sieve.keep(entry.body.part(at: 0, count: 78), withDetail: 42..<74)
            try sieve.filter(entry, skipping: 78, keeping: Self.visualSettings)
            return true
        }
    }

    func cleanFragment(_ fragment: Box) throws {
        var (end, followsKept) = (fragment.range.lowerBound - file.base, true)
        try sieve.filter(fragment, keeping: ["mfhd"]) { part in
            guard part.type == "traf" else { return false }
            let children = try sieve.boxes(in: part.body)
            var header = Cursor(try children.only("tfhd").body, in: sieve)
            let (flags, id) = (try header.number(4), try header.number(4))
            guard let track = tracks[id] else { throw Sieve.damaged }
            // With neither flag, its samples follow those of the track before it, which must then stay.
            guard flags & 0x2_0001 != 0 || followsKept || !keepsTrack(id) else {
                throw ToolRefusal("its video is placed by a metadata track, which cannot be taken out")
            }
            let base =
                flags & 1 != 0
                ? try header.number(8) : flags & 0x2_0000 != 0 ? fragment.range.lowerBound - file.base : end
            try header.skip(4 * (flags & 0x0A).nonzeroBitCount)
            let size = flags & 0x10 != 0 ? try header.number(4) : standardSizes[id] ?? 0
            end = base
            for run in children where run.type == "trun" {
                end = try treat(run, of: track, base: base, next: end, size: size)
            }
            followsKept = keepsTrack(id)
            if followsKept {
                try sieve.filter(part, keeping: ["tfhd", "tfdt", "trun", "sbgp", "sgpd", "subs", "sdtp"])
            }
            return followsKept
        }
    }

    /// Returns the offset at which the run's samples end.
    private func treat(_ run: Box, of track: Track, base: Int, next: Int, size: Int) throws -> Int {
        var cursor = Cursor(run.body, in: sieve)
        let (flags, count) = (try cursor.number(4), try cursor.number(4))
        let start = flags & 1 != 0 ? base + Int(Int32(truncatingIfNeeded: try cursor.number(4))) : next
        try cursor.skip(flags & 4)
        guard count <= 1 << 24, start <= sieve.size else { throw Sieve.damaged }
        guard flags & 0x200 != 0 else {
            try track.treat(samplesAt: start, lengths: repeatElement(size, count: count), total: size * count)
            return start + size * count
        }
        let lengths = try (0..<count).map { _ in
            try cursor.skip(flags & 0x100 == 0 ? 0 : 4)
            let length = try cursor.number(4)
            try cursor.skip(4 * (flags & 0xC00).nonzeroBitCount)
            return length
        }
        let total = lengths.reduce(0, +)
        try track.treat(samplesAt: start, lengths: lengths, total: total)
        return start + total
    }
}
