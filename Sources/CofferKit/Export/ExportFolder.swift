import CofferCrypto
import CofferStore
import Glibc

/// Writes plain files below one folder. It never replaces a file, and never leaves half of one under its real name.
final class ExportFolder: ExportTarget {
    let survivesFailure = true

    private let root: ConfinedFolder
    private var names = ExportNames()

    init(_ path: FilePath, on disk: Disk) throws {
        try disk.makeFolder(path)
        root = try ConfinedFolder(path, on: disk)
        // An import takes the highest number for the latest export, so a free lower one will not do.
        let numbers = Manifest.names(among: try disk.list(path).map(\.description)).compactMap {
            Int32($0.filter(\.isNumber))
        }
        names.start(Manifest.fileName, at: Int(max(1, numbers.max() ?? 1)))
    }

    static func temporaryName() -> String { ".coffer-\(Random.bytes(8).hex).part" }

    func write(_ name: String, in folders: [String], size: Int, modified: Int?, content: Content) throws -> (
        path: String, sha256: [UInt8]
    ) {
        try place(name, in: folders, modified: modified, content: content)
    }

    func complete(manifest: Content) throws -> String {
        let path = try place(Manifest.fileName, in: [], modified: nil, content: manifest).path
        try flush()
        return path
    }

    func flush() throws { try root.flushFileSystem() }

    /// A name that is taken gets a number, unless the file there has the very same bytes: so doing an export again
    /// carries on.
    private func place(_ name: String, in folders: [String], modified: Int?, content: Content) throws -> (
        path: String, sha256: [UInt8]
    ) {
        var (folder, prefix) = (root, "")
        for wanted in folders {
            // A file or a symbolic link where a folder should be is stepped around, never followed.
            let free = try ExportNames.folder(wanted) { name in
                try folder.status(of: name).map { $0.kind == .folder } ?? true
            }
            folder = try folder.subfolder(free, creating: true)
            prefix += free + "/"
        }
        let temporary = Self.temporaryName()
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

        while true {
            let candidate = names.next(for: name, below: prefix)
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
}
