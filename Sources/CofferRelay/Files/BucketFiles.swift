import CofferCrypto
import CofferHTTP
import CofferStore

/// Files in S3. They pass through nameless spool files, so that slow clients take up no memory.
struct BucketFiles: FileStore {
    /// A download is fetched in parts of this size, of which only a few are in memory at once.
    private static let window = 4 << 20

    private let store: any ObjectStore
    private let spool: FilePath
    private let fetches = Turnstile(8)
    private let puts = Turnstile(32)

    init(_ store: any ObjectStore, spool: FilePath) throws {
        (self.store, self.spool) = (store, spool)
        _ = try spoolFile()
        try store.prepare()
    }

    func create(_ name: String) throws -> File { try spoolFile() }
    func keep(_ file: File, as name: String) throws { try puts.pass { try store.put(name, .file(file)) } }
    func delete(_ name: String) throws { try store.delete(name) }
    func mark() throws -> [UInt8]? { try store.read(Self.markName, range: 0..<Self.longestMark) }
    func setMark(_ mark: [UInt8]) throws { try store.put(Self.markName, .bytes(mark)) }

    func response(with part: Range<Int>, of name: String) throws -> Response? {
        guard !part.isEmpty else { return Response(type: Response.bytesType, []) }
        let file = try spoolFile()
        // The first part comes before the head, while a failure can still be told.
        guard var held = try fetch(part, of: name, into: file) else { return nil }
        return Response(type: Response.bytesType, size: part.count) { range, body in
            let start = part.lowerBound + range.lowerBound
            if !held.contains(start) {
                guard let next = try fetch(start..<part.upperBound, of: name, into: file) else {
                    throw Trouble("a file was deleted while it was being read")
                }
                held = next
            }
            try file.read(min(range.count, held.upperBound - start), at: start - held.lowerBound).withUnsafeBytes(body)
        }
    }

    /// Puts the start of a range at the start of the file, and says how much that was.
    private func fetch(_ range: Range<Int>, of name: String, into file: File) throws -> Range<Int>? {
        try fetches.pass {
            let wanted = range.prefix(Self.window)
            guard let bytes = try store.read(name, range: wanted) else { return nil }
            guard bytes.count == wanted.count else { throw Trouble("the stored file \(name) is too short") }
            try file.write(bytes, at: 0)
            return wanted
        }
    }

    private func spoolFile() throws -> File {
        let file = try Disk.real.create(spool / "coffer-relay-\(Random.bytes(16).hex)")
        try Disk.real.remove(file.path)
        return file
    }
}
