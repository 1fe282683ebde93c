import CofferCrypto
import CofferStore
import Glibc

/// Writes an age file, which takes its name only when it is whole and flushed.
final class ShareWriter {
    private let destination: FilePath
    private let temporary: FilePath
    private let disk: Disk
    private let file: File
    private let age: AgeWriter
    private var isPlaced = false

    init(_ destination: FilePath, sealedTo seal: ShareSeal, on disk: Disk) throws {
        (self.destination, self.disk) = (destination, disk)
        let temporary = destination.parent / ExportFolder.temporaryName()
        try disk.makeFolder(destination.parent)
        let file = try disk.create(temporary)
        do {
            age = try AgeWriter(to: seal.audience) { try file.write($0) }
        } catch {
            try? disk.remove(temporary)
            throw error
        }
        (self.temporary, self.file) = (temporary, file)
    }

    deinit { if !isPlaced { try? disk.remove(temporary) } }

    func append(_ bytes: UnsafeRawBufferPointer) throws { try age.append(bytes) }

    func finish() throws {
        try age.finish()
        try file.flush()
        do {
            try disk.rename(temporary, to: destination, replacing: false)
        } catch let error as SystemError where error.code == EEXIST {
            throw CofferError.nameTaken(destination)
        }
        isPlaced = true
        try disk.flushFolder(destination.parent)
    }
}
