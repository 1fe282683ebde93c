import CofferCrypto
import CofferReader
import CofferStore

/// Bytes that can be read from any offset and any thread: a file on a disk, or one inside a share.
protocol ReadableFile: Sendable {
    /// How messages name it.
    var path: FilePath { get }

    /// Throws unless it is an ordinary file.
    func stamp() throws -> FileStamp

    /// Fills the buffer, and returns less only at the file's end.
    func fill(_ buffer: UnsafeMutableRawBufferPointer, from offset: Int) throws -> Int
}

/// What changes when a file does.
struct FileStamp: Equatable {
    let size: Int
    /// Nanoseconds since 1970.
    let modified: Int
}

extension ReadableFile {
    /// Up to `count` bytes.
    func bytes(_ count: Int, at offset: Int) throws -> [UInt8] {
        try [UInt8](unsafeUninitializedCapacity: count) { buffer, filled in
            filled = try fill(.init(start: buffer.baseAddress, count: count), from: offset)
        }
    }

    /// For a worker.
    func memoryCopy() throws -> MemoryFile {
        let (size, copy) = (try stamp().size, try MemoryFile())
        if let problem = Reading(refusingSize: size)?.problem { throw CofferError(.failed, "\(path): \(problem).") }
        for offset in stride(from: 0, to: size, by: 1 << 20) {
            try bytes(1 << 20, at: offset).withUnsafeBytes(copy.append)
        }
        return copy
    }

    func sha256() throws -> [UInt8] {
        let buffer = Buffer(count: 1 << 18)
        var hash = SHA256()
        var offset = 0
        while case let count = try fill(buffer.bytes, from: offset), count > 0 {
            hash.update(.init(buffer[0..<count]))
            offset += count
        }
        return hash.finish()
    }
}

/// Bytes in memory, as a file.
struct HeldFile: ReadableFile {
    let content: [UInt8]
    var path: FilePath { FilePath("memory") }

    func stamp() -> FileStamp { FileStamp(size: content.count, modified: 0) }

    func fill(_ buffer: UnsafeMutableRawBufferPointer, from offset: Int) -> Int {
        let part = content.dropFirst(offset).prefix(buffer.count)
        part.withUnsafeBytes(buffer.copyMemory)
        return part.count
    }
}

/// Part of another file, such as a member of a tar.
struct FileSlice: ReadableFile {
    let whole: any ReadableFile
    let range: Range<Int>
    let path: FilePath
    /// Nanoseconds since 1970.
    var modified = 0

    func stamp() -> FileStamp { FileStamp(size: range.count, modified: modified) }

    func fill(_ buffer: UnsafeMutableRawBufferPointer, from offset: Int) throws -> Int {
        guard offset < range.count else { return 0 }
        return try whole.fill(.init(rebasing: buffer.prefix(range.count - offset)), from: range.lowerBound + offset)
    }
}

extension File: ReadableFile {
    func stamp() throws -> FileStamp {
        let status = try status()
        guard status.kind == .file else { throw CofferError.notOrdinaryFile }
        return FileStamp(size: status.size, modified: status.modified)
    }

    func fill(_ buffer: UnsafeMutableRawBufferPointer, from offset: Int) throws -> Int {
        try read(into: buffer, at: offset)
    }
}
