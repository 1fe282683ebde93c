import CofferStore
import Glibc

/// The ordinary files at and below some paths. Symbolic links are followed, and each folder is entered once.
struct FileWalk {
    struct Found {
        let path: FilePath
        let size: Int
        /// The folders between the given directory and the file.
        let folders: [String]
        /// The given directory's own name, unless the file itself was given.
        let top: String?

        /// Its folder in a vault. `base` takes the place of the given directory's own name.
        func folder(below base: String?) -> String {
            ([base ?? top ?? ""] + folders).map(\.trimmed).filter { !$0.isEmpty }.joined(separator: "/")
        }
    }

    private(set) var files: [Found] = []
    private(set) var skipped: [Skipped] = []
    private var entered: Set<FileStatus.Identity> = []
    private var given = FilePath("")
    private let vault: FileStatus.Identity?
    private let disk: Disk

    init(_ paths: [FilePath], outside vault: Vault, monitor: Monitor) throws {
        disk = vault.disk
        self.vault = try disk.status(of: vault.root)?.identity
        for path in paths {
            given = path
            let name = path.lastComponent.description
            let top = name == "." || name == ".." ? path.resolved?.lastComponent.description ?? "" : name
            var pending: [(path: FilePath, folders: [String]?)] = [(path, nil)]
            while let next = pending.popLast() {
                try monitor.checkCancellation()
                do {
                    pending += try visit(next.path, in: next.folders, top: top).reversed()
                } catch {
                    skipped.append(Skipped(next.path.description, because: error))
                }
            }
        }
    }

    /// Returns what is inside, if it is a folder. `folders` is nil for a path that was given.
    private mutating func visit(_ path: FilePath, in folders: [String]?, top: String) throws -> [(FilePath, [String]?)]
    {
        guard let status = try disk.status(of: path) else {
            let isLink = try disk.status(of: path, followingLinks: false) != nil
            throw isLink
                ? CofferError(.notFound, "it is a symbolic link to nothing") : SystemError(ENOENT, "open", path)
        }
        if status.kind == .file {
            files.append(Found(path: path, size: status.size, folders: folders ?? [], top: folders == nil ? nil : top))
            return []
        }
        guard status.kind == .folder else { throw CofferError.notOrdinaryFile }
        if status.identity == vault {
            // Inside a home folder it is only in the way, and nothing that the user meant to add.
            if folders == nil { throw CofferError(.invalid, "it is the vault itself") }
            return []
        }
        // A link to a folder above it would also take in everything that lies beside what was given.
        if folders != nil, try disk.status(of: path, followingLinks: false)?.kind == .link, let real = path.resolved,
            [path.parent, given].contains(where: { ($0.resolved ?? $0).isInside(real) })
        {
            throw CofferError(.invalid, "it is a symbolic link that loops")
        }
        guard entered.insert(status.identity).inserted else { return [] }
        let inside = folders.map { $0 + [path.lastComponent.description] } ?? []
        return try disk.list(path).map { (path / $0, inside) }
    }
}

extension CofferError {
    static let notOrdinaryFile = CofferError(.invalid, "it is a pipe, socket or device, and not an ordinary file")
}
