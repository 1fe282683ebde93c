import CofferStore
import Glibc

/// Where an export's files are read from: a folder, or the tar in a share.
protocol ExportSource {
    /// How messages name the folder that holds the manifests.
    var path: FilePath { get }
    /// Whether a manifest from here may choose settings that the space has not chosen itself.
    var restoresSettings: Bool { get }

    /// The files that may be manifests, the latest export's first.
    func manifests() throws -> [any ReadableFile]

    /// Opens an ordinary file without following a link. Every name is plain.
    func open(_ name: String, in folders: [String]) throws -> any ReadableFile
}

/// An export on a disk.
struct FolderSource: ExportSource {
    let restoresSettings = true
    private let folder: ConfinedFolder
    /// The manifest, if that was named instead of the folder.
    private let chosen: FilePath?
    private let disk: Disk

    init(at path: FilePath, on disk: Disk) throws {
        guard let status = try disk.status(of: path) else { throw SystemError(ENOENT, "open", path) }
        (chosen, self.disk) = (status.kind == .folder ? nil : path, disk)
        folder = try ConfinedFolder(chosen?.parent ?? path, on: disk)
    }

    var path: FilePath { folder.path }

    func manifests() throws -> [any ReadableFile] {
        if let chosen { return [try disk.open(chosen)] }
        return try Manifest.names(among: disk.list(path).map(\.description)).map { try disk.open(path / $0) }
    }

    func open(_ name: String, in folders: [String]) throws -> any ReadableFile {
        let file = try folders.reduce(folder) { try $0.subfolder($1, creating: false) }.open(name)
        guard try file.status().kind == .file else { throw CofferError.notOrdinaryFile }
        return file
    }
}

extension Label {
    /// The names in a relative path, without any `.`. Nil if the path leads outside the folder that it starts from.
    static func components(ofConfinedPath path: String) -> [String]? {
        let names = components(ofFolder: path).filter { $0 != "." }
        return path.utf8.first != UInt8(ascii: "/") && names.allSatisfy(ConfinedFolder.isPlain) ? names : nil
    }
}
