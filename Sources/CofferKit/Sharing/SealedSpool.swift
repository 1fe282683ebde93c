import CofferCrypto
import CofferStore

/// Holds bytes that may not fit in memory: in a file with no name, under a key that is never stored.
struct SealedSpool {
    private let identity = AgeIdentity(.random())
    private let file: File
    private let writer: AgeWriter

    init(in folder: FilePath, on disk: Disk) throws {
        file = try disk.createUnnamed(in: folder)
        writer = try AgeWriter(to: .recipients([identity.recipient])) { [file] in try file.write($0) }
    }

    func append(_ bytes: UnsafeRawBufferPointer) throws { try writer.append(bytes) }

    /// Ends the writing, and gives back what was written.
    func finish() throws -> AgeReader {
        try writer.finish()
        return try AgeFile(AgeSource(file)).open(with: .identities([identity]))
    }
}

extension Disk {
    /// A file that goes when it is closed.
    func createUnnamed(in folder: FilePath) throws -> File {
        let path = folder / ExportFolder.temporaryName()
        let file = try create(path)
        try remove(path)
        return file
    }
}
