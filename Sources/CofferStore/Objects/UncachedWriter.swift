import Glibc

/// Writes a new file from its start, past the kernel's cache. Filling the cache costs more than sealing does, and
/// pushes out what other programs need. One block is written while the next is gathered.
final class UncachedWriter {
    private static let blockSize = 4 << 20

    private let file: File
    private var gathering = Buffer(count: blockSize, alignment: 4096)
    private var spare = Buffer(count: blockSize, alignment: 4096)
    private var (offset, count) = (0, 0)
    private var writing: BackgroundJob?

    /// Nil if the file system cannot do it.
    init?(_ file: File) {
        guard (try? file.setCaching(false)) != nil else { return nil }
        self.file = file
    }

    /// A write's failure may be thrown only by a later call.
    func append(_ bytes: UnsafeRawBufferPointer) throws {
        var rest = bytes[...]
        while !rest.isEmpty {
            let part = rest.prefix(Self.blockSize - count)
            gathering[count..<count + part.count].copyMemory(from: .init(rebasing: part))
            (count, rest) = (count + part.count, rest.dropFirst(part.count))
            guard count == Self.blockSize else { continue }
            try writing?.wait()
            writing = BackgroundJob { [file, gathering, offset] in try Self.write(gathering, to: file, at: offset) }
            swap(&gathering, &spare)
            (offset, count) = (offset + count, 0)
        }
    }

    /// Writes the rest, which need not be a whole block, and leaves the file to be written in the usual way.
    func finish() throws {
        try writing?.wait()
        try file.setCaching(true)
        if count > 0 { try file.write(.init(gathering[0..<count]), at: offset) }
    }

    private static func write(_ block: Buffer, to file: File, at offset: Int) throws {
        do {
            try file.write(.init(block.bytes), at: offset)
        } catch let error as SystemError where error.code == EINVAL {
            // Some file systems refuse only now, and any does after a write that was cut short.
            try file.setCaching(true)
            try file.write(.init(block.bytes), at: offset)
        }
    }
}
