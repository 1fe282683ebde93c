import CofferCrypto
import CofferStore

/// An age file's plaintext, which is opened as it is read.
struct OpenAgeFile: ReadableFile {
    let path: FilePath
    let reader: AgeReader
    var modified = 0

    func stamp() -> FileStamp { FileStamp(size: reader.size, modified: modified) }

    func fill(_ buffer: UnsafeMutableRawBufferPointer, from offset: Int) throws -> Int {
        var filled = 0
        do {
            try reader.read(offset..<offset + buffer.count) { part in
                UnsafeMutableRawBufferPointer(rebasing: buffer[filled...]).copyMemory(from: part)
                filled += part.count
            }
        } catch is AgeError {
            throw CofferError(.damaged, "\(path) was altered while it was being read")
        }
        return filled
    }
}

extension AgeSource {
    init(_ file: any ReadableFile) throws {
        self.init(size: try file.stamp().size) { try file.bytes($0, at: $1) }
    }
}
