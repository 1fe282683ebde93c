import CofferKit
import CofferStore

/// Finds the files of a zip or zip64: by its directory, or by walking from its start if that has been cut off.
struct ZipListing {
    private typealias Found = (name: String, entry: ZipEntry)

    static let localSignature: [UInt8] = [0x50, 0x4b, 3, 4]
    private static let largestDirectory = 256 << 20
    private static let mostEntries = 1_000_000
    /// All files together may expand this many times, beyond an allowance that any small zip has.
    private static let greatestExpansion = 200
    private static let allowance = 64 << 20

    private let file: File
    private let size: Int

    init(_ file: File, size: Int) { (self.file, self.size) = (file, size) }

    func list(into tree: inout FileTree) throws {
        let directory = try directory()
        if directory == nil { tree.damage = "it is cut short or damaged, and its last files may be missing" }
        // Entries that share their bytes count each time, so overlapping gains a bomb nothing.
        var budget = Self.allowance + min(size, 1 << 42) * Self.greatestExpansion
        for (name, entry) in try directory ?? walk() {
            budget -= entry.isCut ? 0 : entry.size
            guard budget >= 0 else {
                throw CofferError(
                    .damaged, "\(tree.path) would unpack to over \(Self.greatestExpansion) times its size.")
            }
            guard case let name = name.swapping("\\", for: "/"), name.utf8.last != .ascii("/"),
                let path = tree.confined(name)
            else { continue }
            try tree.add(Member(path: path, size: entry.size, modified: entry.modified, place: .zip(file, entry)))
        }
    }

    private func directory() throws -> [Found]? {
        guard let range = try placeOfDirectory(), range.upperBound <= size, range.count <= Self.largestDirectory else {
            return nil
        }
        var rest = try file.read(range.count, at: range.lowerBound)[...]
        var found: [Found] = []
        while !rest.isEmpty, found.count <= Self.mostEntries {
            guard rest.starts(with: [0x50, 0x4b, 1, 2]) else { return nil }
            let name = rest.dropFirst(46).prefix(rest.number(at: 28, 2))
            let extras = rest[name.endIndex...].prefix(rest.number(at: 30, 2))
            let entry = ZipEntry(header: rest.dropFirst(8), extras: extras, offset: rest.number(at: 42, 4))
            found.append((FilePath(bytes: Array(name)).description, entry))
            rest = rest[extras.endIndex...].dropFirst(rest.number(at: 32, 2))
        }
        return rest.isEmpty ? found : nil
    }

    private func placeOfDirectory() throws -> Range<Int>? {
        // The last record, its longest comment, and zip64's pointer before it.
        let length = min(size, 22 + 65_535 + 20)
        let tail = try file.read(length, at: size - length)
        let end = tail.indices.dropLast(21).last { tail[$0] == 0x50 && tail[$0...].starts(with: [0x50, 0x4b, 5, 6]) }
        guard let end else { return nil }
        var (count, start) = (tail[end...].number(at: 12, 4), tail[end...].number(at: 16, 4))
        if case let pointer = tail[..<end].suffix(20), pointer.starts(with: [0x50, 0x4b, 6, 7]) {
            let record = try file.read(56, at: min(pointer.number(at: 8, 8), size))[...]
            guard record.starts(with: [0x50, 0x4b, 6, 6]) else { return nil }
            (count, start) = (record.number(at: 40, 8), record.number(at: 48, 8))
        }
        return start..<start + count
    }

    private func walk() throws -> [Found] {
        var (found, offset): ([Found], Int) = ([], 0)
        while offset < size, found.count < Self.mostEntries {
            let header = try file.read(ZipEntry.localHeaderSize, at: offset)[...]
            let nameLength = header.number(at: 26, 2)
            let start = offset + ZipEntry.localHeaderSize + nameLength + header.number(at: 28, 2)
            guard header.starts(with: Self.localSignature), start <= size else { break }
            let texts = try file.read(start - offset, at: offset).dropFirst(ZipEntry.localHeaderSize)
            var entry = ZipEntry(header: header.dropFirst(6), extras: texts.dropFirst(nameLength), offset: 0)
            entry.offset = offset
            offset = entry.flags & 8 == 0 ? start + entry.packedSize : try complete(&entry, from: start) ?? size + 1
            if offset > size {
                (entry.isCut, entry.packedSize) = (true, size - start)
                entry.size = min(Self.allowance + entry.packedSize * 8, Member.largest)
            }
            found.append((FilePath(bytes: Array(texts.prefix(nameLength))).description, entry))
        }
        return found
    }

    /// Finds the record after a file's bytes that gives its sizes, and returns where that ends.
    private func complete(_ entry: inout ZipEntry, from start: Int) throws -> Int? {
        let step = 16_384
        for offset in stride(from: start, to: size, by: step) {
            let bytes = try file.read(step + 28, at: offset)
            var rest = bytes.prefix(step + 3)
            while let index = rest.position(of: "PK\u{7}\u{8}") {
                let (record, length) = (bytes[index...], offset + index - start)
                rest = rest[(index + 1)...]
                guard record.count >= 16, record.number(at: 8, 4) == length else { continue }
                let width =
                    record.count >= 24 && !record.dropFirst(16).starts(with: "PK".utf8) && record.number(at: 12, 4) == 0
                    ? 8 : 4
                (entry.checksum, entry.packedSize) = (record.number(at: 4, 4), length)
                entry.size = record.number(at: 8 + width, width)
                return offset + index + 8 + 2 * width
            }
        }
        return nil
    }
}
