import Glibc

/// What `stat` says of a file.
package struct FileStatus: Sendable {
    package enum Kind: Sendable { case file, folder, link, other }

    /// The same for two paths to one file.
    package struct Identity: Hashable, Sendable {
        package let device: UInt
        package let inode: UInt
    }

    package let kind: Kind
    package let size: Int
    package let identity: Identity
    package let links: Int
    package let owner: UInt32
    package let permissions: UInt32
    /// Nanoseconds since 1970, cut off at what fits.
    package let modified: Int

    init(_ status: stat) {
        kind = [S_IFREG: .file, S_IFDIR: .folder, S_IFLNK: .link][status.st_mode & S_IFMT] ?? .other
        size = status.st_size
        identity = Identity(device: status.st_dev, inode: status.st_ino)
        (links, owner) = (Int(status.st_nlink), status.st_uid)
        permissions = status.st_mode & 0o777
        let seconds = min(max(status.st_mtim.tv_sec, -9_000_000_000), 9_000_000_000)
        modified = seconds * 1_000_000_000 + status.st_mtim.tv_nsec
    }
}
