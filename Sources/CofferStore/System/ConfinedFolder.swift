import CSystem
import Glibc

/// A folder in which names from outside are used. No name and no symbolic link leads out of it.
package struct ConfinedFolder: Sendable {
    private let folder: File

    package init(_ path: FilePath, on disk: Disk) throws {
        folder = try disk.open(path, flags: O_RDONLY | O_DIRECTORY)
    }

    private init(_ folder: File) { self.folder = folder }

    package var path: FilePath { folder.path }

    package func subfolder(_ name: String, creating: Bool) throws -> ConfinedFolder {
        let name = try checked(name)
        if creating {
            try folder.disk.willPerform(.makeFolder(path / name))
            try systemCall("make the folder", path / name) {
                name.withCString { mkdirat(folder.descriptor, $0, 0o700) == 0 || errno == EEXIST ? 0 : -1 }
            }
        }
        return ConfinedFolder(try folder.disk.open(name, flags: O_RDONLY | O_DIRECTORY | O_NOFOLLOW, in: folder))
    }

    package func open(_ name: String) throws -> File {
        try folder.disk.open(checked(name), flags: O_RDONLY | O_NONBLOCK | O_NOFOLLOW, in: folder)
    }

    /// Nil if the name is free.
    package func status(of name: String) throws -> FileStatus? {
        try folder.disk.status(of: path / checked(name), followingLinks: false)
    }

    package func create(_ name: String) throws -> File {
        try folder.disk.willPerform(.create(path / name))
        return try folder.disk.open(checked(name), flags: O_RDWR | O_CREAT | O_EXCL, in: folder)
    }

    /// Fails rather than replace anything.
    package func rename(_ from: String, to: String) throws {
        _ = try (checked(from), checked(to))
        try folder.disk.willPerform(.rename(path / from, to: path / to))
        try systemCall("create", path / to) {
            coffer_rename_exclusively(folder.descriptor, from, folder.descriptor, to)
        }
    }

    package func remove(_ name: String) throws {
        _ = try checked(name)
        try folder.disk.willPerform(.remove(path / name))
        try systemCall("remove", path / name) { unlinkat(folder.descriptor, name, 0) }
    }

    package func flushFileSystem() throws {
        try folder.flushFileSystem()
    }

    /// Whether a name means one entry of a folder, and nothing beyond it.
    package static func isPlain(_ name: String) -> Bool {
        !["", ".", ".."].contains(name) && !name.utf8.contains { $0 == 0 || $0 == UInt8(ascii: "/") }
    }

    private func checked(_ name: String) throws -> FilePath {
        guard Self.isPlain(name) else { throw SystemError(EINVAL, "use a name in", path) }
        return FilePath(name)
    }
}
