import CChannel
import Glibc

/// A document's bytes in a memfd. It has no name on any disk, and is sealed against change when it is first read.
package final class MemoryFile: Sendable {
    package let descriptor: Int32

    package init() throws {
        descriptor = coffer_memory_file_create()
        guard descriptor >= 0 else { throw ReaderError("a memory file could not be made", errno: errno) }
    }

    package convenience init(_ bytes: [UInt8]) throws {
        try self.init()
        try bytes.withUnsafeBytes(append)
    }

    deinit { close(descriptor) }

    /// Adds bytes at the end. Throws once the file has been given to a `Reader`.
    package func append(_ bytes: UnsafeRawBufferPointer) throws {
        var rest = bytes
        while !rest.isEmpty {
            let written = write(descriptor, rest.baseAddress, rest.count)
            if written < 0, errno == EINTR { continue }
            guard written > 0 else { throw ReaderError("a memory file could not be written", errno: errno) }
            rest = UnsafeRawBufferPointer(rebasing: rest[written...])
        }
    }

    /// Forbids changes, so that one worker cannot alter what another reads, and returns the size.
    func seal() throws(ReaderError) -> Int {
        var status = stat()
        guard coffer_memory_file_seal(descriptor) == 0, fstat(descriptor, &status) == 0 else {
            throw ReaderError("a memory file could not be sealed", errno: errno)
        }
        return status.st_size
    }
}
