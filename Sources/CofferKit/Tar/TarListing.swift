import CofferStore
import Glibc

/// Where each member of a tar lies. Making one reads only the headers, and nothing is ever unpacked to a disk.
struct TarListing {
    private static let largestExtension = 1 << 20
    /// The listing is held in memory. This is room for about a million members.
    private static let largestListing = 256 << 20
    private static let costOfMember = 192

    /// By path, with no `.` and no slash at either end. Of two with one path the later counts, as it does for `tar`.
    private(set) var members: [String: (header: TarHeader, offset: Int)] = [:]
    private let archive: any ReadableFile

    init(_ archive: any ReadableFile, monitor: Monitor) throws {
        self.archive = archive
        let size = try archive.stamp().size
        var (offset, cost) = (0, 0)
        var overrides: [String: [UInt8]] = [:]
        while true {
            try monitor.checkCancellation()
            let block = try archive.bytes(TarHeader.blockSize, at: offset)
            if block.count == TarHeader.blockSize, block.allSatisfy({ $0 == 0 }) { return }
            guard var header = TarHeader(block: block) else {
                throw offset == 0 ? refusal("what it holds is not an uncompressed tar") : damage
            }
            let isMember = ![.extended, .global, .longName, .longLinkTarget].contains(header.kind)
            if isMember { try apply(exchange(&overrides, with: [:]), to: &header) }
            offset += TarHeader.blockSize
            guard header.size <= size - offset else { throw damage }
            if isMember {
                cost += Self.costOfMember + header.name.count
                guard cost <= Self.largestListing else { throw refusal("its tar has too many files") }
                try list(header, at: offset)
            } else {
                overrides.merge(try self.overrides(in: header, at: offset)) { $1 }
            }
            offset += header.size + TarHeader.padding(after: header.size)
        }
    }

    /// Opens an ordinary file. No link is followed.
    func open(_ path: String) throws -> any ReadableFile {
        guard let (header, offset) = members[path] else { throw SystemError(ENOENT, "open", archive.path / path) }
        if [.hardLink, .symbolicLink].contains(header.kind) {
            throw CofferError(.invalid, "it is a link, and links in a tar are not followed")
        }
        guard header.kind == .file else { throw CofferError.notOrdinaryFile }
        let seconds = min(max(header.modified, -TarHeader.largestNumber), TarHeader.largestNumber)
        return FileSlice(
            whole: archive, range: offset..<offset + header.size, path: archive.path / path,
            modified: seconds * 1_000_000_000)
    }

    private mutating func list(_ header: TarHeader, at offset: Int) throws {
        let path = FilePath(bytes: header.name).description
        guard let names = Label.components(ofConfinedPath: path) else {
            throw refusal("its tar has a path that leads outside it, \(path.prefix(200))")
        }
        var header = header
        header.name = []  // The key holds it.
        if header.kind != .folder { members[names.joined(separator: "/")] = (header, offset) }
    }

    /// What a header says of the member after it, under pax's names. Only what is used is kept.
    private func overrides(in header: TarHeader, at offset: Int) throws -> [String: [UInt8]] {
        guard header.kind == .extended || header.kind == .longName else { return [:] }
        guard header.size <= Self.largestExtension else { throw refusal("its tar has a header of over 1 MiB") }
        let bytes = try archive.bytes(header.size, at: offset)
        if header.kind == .longName { return ["path": Array(bytes.prefix { $0 != 0 })] }
        guard let records = PaxRecords.decode(bytes) else { throw damage }
        if records.keys.contains(where: { $0.hasPrefix("GNU.sparse.") }) { throw sparse }
        return records.filter { ["path", "size", "mtime"].contains($0.key) && !$0.value.isEmpty }
    }

    private func apply(_ overrides: [String: [UInt8]], to header: inout TarHeader) throws {
        guard header.kind != .sparse else { throw sparse }
        header.name = overrides["path"] ?? header.name
        if let text = overrides["size"] {
            guard let size = Int(String(decoding: text, as: UTF8.self)), size >= 0 else { throw damage }
            header.size = size
        }
        let seconds = overrides["mtime"]?.prefix { $0 != UInt8(ascii: ".") }
        header.modified = seconds.flatMap { Int(String(decoding: $0, as: UTF8.self)) } ?? header.modified
    }

    private var damage: CofferError {
        CofferError(.damaged, "the tar inside \(archive.path) is cut short or damaged. Nothing was imported.")
    }

    private var sparse: CofferError { refusal("its tar was made with --sparse") }

    private func refusal(_ reason: String) -> CofferError {
        CofferError(.failed, "\(archive.path) cannot be imported: \(reason). Nothing was imported.")
    }
}
