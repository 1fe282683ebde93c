import CofferCrypto
import CofferStore
import Glibc

/// Writes an export as a tar inside an age file. The file takes its name only when it is whole and flushed.
final class ShareWriter: ExportTarget {
    /// A tar cannot take back a file that it has begun.
    let survivesFailure = false

    private let destination: FilePath
    private let temporary: FilePath
    private let disk: Disk
    private let file: File
    private let age: AgeWriter
    private let now: Int
    private var names = ExportNames()
    /// Whether each path is a folder. In lower case, since the tar may be unpacked where case does not count.
    private var isFolder: [String: Bool] = [:]
    private var isPlaced = false

    /// - Parameter now: The time of the files that have none, in milliseconds since 1970.
    init(_ destination: FilePath, sealedTo seal: ShareSeal, on disk: Disk, now: Int) throws {
        (self.destination, self.disk, self.now) = (destination, disk, now)
        let temporary = destination.parent / ExportFolder.temporaryName()
        try disk.makeFolder(destination.parent)
        let file = try disk.create(temporary)
        do {
            age = try AgeWriter(to: seal.audience) { try file.write($0) }
        } catch {
            try? disk.remove(temporary)
            throw error
        }
        (self.temporary, self.file) = (temporary, file)
    }

    deinit { if !isPlaced { try? disk.remove(temporary) } }

    private var tar: TarWriter { TarWriter(output: age.append) }

    func write(_ name: String, in folders: [String], size: Int, modified: Int?, content: Content) throws -> (
        path: String, sha256: [UInt8]
    ) {
        let path = claimPath(for: name, in: folders)
        return (path, try tar.add(path, size: size, modified: (modified ?? now) / 1000, content: content))
    }

    func complete(manifest: Content) throws -> String {
        // A tar wants a file's size first, and the manifest's is known only after every other file.
        let spool = try SealedSpool(in: destination.parent, on: disk)
        try manifest(spool.append)
        let spooled = try spool.finish()
        try tar.add(Manifest.fileName, size: spooled.size, modified: now / 1000) { append in
            try spooled.read(0..<spooled.size, append)
        }
        try tar.finish()
        try age.finish()
        try file.flush()
        do {
            try disk.rename(temporary, to: destination, replacing: false)
        } catch let error as SystemError where error.code == EEXIST {
            throw CofferError.nameTaken(destination)
        }
        isPlaced = true
        try disk.flushFolder(destination.parent)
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

extension CofferError {
    static func nameTaken(_ path: FilePath) -> CofferError {
        CofferError(.failed, "\(path) exists already, and is not replaced. Choose a new name.")
    }
}
