import CofferMessages
import Glibc

/// A read-only view of the sealed memory file that came with a request.
final class MappedFile {
    /// Valid while this object lives. The libraries read from it lazily, so their owners must keep it too.
    let bytes: UnsafeRawBufferPointer

    init(descriptor: Int32) throws(WorkerFault) {
        var status = stat()
        guard fstat(descriptor, &status) == 0, (1...ReadingLimits.fileBytes).contains(status.st_size),
            let start = mmap(nil, status.st_size, PROT_READ, MAP_PRIVATE, descriptor, 0), start != MAP_FAILED
        else { throw .damaged }
        bytes = UnsafeRawBufferPointer(start: start, count: status.st_size)
    }

    deinit { munmap(UnsafeMutableRawPointer(mutating: bytes.baseAddress), bytes.count) }
}
