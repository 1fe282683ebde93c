import CofferCrypto

/// Writes a POSIX tar of ordinary files as a stream.
struct TarWriter {
    let output: (UnsafeRawBufferPointer) throws -> Void

    /// Returns the content's SHA-256. If this throws, the tar is broken, since the size was written first.
    ///
    /// - Parameter modified: Seconds since 1970.
    @discardableResult
    func add(
        _ path: String, size: Int, modified: Int,
        content: (_ append: (UnsafeRawBufferPointer) throws -> Void) throws -> Void
    ) throws -> [UInt8] {
        try Self.headers(for: path, size: size, modified: modified).withUnsafeBytes(output)
        var written = 0
        var hash = SHA256()
        try content { part in
            written += part.count
            hash.update(part)
            try output(part)
        }
        guard written == size else { throw CofferError(.failed, "\(path) is not of the size that was recorded.") }
        try Self.zeros(TarHeader.padding(after: size)).withUnsafeBytes(output)
        return hash.finish()
    }

    func finish() throws { try Self.zeros(2 * TarHeader.blockSize).withUnsafeBytes(output) }

    /// A ustar header, after a pax header for whatever that cannot say.
    static func headers(for path: String, size: Int, modified: Int) -> [UInt8] {
        let plain = TarHeader(name: Array(path.utf8), kind: .file, size: size, modified: modified)
        var records: [UInt8] = []
        if plain.name.count > TarHeader.longestName || plain.name.contains(where: { $0 > 0x7f }) {
            records += PaxRecords.encode(key: "path", value: path)
        }
        if size > TarHeader.largestNumber { records += PaxRecords.encode(key: "size", value: "\(size)") }
        guard !records.isEmpty else { return plain.block }
        let extended = TarHeader(name: Array("PaxHeader".utf8), kind: .extended, size: records.count, modified: 0)
        return extended.block + records + zeros(TarHeader.padding(after: records.count)) + plain.block
    }

    private static func zeros(_ count: Int) -> [UInt8] { [UInt8](repeating: 0, count: count) }
}
