import CofferStore

/// Writes an export as a tar, for a share or a link.
final class TarExport: ExportTarget {
    /// A tar cannot take back a file that it has begun.
    let survivesFailure = false

    private let tar: TarWriter
    private let spoolFolder: FilePath
    private let disk: Disk
    private let now: Int
    private var names = ExportNames()
    /// Whether each path is a folder. In lower case, since the tar may be unpacked where case does not count.
    private var isFolder: [String: Bool] = [:]

    /// - Parameter now: The time of the files that have none, in milliseconds since 1970.
    init(
        spoolingIn folder: FilePath, on disk: Disk, now: Int,
        to output: @escaping (UnsafeRawBufferPointer) throws -> Void
    ) {
        (tar, spoolFolder, self.disk, self.now) = (TarWriter(output: output), folder, disk, now)
    }

    func write(_ name: String, in folders: [String], size: Int, modified: Int?, content: Content) throws -> (
        path: String, sha256: [UInt8]
    ) {
        let path = claimPath(for: name, in: folders)
        return (path, try tar.add(path, size: size, modified: (modified ?? now) / 1000, content: content))
    }

    func complete(manifest: Content) throws -> String {
        // A tar wants a file's size first, and the manifest's is known only after every other file.
        let spool = try SealedSpool(in: spoolFolder, on: disk)
        try manifest(spool.append)
        let spooled = try spool.finish()
        try tar.add(Manifest.fileName, size: spooled.size, modified: now / 1000) { append in
            try spooled.read(0..<spooled.size, append)
        }
        try tar.finish()
        return Manifest.fileName
    }

    private func claimPath(for name: String, in folders: [String]) -> String {
        var prefix = ""
        for wanted in folders {
            prefix += ExportNames.folder(wanted) { isFolder[(prefix + $0).lowercased()] ?? true }
            isFolder[prefix.lowercased()] = true
            prefix += "/"
        }
        while true {
            let path = prefix + names.next(for: name, below: prefix)
            guard isFolder[path.lowercased()] == nil else { continue }
            isFolder[path.lowercased()] = false
            return path
        }
    }
}
