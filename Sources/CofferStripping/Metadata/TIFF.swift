import CofferMessages

/// TIFF's directories, in a TIFF or DNG file or in an Exif block. Each is written anew in its place with the entries
/// that stay, and no value moves.
struct TIFF {
    private enum Kind { case picture, exif, interoperability, apple, pictureIndex }

    private struct Entry {
        let tag: Int
        let type: Int
        let count: Int
        /// Where the value or its offset is written.
        let field: Range<Int>
        /// Nil if it is empty, or lies in the header or outside the file.
        let value: Range<Int>?
    }

    private static let typeSizes = [0, 1, 1, 2, 4, 8, 1, 1, 2, 4, 8, 4, 8, 4, 0, 0, 8, 8, 8]
    private static let mostDirectories = 4 * ReadingLimits.pages
    private static let longestDetail = 512
    private static let raw = ToolRefusal("a camera's own RAW format needs its maker note, which can hold a position")

    private let sieve: Sieve
    /// Whether the pictures are the file's own. Otherwise what is damaged is dropped, and not refused.
    private let isFile: Bool
    private var isLittleEndian = false
    /// Of an offset: 8 in a BigTIFF.
    private var width = 4
    private var isDNG = false
    private var visited: Set<Int> = []

    static func cleanFile(_ sieve: Sieve) throws {
        guard try !sieve.has("CR\u{2}", atStartOf: (0..<sieve.size).dropFirst(8)) else { throw raw }
        var tiff = TIFF(sieve: sieve, isFile: true)
        guard try tiff.cleanChain(of: .picture), sieve.keptCount > 0 else { throw Sieve.damaged }
        // Some RAW formats look like a small TIFF, and keep the real picture where no standard tag points.
        guard sieve.size < 4 << 20 || sieve.keptCount > sieve.size / 3 else {
            throw ToolRefusal("most of it is data that Coffer does not know")
        }
    }

    /// No longer than the block, and without any `Exif` before it. Nil if nothing is left.
    static func cleanExif(_ block: [UInt8], for sieve: Sieve) throws -> [UInt8]? {
        try clean(block.has("Exif\0") ? Array(block.dropFirst(6)) : block, as: .picture, for: sieve)
    }

    static func cleanPictureIndex(_ block: [UInt8], for sieve: Sieve) throws -> [UInt8]? {
        try clean(block, as: .pictureIndex, for: sieve)
    }

    private static func clean(_ block: [UInt8], as kind: Kind, for outer: Sieve) throws -> [UInt8]? {
        try outer.sift(block) { sieve in
            var tiff = TIFF(sieve: sieve, isFile: false)
            return try sieve.attempt { try tiff.cleanChain(of: kind) } ?? false
        }
    }

    // MARK: Directories

    private mutating func cleanChain(of kind: Kind) throws -> Bool {
        isLittleEndian = try sieve.has("II", atStartOf: 0..<sieve.size)
        guard try isLittleEndian || sieve.has("MM", atStartOf: 0..<sieve.size) else { return false }
        var header = cursor(2..<sieve.size)
        if try header.number(2) == 43 {
            width = 8
            try header.skip(4)
        }
        let first = try header.number(width)
        sieve.put(try sieve.bytes(0..<header.position), at: 0)
        return try cleanChain(from: first, of: kind)
    }

    /// Returns whether the first directory has anything left.
    private mutating func cleanChain(from first: Int, of kind: Kind) throws -> Bool {
        var (offset, directories) = (first, [(offset: Int, bytes: [UInt8])]())
        repeat {
            let directory: (bytes: [UInt8], next: Int)?
            if isFile && kind == .picture || directories.isEmpty {
                directory = try cleanDirectory(at: offset, of: kind)
            } else {
                directory = try sieve.attempt { try cleanDirectory(at: offset, of: kind) } ?? nil
            }
            guard let directory else { break }
            directories.append((offset, directory.bytes))
            offset = directory.next
            // Exif's second directory is a thumbnail, which may show what was cropped away.
        } while offset != 0 && (kind == .pictureIndex || kind == .picture && (isFile || sieve.keepsDetails))
        for (index, directory) in directories.enumerated() {
            let next = index + 1 < directories.count ? directories[index + 1].offset : 0
            sieve.put(directory.bytes + encoded(next, width), at: directory.offset)
        }
        return !directories.isEmpty
    }

    /// The count and entries to write, or nil if none is left.
    private mutating func cleanDirectory(at offset: Int, of kind: Kind) throws -> (bytes: [UInt8], next: Int)? {
        guard visited.insert(offset).inserted, visited.count <= Self.mostDirectories else { throw Sieve.damaged }
        let (entries, next, _) = try directory(at: offset)
        if isFile, kind == .picture { try requireKnownPicture(entries) }
        var (bytes, count) = ([UInt8](), 0)
        for entry in entries {
            guard let kept = try clean(entry, among: entries, of: kind) else { continue }
            bytes += encoded(entry.tag, 2) + encoded(entry.type, 2) + encoded(kept.count, width) + kept.field
            count += 1
        }
        return count == 0 ? nil : (encoded(count, width == 8 ? 8 : 2) + bytes, next)
    }

    private func directory(at offset: Int) throws -> (entries: [Entry], next: Int, range: Range<Int>) {
        guard (8..<max(8, sieve.size)).contains(offset) else { throw Sieve.damaged }
        var (cursor, entries) = (cursor(offset..<sieve.size), [Entry]())
        for _ in 0..<(try cursor.number(width == 8 ? 8 : 2)) {
            let (tag, type, count) = (try cursor.number(2), try cursor.number(2), try cursor.number(width))
            let field = try cursor.skip(width)
            let length = count * (type < Self.typeSizes.count ? Self.typeSizes[type] : 0)
            var pointer = self.cursor(field)
            let value =
                length <= width
                ? field.prefix(length) : try? (0..<sieve.size).part(at: pointer.number(width), count: length)
            entries.append(
                Entry(
                    tag: tag, type: type, count: count, field: field,
                    value: value.flatMap { $0.isEmpty || $0.lowerBound < 8 ? nil : $0 }))
        }
        return (entries, try cursor.number(width), offset..<cursor.position)
    }

    private mutating func requireKnownPicture(_ entries: [Entry]) throws {
        if try number(TIFFTags.dngVersion, in: entries) != nil { isDNG = true }
        let isSensorData = try [32803, 34892].contains(number(TIFFTags.photometric, in: entries))
        guard isDNG || !isSensorData else { throw Self.raw }
        let compression = try number(TIFFTags.compression, in: entries) ?? 1
        // Old-style JPEG can keep its tables where only further tags point.
        guard TIFFTags.compressions.contains(compression), !entries.contains(where: { (519...521).contains($0.tag) })
        else { throw ToolRefusal("Coffer cannot clean a TIFF or RAW file with compression \(compression)") }
    }

    // MARK: Entries

    /// The count and field of an entry that stays.
    private mutating func clean(_ entry: Entry, among entries: [Entry], of kind: Kind) throws -> (
        count: Int, field: [UInt8]
    )? {
        guard let value = entry.value else {
            let isNeeded = TIFFTags.showing.contains(entry.tag) || TIFFTags.data[entry.tag] != nil
            if isFile, kind == .picture, isNeeded, entry.count > 0 { throw Sieve.damaged }
            return nil
        }
        switch (kind, entry.tag) {
        case (.apple, let tag):
            let isWanted = TIFFTags.appleShowing.contains(tag) || tag == TIFFTags.appleContentID && sieve.keepsDetails
            guard isWanted, value.count <= 40 else { return nil }
        case (.interoperability, let tag):
            guard tag == 1 || tag == 2, value.count == 4 else { return nil }
        case (.pictureIndex, let tag):
            guard TIFFTags.pictureIndex.contains(tag) else { return nil }
        case (_, TIFFTags.gps):
            erasePosition(entry)
            return nil
        case (.picture, TIFFTags.exif), (.exif, TIFFTags.interoperability):
            let inner: Kind = kind == .picture ? .exif : .interoperability
            guard entry.count == 1, try sieve.attempt({ try cleanChain(from: numbers(entry)[0], of: inner) }) == true
            else { return nil }
        case (.picture, TIFFTags.subDirectories) where isFile:
            for offset in try numbers(entry) {
                guard try sieve.nested({ try cleanChain(from: offset, of: .picture) }) else { throw Sieve.damaged }
            }
        case (.picture, let tag) where TIFFTags.data[tag] != nil:
            guard isFile || tag == 513 && sieve.keepsDetails else { return nil }
            if isFile {
                try cleanData(at: entry, among: entries)
            } else if try sieve.attempt({ try cleanData(at: entry, among: entries) }) == nil {
                return nil
            }
        case (.picture, TIFFTags.jpegTables) where isFile && value.count > width:
            try JPEG(sieve).clean(value)
            return (entry.count, try sieve.bytes(entry.field))
        case (_, TIFFTags.xmp), (_, TIFFTags.iptc), (_, TIFFTags.photoshop), (_, TIFFTags.makerNote):
            return try rewrite(entry, value: value)
        default:
            guard try stays(entry.tag, value: value) else { return nil }
        }
        guard value.count > width else { return (entry.count, try sieve.bytes(value).padded(to: width)) }
        try sieve.keep(value)
        return (entry.count, try sieve.bytes(entry.field))
    }

    private func stays(_ tag: Int, value: Range<Int>) throws -> Bool {
        if TIFFTags.showing.contains(tag) || isDNG && TIFFTags.developing.contains(tag) { return true }
        // A developer picks a camera's profile by its make and model.
        if TIFFTags.details.contains(tag), sieve.keepsDetails || isDNG && (tag == 271 || tag == 272) {
            return value.count <= Self.longestDetail
        }
        guard sieve.keepsDetails else { return false }
        let isWide =
            try TIFFTags.wideText.contains(tag) || tag == TIFFTags.userComment && sieve.has("UNICODE", atStartOf: value)
        guard isWide || tag == TIFFTags.userComment || TIFFTags.freeText.contains(tag) else { return false }
        return FreeText.isHarmless(try sieve.view(value), mayBeBinary: isWide)
    }

    /// For a value that is a block of metadata itself.
    private func rewrite(_ entry: Entry, value: Range<Int>) throws -> (count: Int, field: [UInt8])? {
        let block = try sieve.bytes(value)
        let cleaned: [UInt8]? =
            switch entry.tag {
            case TIFFTags.xmp: XMP.clean(block, level: sieve.level)
            case TIFFTags.iptc where sieve.keepsDetails: IPTC.clean(block)
            case TIFFTags.photoshop where sieve.keepsDetails: IPTC.cleanResources(block)
            case TIFFTags.makerNote where block.has("Apple iOS\0\0\u{1}MM"): try cleanAppleNote(block)
            default: nil
            }
        guard let cleaned, cleaned.count > width, cleaned.count <= value.count else {
            // Some cameras give their maker note a length that takes in what follows it.
            if value.count > width, entry.tag != TIFFTags.makerNote { sieve.erase(value) }
            return nil
        }
        let unit = value.count / entry.count
        let count = (cleaned.count + unit - 1) / unit
        try sieve.put(cleaned.padded(to: count * unit), in: value)
        return (count, try sieve.bytes(entry.field))
    }

    /// One directory after a header of 14 bytes, with offsets from the note's start.
    private func cleanAppleNote(_ note: [UInt8]) throws -> [UInt8]? {
        try sieve.attempt {
            try sieve.sift(note) { inner in
                var tiff = TIFF(sieve: inner, isFile: false)
                try inner.keep(0..<14)
                return try tiff.cleanChain(from: 14, of: .apple)
            }
        } ?? nil
    }

    private func cleanData(at offsets: Entry, among entries: [Entry]) throws {
        guard let lengths = entries.first(where: { $0.tag == TIFFTags.data[offsets.tag] }),
            lengths.count == offsets.count
        else { throw Sieve.damaged }
        let isJPEG = try offsets.tag == 513 || [6, 7, 34892].contains(number(TIFFTags.compression, in: entries))
        for (offset, length) in zip(try numbers(offsets), try numbers(lengths)) where length > 0 {
            let data = try (0..<sieve.size).part(at: offset, count: length)
            if isJPEG { try JPEG(sieve).clean(data) } else { try sieve.keep(data) }
        }
    }

    /// Nothing keeps a position, so it is gone anyway. This sees to it that no other value reaches into it.
    private func erasePosition(_ entry: Entry) {
        guard let offset = try? numbers(entry).first, let (entries, _, range) = try? directory(at: offset) else {
            return
        }
        // Some writers leave out the pointer to a next directory.
        sieve.erase(range.dropLast(width))
        for entry in entries where entry.tag <= 31 && entry.value?.count ?? 0 > width { entry.value.map(sieve.erase) }
    }

    private func numbers(_ entry: Entry) throws -> [Int] {
        guard let value = entry.value else { throw Sieve.damaged }
        var cursor = cursor(value)
        return try (0..<entry.count).map { _ in try cursor.number(value.count / entry.count) }
    }

    private func number(_ tag: Int, in entries: [Entry]) throws -> Int? {
        try entries.first { $0.tag == tag }.flatMap { try numbers($0).first }
    }

    private func cursor(_ range: Range<Int>) -> Cursor { Cursor(range, in: sieve, isLittleEndian: isLittleEndian) }

    private func encoded(_ number: Int, _ width: Int) -> [UInt8] {
        [UInt8](number, width: width, isLittleEndian: isLittleEndian)
    }
}
