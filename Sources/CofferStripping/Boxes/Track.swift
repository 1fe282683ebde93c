import CofferMessages

/// One track of a movie: whether it stays, and where its samples are.
struct Track {
    enum Content {
        /// Pictures, sound or a few harmless marks, which stay as they are.
        case plain
        /// Each sample is a JPEG, with metadata of its own.
        case jpeg
        /// Timed metadata, subtitles and the like, in which drones and dashboard cameras log their route.
        case unwanted
    }

    static let visualHandlers: Set = ["vide", "auxv", "pict"]
    /// Those whose samples are not files with metadata of their own.
    private static let codecs = Set(
        words: """
            avc1 avc3 hvc1 hev1 dvh1 dvhe dva1 dvav dav1 vvc1 vvi1 av01 vp08 vp09 mp4v s263 h263 apch apcn apcs apco ap4h
            ap4x apv1 AVdn AVdh dvc_ dvcp dvpp m2v1 raw_ 2vuy v210 rle_ cvid SVQ1 SVQ3 FFV1
            """)
    /// Apple's timed metadata that playing needs.
    private static let marks = Set(
        [
            "video-orientation", "still-image-time", "live-photo-still-image-transform",
            "live-photo-still-image-transform-reference-dimensions",
        ].map { "mdtacom.apple.quicktime." + $0 })

    let box: Box
    let id: Int
    let handler: String
    /// The children of its sample table.
    let table: [Box]
    private(set) var content = Content.unwanted
    private(set) var codecs: Set<String> = []
    private let file: BoxFile
    private var sieve: Sieve { file.sieve }

    init(_ box: Box, in file: BoxFile) throws {
        (self.box, self.file) = (box, file)
        let sieve = file.sieve
        let children = try sieve.boxes(in: box.body)
        var header = Cursor(try children.only("tkhd").body, in: sieve)
        try header.skip(header.number(4) >> 24 == 0 ? 8 : 16)
        id = try header.number(4)
        let media = try sieve.boxes(in: children.only("mdia").body)
        handler = try sieve.bytes(media.only("hdlr").body.part(at: 8, count: 4)).latin1
        table = try sieve.boxes(in: sieve.boxes(in: media.only("minf").body).only("stbl").body)
        let entries = try table["stsd"].map { try sieve.boxes(in: $0.body.dropFirst(8)) } ?? []
        codecs = Set(entries.map(\.type))
        content = try judge(entries)
    }

    private func judge(_ entries: [Box]) throws -> Content {
        if Self.visualHandlers.contains(handler) {
            if codecs == ["jpeg"] { return .jpeg }
            guard !codecs.isEmpty, codecs.isSubset(of: Self.codecs) else {
                throw ToolRefusal("its video is in a codec that Coffer cannot clean")
            }
            return try entries.contains { try $0.type == "mp4v" && isJPEG(mpeg4: $0) } ? .jpeg : .plain
        }
        // Video under another handler would otherwise be erased as metadata.
        guard handler == "soun" || codecs.isDisjoint(with: Self.codecs) else { throw Sieve.damaged }
        switch handler {
        case "soun":
            guard !codecs.contains("enca"), !codecs.contains("drms") else { throw ToolRefusal("it is encrypted") }
            return .plain
        case "tmcd" where codecs == ["tmcd"] && sieve.keepsDetails: return .plain
        case "meta" where codecs == ["mebx"]:
            let keys = try? entries.flatMap { entry in
                try sieve.boxes(in: sieve.boxes(in: entry.body.dropFirst(8)).only("keys").body).map {
                    try sieve.bytes(sieve.boxes(in: $0.body).only("keyd").body).latin1
                }
            }
            return keys.map { !$0.isEmpty && Self.marks.isSuperset(of: $0) } == true ? .plain : .unwanted
        default: return .unwanted
        }
    }

    /// `mp4v` stands for several codecs, which its decoder configuration tells apart (ISO/IEC 14496-1).
    private func isJPEG(mpeg4 entry: Box) throws -> Bool {
        guard let descriptors = try sieve.boxes(in: entry.body.dropFirst(78))["esds"] else { return false }
        var cursor = Cursor(descriptors.body.dropFirst(4), in: sieve)
        func enter(_ tag: Int) throws {
            guard try cursor.number(1) == tag else { throw Sieve.damaged }
            while try cursor.number(1) >= 0x80 {}
        }
        try enter(3)
        let flags = try cursor.number(3)
        guard flags & 0x40 == 0 else { throw Movie.external }
        try cursor.skip((flags & 0x80 == 0 ? 0 : 2) + (flags & 0x20 == 0 ? 0 : 2))
        try enter(4)
        switch try cursor.number(1) {
        case 0x6C: return true
        case 0x20, 0x60...0x65, 0x6A: return false
        default: throw ToolRefusal("its video is in a codec that Coffer cannot clean")
        }
    }

    /// Keeps, cleans or erases samples that lie end to end.
    func treat(samplesAt offset: Int, lengths: some Sequence<Int>, total: Int) throws {
        switch content {
        case .plain: try sieve.keep(file.media(at: offset, count: total))
        case .unwanted: (try? file.media(at: offset, count: total)).map(sieve.erase)
        case .jpeg:
            var cursor = Cursor(try file.media(at: offset, count: total), in: sieve)
            for length in lengths { try JPEG(sieve).clean(cursor.skip(length)) }
        }
    }

    /// Goes through the sample table's chunks.
    func treatSamples() throws {
        guard let offsetBox = table["stco"] ?? table["co64"] else { throw Sieve.damaged }
        var offsets = Cursor(offsetBox.body.dropFirst(4), in: sieve)
        var runs = Cursor(try table.only("stsc").body.dropFirst(4), in: sieve)
        var sizes = Cursor(try table.only("stsz").body.dropFirst(4), in: sieve)
        let (chunkCount, fixedSize) = (try offsets.number(4), try sizes.number(4))
        var (runsLeft, samplesLeft, perChunk) = (try runs.number(4), try sizes.number(4), 0)
        var nextRun = runsLeft > 0 ? try runs.number(4) : 0
        let packet = try fixedSize == 1 && handler == "soun" ? soundPacket() : (frames: 1, bytes: fixedSize)
        for chunk in 1..<chunkCount + 1 {
            if chunk == nextRun {
                perChunk = try runs.number(4)
                try runs.skip(4)
                runsLeft -= 1
                nextRun = runsLeft > 0 ? try runs.number(4) : 0
            }
            let (offset, count) = (try offsets.number(offsetBox.type == "stco" ? 4 : 8), min(perChunk, samplesLeft))
            samplesLeft -= count
            if fixedSize == 0 {
                let lengths = try (0..<count).map { _ in try sizes.number(4) }
                try treat(samplesAt: offset, lengths: lengths, total: lengths.reduce(0, +))
            } else {
                let (total, overflows) = ((count + packet.frames - 1) / packet.frames).multipliedReportingOverflow(
                    by: packet.bytes)
                guard !overflows else { throw Sieve.damaged }
                try treat(samplesAt: offset, lengths: repeatElement(fixedSize, count: count), total: total)
            }
        }
        guard samplesLeft == 0 else { throw Sieve.damaged }
    }

    /// Older QuickTime sound gives each sample the size 1, and the true size in its description.
    private func soundPacket() throws -> (frames: Int, bytes: Int) {
        guard let entry = try sieve.boxes(in: table.only("stsd").body.dropFirst(8)).first else { throw Sieve.damaged }
        func field(_ offset: Int, _ width: Int) throws -> Int {
            var cursor = Cursor(entry.body.dropFirst(offset), in: sieve)
            return try cursor.number(width)
        }
        let packet: (frames: Int, bytes: Int) =
            switch (try field(8, 2), entry.type) {
            case (1, _): (try field(28, 4), try field(36, 4))
            case (2, _): (try field(60, 4), try field(56, 4))
            case (_, "ulaw"), (_, "alaw"): (1, try field(16, 2))
            case (_, "ima4"): (64, try 34 * field(16, 2))
            case (_, "raw "), (_, "twos"), (_, "sowt"), (_, "NONE"): (1, try field(16, 2) * field(18, 2) / 8)
            default: throw ToolRefusal("its sound is in a codec that Coffer cannot clean")
            }
        guard packet.frames > 0, packet.bytes > 0 else { throw Sieve.damaged }
        return packet
    }
}
