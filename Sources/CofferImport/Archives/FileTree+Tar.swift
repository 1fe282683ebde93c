import CofferKit
import CofferStore
import FoundationEssentials

extension FileTree {
    /// Reads only the headers. A share's tar must be whole, but here the files before any damage still count.
    mutating func addTar(_ file: File, size: Int) throws {
        var offset = 0
        var overrides: [String: [UInt8]] = [:]
        while true {
            let block = try file.read(TarHeader.blockSize, at: offset)
            if block.count == TarHeader.blockSize, block.allSatisfy({ $0 == 0 }) { return }
            guard let header = TarHeader(block: block) else { break }
            let start = offset + TarHeader.blockSize
            let isExtension = header.kind == .extended || header.kind == .longName
            let length = isExtension ? header.size : overrides["size"].flatMap { Int($0.text) } ?? header.size
            guard length >= 0, length <= size - start, !isExtension || length <= 1 << 20 else { break }
            offset = start + length + TarHeader.padding(after: length)
            if isExtension {
                let bytes = try file.read(length, at: start)
                overrides =
                    header.kind == .longName ? ["path": bytes.prefix { $0 != 0 }] : PaxRecords.decode(bytes) ?? [:]
                continue
            }
            let name = FilePath(bytes: overrides["path"] ?? header.name).description
            overrides = [:]
            guard ![.folder, .global, .longLinkTarget].contains(header.kind), let path = confined(name) else {
                continue
            }
            guard header.kind == .file else {
                skip(path, "it is a link or a device, and not an ordinary file")
                continue
            }
            let modified = Date(timeIntervalSince1970: Double(header.modified))
            try add(Member(path: path, size: length, modified: modified, place: .tar(file, offset: start)))
        }
        damage = "it is cut short or damaged at byte \(offset), and what followed is missing"
    }
}
