import CSystem
import Glibc

/// An open file or folder, closed on release.
package final class File: Sendable {
    package let descriptor: Int32
    package let path: FilePath
    let disk: Disk

    /// Takes over a descriptor.
    package init(descriptor: Int32, path: FilePath, disk: Disk = .real) {
        (self.descriptor, self.path, self.disk) = (descriptor, path, disk)
    }

    deinit { close(descriptor) }

    package func status() throws -> FileStatus {
        var status = stat()
        try systemCall("look at", path) { fstat(descriptor, &status) }
        return FileStatus(status)
    }

    /// Fills the buffer, from `offset` or else from the file's position, and returns less only at the file's end.
    package func read(into buffer: UnsafeMutableRawBufferPointer, at offset: Int? = nil) throws -> Int {
        try disk.willPerform(.read(path))
        var done = 0
        while let start = buffer.baseAddress, done < buffer.count {
            let count = try systemCall("read", path) {
                guard let offset else { return Glibc.read(descriptor, start + done, buffer.count - done) }
                return pread(descriptor, start + done, buffer.count - done, offset + done)
            }
            if count == 0 { break }
            done += count
        }
        return done
    }

    /// Up to `count` bytes.
    package func read(_ count: Int, at offset: Int? = nil) throws -> [UInt8] {
        try [UInt8](unsafeUninitializedCapacity: count) { buffer, filled in
            filled = try read(into: .init(start: buffer.baseAddress, count: count), at: offset)
        }
    }

    /// The rest of the file, but no more than one byte past `limit`.
    package func readToEnd(limit: Int) throws -> [UInt8] {
        var bytes: [UInt8] = []
        while bytes.count <= limit {
            let wanted = min(max(bytes.count, 8192), limit + 1 - bytes.count)
            let part = try read(wanted)
            bytes = bytes.isEmpty ? part : bytes + part
            if part.count < wanted { break }
        }
        return bytes
    }

    /// Writes all the bytes, at `offset` or else at the file's position.
    package func write(_ bytes: UnsafeRawBufferPointer, at offset: Int? = nil) throws {
        try disk.willPerform(.write(path))
        var done = 0
        while let start = bytes.baseAddress, done < bytes.count {
            done += try systemCall("write", path) {
                guard let offset else { return Glibc.write(descriptor, start + done, bytes.count - done) }
                return pwrite(descriptor, start + done, bytes.count - done, offset + done)
            }
        }
    }

    package func write(_ bytes: [UInt8], at offset: Int? = nil) throws {
        try bytes.withUnsafeBytes { try write($0, at: offset) }
    }

    /// Returns once the file's bytes, or the folder's names, would survive a power cut.
    package func flush() throws {
        try disk.willPerform(.flush(path))
        try systemCall("flush", path) { fsync(descriptor) }
    }

    /// Flushes everything on this file's file system, which is cheaper than flushing thousands of files.
    package func flushFileSystem() throws {
        try disk.willPerform(.flush(path))
        try systemCall("flush", path) { coffer_flush_file_system(descriptor) }
    }

    /// Lets the disk work while more is being sealed. It is a hint: `flush` reports any failure.
    package func startFlush(_ range: Range<Int>) {
        _ = coffer_start_writeback(descriptor, range.lowerBound, range.count)
    }

    /// Without the cache, a write's address, size and offset must be multiples of the disk's block size.
    func setCaching(_ caches: Bool) throws {
        try systemCall("write", path) { coffer_set_caching(descriptor, caches ? 1 : 0) }
    }

    package func setModified(milliseconds: Int) throws {
        let remainder = (milliseconds % 1000 + 1000) % 1000
        let time = timespec(tv_sec: (milliseconds - remainder) / 1000, tv_nsec: remainder * 1_000_000)
        try systemCall("set the time of", path) { futimens(descriptor, [time, time]) }
    }

    /// Takes an advisory lock, which ends with the process at the latest. Returns false if another has it.
    package func tryLock(shared: Bool = false) throws -> Bool {
        do {
            try systemCall("lock", path) { flock(descriptor, (shared ? LOCK_SH : LOCK_EX) | LOCK_NB) }
            return true
        } catch let error as SystemError where error.code == EWOULDBLOCK {
            return false
        }
    }

    package func lock(shared: Bool = false) throws {
        try systemCall("lock", path) { flock(descriptor, shared ? LOCK_SH : LOCK_EX) }
    }

    /// Takes the lock, and says so once if that takes seconds. `whileWaiting` can throw to give up.
    package func lock(onLongWait: () -> Void, whileWaiting: () throws -> Void = {}) throws {
        for tries in 0... {
            if try tryLock() { return }
            if tries == 1000 { onLongWait() }
            try whileWaiting()
            usleep(tries < 1000 ? 3000 : 10_000)
        }
    }

    /// Leaves a folder to its owner alone. A file system with no permissions is left as it is.
    package func makePrivate() { fchmod(descriptor, 0o700) }

    package func unlock() {
        flock(descriptor, LOCK_UN)
    }
}

extension File {
    /// Whether a read or an accept would return at once, as it also does when the other end has closed.
    package var isReady: Bool {
        var event = pollfd(fd: descriptor, events: Int16(POLLIN), revents: 0)
        return poll(&event, 1, 0) > 0
    }
}
