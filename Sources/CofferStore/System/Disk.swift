import CSystem
import Glibc

/// The seam that all file I/O passes, so that a test can fail or stop any step.
package struct Disk: Sendable {
    package enum Step: Sendable, Equatable {
        case read(FilePath)
        case create(FilePath)
        case write(FilePath)
        case flush(FilePath)
        case rename(FilePath, to: FilePath)
        case remove(FilePath)
        case makeFolder(FilePath)
    }

    package static let real = Disk { _ in }
    /// Called before each step. If it throws, the step does not happen.
    let willPerform: @Sendable (Step) throws -> Void

    package init(willPerform: @escaping @Sendable (Step) throws -> Void) {
        self.willPerform = willPerform
    }

    /// Opens a file or folder to read. A FIFO in its place does not block.
    package func open(_ path: FilePath) throws -> File {
        try open(path, flags: O_RDONLY | O_NONBLOCK)
    }

    /// Opens a pipe or device too, and waits for its writer.
    package func openStream(_ path: FilePath) throws -> File {
        try open(path, flags: O_RDONLY)
    }

    /// Makes a file that only this user can read, and fails if the name is taken.
    package func create(_ path: FilePath) throws -> File {
        try willPerform(.create(path))
        return try open(path, flags: O_RDWR | O_CREAT | O_EXCL)
    }

    /// Opens a file that is changed in place. Only the index is.
    package func openToUpdate(_ path: FilePath) throws -> File {
        try open(path, flags: O_RDWR | O_NOFOLLOW | O_NONBLOCK)
    }

    func open(_ name: FilePath, flags: Int32, in folder: File? = nil) throws -> File {
        let path = folder.map { $0.path / name } ?? name
        let descriptor = try systemCall(flags & O_CREAT == 0 ? "open" : "create", path) {
            name.withCString { openat(folder?.descriptor ?? AT_FDCWD, $0, flags | O_CLOEXEC | O_NOCTTY, 0o600) }
        }
        return File(descriptor: descriptor, path: path, disk: self)
    }

    /// A small file's bytes, or nil if it is absent. Of a longer one, it gives `limit` bytes and one more.
    package func contents(of path: FilePath, limit: Int) throws -> [UInt8]? {
        do {
            return try open(path).readToEnd(limit: limit)
        } catch let error as SystemError where error.isAbsence {
            return nil
        }
    }

    /// Nil if nothing is there.
    package func status(of path: FilePath, followingLinks: Bool = true) throws -> FileStatus? {
        var status = stat()
        do {
            let flags = followingLinks ? 0 : AT_SYMLINK_NOFOLLOW
            try systemCall("look at", path) { path.withCString { fstatat(AT_FDCWD, $0, &status, flags) } }
        } catch let error as SystemError where error.isAbsence {
            return nil
        }
        return FileStatus(status)
    }

    /// The names in a folder, in byte order. An absent folder has none.
    package func list(_ folder: FilePath) throws -> [FilePath] {
        guard let stream = folder.withCString({ opendir($0) }) else {
            let code = errno
            if code == ENOENT { return [] }
            throw SystemError(code, "list", folder)
        }
        defer { closedir(stream) }
        let nameOffset = MemoryLayout<dirent>.offset(of: \.d_name) ?? 0
        var names: [FilePath] = []
        while true {
            errno = 0
            guard let entry = readdir(stream) else { break }
            names.append(FilePath(cString: (UnsafeRawPointer(entry) + nameOffset).assumingMemoryBound(to: CChar.self)))
        }
        if errno != 0 { throw SystemError(errno, "list", folder) }
        let (itself, above) = (FilePath("."), FilePath(".."))
        return names.filter { $0 != itself && $0 != above }.sorted { $0.bytes.lexicographicallyPrecedes($1.bytes) }
    }

    /// Makes a folder and those above it, durably, for this user only.
    package func makeFolder(_ path: FilePath) throws {
        guard try status(of: path) == nil else { return }
        if path.parent != path { try makeFolder(path.parent) }
        try willPerform(.makeFolder(path))
        try systemCall("make the folder", path) {
            path.withCString { mkdir($0, 0o700) == 0 || errno == EEXIST ? 0 : -1 }
        }
        try flushFolder(path.parent)
    }

    package func flushFolder(_ path: FilePath) throws {
        try open(path).flush()
    }

    package func rename(_ from: FilePath, to: FilePath, replacing: Bool) throws {
        try willPerform(.rename(from, to: to))
        try systemCall("create", to) {
            from.withCString { from in
                to.withCString {
                    replacing ? Glibc.rename(from, $0) : coffer_rename_exclusively(AT_FDCWD, from, AT_FDCWD, $0)
                }
            }
        }
    }

    /// Removes a file, if it is there.
    package func remove(_ path: FilePath) throws {
        try willPerform(.remove(path))
        try systemCall("remove", path) { path.withCString { unlink($0) == 0 || errno == ENOENT ? 0 : -1 } }
    }

    /// The bytes that this user can still write on the file system of `path`.
    package func freeSpace(at path: FilePath) throws -> Int {
        var status = statvfs()
        try systemCall("look at", path) { path.withCString { statvfs($0, &status) } }
        // Some network file systems report no size at all.
        if status.f_blocks == 0 { return .max }
        let (bytes, overflow) = status.f_bavail.multipliedReportingOverflow(by: status.f_frsize)
        return overflow ? .max : Int(clamping: bytes)
    }
}
