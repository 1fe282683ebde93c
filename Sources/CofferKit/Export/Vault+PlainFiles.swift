import CofferStore

extension Vault {
    /// Throws if `writeExported` would refuse the path, so that nobody types a password in vain.
    package func requireFree(_ path: FilePath) throws {
        try withPublicErrors {
            try requireOutside(path)
            guard try disk.status(of: path, followingLinks: false) == nil else { throw CofferError.nameTaken(path) }
        }
    }

    /// Writes one file that the user has asked for, for this user alone. It replaces none.
    package func writeExported(_ bytes: [UInt8], to path: FilePath) throws {
        try requireFree(path)
        try withPublicErrors {
            try disk.makeFolder(path.parent)
            try StagedFile.write(bytes, to: path, replacing: false, on: disk)
        }
    }

    /// Whether a folder or a file holds a manifest of Coffer's, whole or not.
    package func isOwnExport(_ path: FilePath) throws -> Bool {
        try withPublicErrors {
            try FolderSource(at: path, on: disk).manifests().contains { file in
                let start = String(decoding: try file.bytes(4096, at: 0).filter { $0 != 0 }, as: UTF8.self)
                let isListed = Manifest.isManifestName(file.path.lastComponent.description)
                return start.contains("\"\(Manifest.format)\"") || isListed && start.contains("\"items\"")
            }
        }
    }

    /// Whether a path, which need not exist, lies in the vault's folder.
    func contains(_ path: FilePath) -> Bool {
        var existing = path
        while existing.resolved == nil, existing.parent != existing { existing = existing.parent }
        guard let target = existing.resolved, let root = root.resolved else { return false }
        return target.isInside(root)
    }

    func requireOutside(_ path: FilePath) throws {
        if contains(path) {
            throw CofferError(.invalid, "\(path) is inside the vault's folder, where nothing readable may be written.")
        }
    }
}

extension CofferError {
    static func nameTaken(_ path: FilePath) -> CofferError {
        CofferError(.failed, "\(path) exists already, and is not replaced. Choose a new name.")
    }
}
