import CofferCrypto
import CofferStore
import Glibc

/// Writes plain files below one folder. It never replaces a file, and never leaves half of one under its real name.
final class ExportFolder {
    /// Leaves room for a number, within the 255 bytes that file systems allow.
    private static let longestName = 240

    private let root: ConfinedFolder
    /// The paths that this export has used, and for each wanted path the number to try next.
    private var used: Set<String> = []
    private var nextNumber: [String: Int] = [:]

    init(_ path: FilePath, on disk: Disk) throws {
        try disk.makeFolder(path)
        root = try ConfinedFolder(path, on: disk)
    }

    /// Writes a file and returns its path from the folder. A name that is taken gets a number, unless the file there
    /// has the very same bytes: so doing an export again carries on.
    func write(
        _ name: String, in folders: [String], modified: Int? = nil,
        content: (_ append: (UnsafeRawBufferPointer) throws -> Void) throws -> Void
    ) throws -> (path: String, sha256: [UInt8]) {
        var (folder, prefix) = (root, "")
        for wanted in folders.map(Self.safe) {
            // A file or a symbolic link where a folder should be is stepped around, never followed.
            let free = try (1...).lazy.map { Self.numbered(wanted, $0) }.first { name in
                try folder.status(of: name).map { $0.kind == .folder } ?? true
            }
            folder = try folder.subfolder(free ?? wanted, creating: true)
            prefix += (free ?? wanted) + "/"
        }
        let temporary = ".coffer-\(Random.bytes(8).hex).part"
        let file = try folder.create(temporary)
        var isPlaced = false
        defer { if !isPlaced { try? folder.remove(temporary) } }
        var hash = SHA256()
        try content { part in
            hash.update(part)
            try file.write(part)
        }
        let digest = hash.finish()
        if let modified { try file.setModified(milliseconds: modified) }

        let wanted = Self.safe(name)
        while true {
            let number = nextNumber[prefix + wanted, default: 1]
            nextNumber[prefix + wanted] = number + 1
            let candidate = Self.numbered(wanted, number)
            guard used.insert(prefix + candidate).inserted else { continue }
            do {
                try folder.rename(temporary, to: candidate)
                isPlaced = true
            } catch let error as SystemError where error.code == EEXIST {
                let status = try folder.status(of: candidate)
                guard status?.kind == .file, try status?.size == file.status().size,
                    (try? folder.open(candidate).sha256()) == digest
                else { continue }
            }
            return (prefix + candidate, digest)
        }
    }

    func flush() throws { try root.flushFileSystem() }

    /// One name, whatever the text holds.
    static func safe(_ name: String) -> String {
        let plain = String(String.UnicodeScalarView(name.unicodeScalars.map { $0 == "/" || $0 == "\0" ? "_" : $0 }))
        guard ConfinedFolder.isPlain(plain) else { return "_" + plain }
        let parts = FileName(plain)
        var stem = parts.stem.unicodeScalars.prefix(longestName)
        while String(stem).utf8.count + parts.suffix.utf8.count > longestName { stem = stem.dropLast() }
        return String(stem) + parts.suffix
    }

    private static func numbered(_ name: String, _ number: Int) -> String {
        number == 1 ? name : "\(FileName(name).stem) (\(number))\(FileName(name).suffix)"
    }
}

extension File {
    func sha256() throws -> [UInt8] {
        let buffer = Buffer(count: 1 << 18)
        var hash = SHA256()
        var offset = 0
        while case let count = try read(into: buffer.bytes, at: offset), count > 0 {
            hash.update(.init(buffer[0..<count]))
            offset += count
        }
        return hash.finish()
    }
}
