import CofferCrypto
import CofferStore

extension Payload {
    func sha256() throws -> [UInt8] {
        if case .bytes(let bytes) = self { return SHA256.hash(bytes) }
        let buffer = Buffer(count: 256 << 10)
        defer { extendLifetime(buffer) }
        var hash = SHA256()
        var offset = 0
        while case let count = try read(into: buffer.bytes, at: offset), count > 0 {
            hash.update(UnsafeRawBufferPointer(buffer[0..<count]))
            offset += count
        }
        return hash.finish()
    }
}
