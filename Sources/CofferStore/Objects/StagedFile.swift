import Glibc

/// A file being written under a temporary name. It takes its real name only when whole and flushed, and is removed
/// if it is released before that.
package final class StagedFile {
    package static let suffix = ".tmp"
    /// Writes are gathered to this size.
    private static let batch = 1 << 20

    package let destination: FilePath
    package private(set) var size = 0
    package let temporary: FilePath
    var takesSuffixIfNeeded = false
    private let disk: Disk
    private var file: File?
    private var gathered: [UInt8] = []
    private var uncached: UncachedWriter?
    private var isPlaced = false

    /// The caller makes sure that nobody else writes the same temporary name: a leftover of it is removed.
    package init(_ destination: FilePath, temporary chosen: FilePath? = nil, on disk: Disk) throws {
        (self.destination, self.disk) = (destination, disk)
        temporary = chosen ?? destination.adding(suffix: Self.suffix)
        do {
            file = try disk.create(temporary)
        } catch let error as SystemError where error.code == EEXIST {
            try disk.remove(temporary)
            file = try disk.create(temporary)
        }
    }

    deinit {
        // A leftover that cannot be removed now is removed by a later write.
        if !isPlaced { try? disk.remove(temporary) }
    }

    /// Writes a whole file durably.
    package static func write(_ bytes: [UInt8], to destination: FilePath, replacing: Bool, on disk: Disk) throws {
        try disk.makeFolder(destination.parent)
        let file = try StagedFile(destination, on: disk)
        try bytes.withUnsafeBytes(file.append)
        try file.place(replacing: replacing)
        try disk.flushFolder(destination.parent)
    }

    /// For a large file that is not about to be read. It comes before the first `append`, and lasts until `drain`.
    func bypassCache() {
        precondition(size == 0)
        uncached = file.flatMap(UncachedWriter.init)
    }

    package func append(_ bytes: UnsafeRawBufferPointer) throws {
        if let uncached {
            try uncached.append(bytes)
        } else if bytes.count >= Self.batch / 2 {
            try drain()
            try write(bytes, at: size)
        } else {
            gathered.append(contentsOf: bytes)
        }
        size += bytes.count
        if gathered.count >= Self.batch { try drain(keepingRoom: true) }
    }

    package func append(_ payload: Payload) throws {
        let buffer = Buffer(count: min(Self.batch, try payload.size() + 1))
        var offset = 0
        while case let count = try payload.read(into: buffer.bytes, at: offset), count > 0 {
            try append(UnsafeRawBufferPointer(buffer[0..<count]))
            offset += count
        }
    }

    /// Hands what was gathered to the kernel.
    package func drain(keepingRoom: Bool = false) throws {
        try uncached?.finish()
        uncached = nil
        if !gathered.isEmpty { try gathered.withUnsafeBytes { try write($0, at: size - $0.count) } }
        gathered.removeAll(keepingCapacity: keepingRoom)
    }

    /// Makes the bytes durable and closes the file. Nothing can be appended afterwards.
    package func flush() throws {
        try drain()
        try file?.flush()
        file = nil
    }

    /// Gives the file its name. The caller flushes the folder, once for a batch of files.
    package func place(replacing: Bool = false) throws {
        try flush()
        try disk.makeFolder(destination.parent)
        do {
            try disk.rename(temporary, to: destination, replacing: replacing)
        } catch let error as SystemError where error.code == EEXIST && takesSuffixIfNeeded {
            try disk.rename(temporary, to: destination.adding(suffix: ObjectName.healingSuffix()), replacing: false)
        }
        isPlaced = true
    }

    private func write(_ bytes: UnsafeRawBufferPointer, at offset: Int) throws {
        guard let file else { preconditionFailure("append after flush") }
        try file.write(bytes, at: offset)
        file.startFlush(offset..<offset + bytes.count)
    }
}
