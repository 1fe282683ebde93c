import CSystem
import CofferCrypto
import CofferKit
import CofferStore
import Glibc

/// A fresh folder in memory-backed storage that only this user can enter. It is locked while in use, so a later run
/// can tell one that a killed run left behind.
struct MemoryFolder {
    let path: FilePath
    private let lock: File

    private static let prefix = "coffer-edit-"

    static var places: [FilePath] {
        [Invocation.environment("XDG_RUNTIME_DIR"), FilePath("/dev/shm")].compactMap { $0 }
    }

    static func isInMemory(_ path: FilePath) -> Bool { path.withCString { coffer_is_in_memory($0) } == 1 }

    /// Uses the first place that will do, and removes leftovers from all.
    init(in places: [FilePath] = places) throws {
        let usable = places.compactMap(\.resolved).filter(Self.isUsable)
        for place in usable { Self.removeLeftovers(in: place) }
        guard let place = usable.first else {
            throw CofferError(
                .refused,
                "there is no memory-backed folder to edit in, and the text must not reach a disk. "
                    + "Point XDG_RUNTIME_DIR at a tmpfs.")
        }
        // Another run can take the folder for a leftover in the moment before it is locked.
        for _ in 0..<10 {
            let path = place / (Self.prefix + Random.bytes(8).hex)
            try systemCall("make the folder", path) { path.withCString { mkdir($0, 0o700) } }
            guard let lock = try? Disk.real.open(path), try lock.tryLock(), try Disk.real.status(of: path) != nil else {
                continue
            }
            (self.path, self.lock) = (path, lock)
            return
        }
        throw CofferError(.failed, "no folder could be kept in \(place).")
    }

    func remove() throws {
        try Self.remove(path)
        extendLifetime(lock)
    }

    /// Moves a file to a folder beside this one that no run removes, and returns where it is then.
    func keep(_ file: FilePath) throws -> FilePath {
        let kept = path.parent / ("coffer-unsaved-" + Random.bytes(4).hex)
        try systemCall("make the folder", kept) { kept.withCString { mkdir($0, 0o700) } }
        try Disk.real.rename(file, to: kept / file.lastComponent, replacing: false)
        return kept / file.lastComponent
    }

    /// Whether it is in memory, and no other user could put a folder of theirs in the place of one of ours.
    private static func isUsable(_ place: FilePath) -> Bool {
        var status = stat()
        return isInMemory(place) && place.withCString { stat($0, &status) == 0 && access($0, W_OK | X_OK) == 0 }
            && [0, geteuid()].contains(status.st_uid) && (status.st_mode & 0o022 == 0 || status.st_mode & S_ISVTX != 0)
    }

    /// What cannot be removed now is tried again by the next run.
    private static func removeLeftovers(in place: FilePath) {
        for name in (try? Disk.real.list(place)) ?? [] where name.bytes.starts(with: prefix.utf8) {
            guard let status = try? Disk.real.status(of: place / name, followingLinks: false), status.kind == .folder,
                status.owner == geteuid(), let folder = try? Disk.real.open(place / name),
                (try? folder.tryLock()) == true
            else { continue }
            try? remove(place / name)
            extendLifetime(folder)
        }
    }

    /// Follows no link.
    private static func remove(_ path: FilePath) throws {
        guard try Disk.real.status(of: path, followingLinks: false)?.kind == .folder else {
            return try Disk.real.remove(path)
        }
        _ = path.withCString { chmod($0, 0o700) }
        for name in try Disk.real.list(path) { try remove(path / name) }
        try systemCall("remove", path) { path.withCString { rmdir($0) } }
    }
}
