import CofferCrypto
import CofferReader
import CofferStore

/// A file that is being added. Its errors are `SourceFile.Failure`, which stop that file and not the batch.
struct SourceFile {
    struct Failure: Error {
        let cause: any Error
    }

    /// Up to this size a file is held in memory, and its fingerprint covers every byte.
    static let smallSize = 1 << 20
    private static let sampleCount = 16
    private static let sampleSize = 4096

    let status: FileStamp
    private let file: any ReadableFile

    init(opening open: () throws -> any ReadableFile) throws {
        do {
            file = try open()
            status = try file.stamp()
        } catch {
            throw Failure(cause: error)
        }
    }

    var size: Int { status.size }

    func read(into buffer: UnsafeMutableRawBufferPointer, at offset: Int) throws {
        do {
            guard try file.fill(buffer, from: offset) == buffer.count else { throw Self.changed }
        } catch {
            throw Failure(cause: error)
        }
    }

    func read(_ count: Int, at offset: Int) throws -> [UInt8] {
        try [UInt8](unsafeUninitializedCapacity: count) { buffer, filled in
            try read(into: .init(start: buffer.baseAddress, count: count), at: offset)
            filled = count
        }
    }

    /// Throws if what was read may be a mix of two versions, or less than all.
    func requireUnchanged() throws {
        do {
            guard try file.stamp() == status, try file.bytes(1, at: size).isEmpty else { throw Self.changed }
        } catch {
            throw Failure(cause: error)
        }
    }

    func mediaType() throws -> MediaType { MediaType(sniffing: try read(min(size, MediaType.sniffLength), at: 0)) }

    /// Finds likely duplicates without hashing a large file: SHA-256 of the size and of evenly spread samples.
    func fingerprint() throws -> [UInt8] {
        try Self.fingerprint(size: size, read: read)
    }

    static func fingerprint(size: Int, read: (_ count: Int, _ offset: Int) throws -> [UInt8]) rethrows -> [UInt8] {
        var hash = SHA256()
        hash.update(ByteWriter.encode { $0.int64(size) })
        if size <= smallSize {
            hash.update(try read(size, 0))
        } else {
            let step = (size - sampleSize) / (sampleCount - 1)
            for sample in 0..<sampleCount { hash.update(try read(sampleSize, sample * step)) }
        }
        return Array(hash.finish().prefix(16))
    }

    private static let changed = CofferError(.failed, "it changed while it was being read")
}
