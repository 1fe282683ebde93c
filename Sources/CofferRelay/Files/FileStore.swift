import CofferCrypto
import CofferHTTP
import CofferStore

/// Where sealed bytes lie, under random names. A file is written once, and the database says what it is.
protocol FileStore: Sendable {
    /// An empty file to write to, which `keep` then takes.
    func create(_ name: String) throws -> File

    /// Durable on return.
    func keep(_ file: File, as name: String) throws

    /// Nil if there is no such file.
    func response(with part: Range<Int>, of name: String) throws -> Response?

    /// A file that is not there is no error.
    func delete(_ name: String) throws

    /// What says whose store this is. Nil if it has none.
    func mark() throws -> [UInt8]?

    /// Whole or not at all, and durable on return.
    func setMark(_ mark: [UInt8]) throws
}

extension FileStore {
    static var markName: String { "relay-id" }
    static var longestMark: Int { 64 }
}

extension Response {
    static let bytesType = "application/octet-stream"
}

/// Files in a folder, in 256 shards.
struct FolderFiles: FileStore {
    private let root: FilePath

    init(_ root: FilePath) throws {
        self.root = root
        try Disk.real.makeFolder(root)
    }

    func create(_ name: String) throws -> File {
        try Disk.real.makeFolder(path(of: name).parent)
        return try Disk.real.create(path(of: name))
    }

    func keep(_ file: File, as name: String) throws {
        try file.flush()
        try Disk.real.flushFolder(file.path.parent)
    }

    func response(with part: Range<Int>, of name: String) throws -> Response? {
        do {
            return Response(type: Response.bytesType, part, of: try Disk.real.open(path(of: name)))
        } catch let error as SystemError where error.isAbsence {
            return nil
        }
    }

    func delete(_ name: String) throws {
        guard try Disk.real.status(of: path(of: name)) != nil else { return }
        try Disk.real.remove(path(of: name))
        try Disk.real.flushFolder(path(of: name).parent)
    }

    func mark() throws -> [UInt8]? { try Disk.real.contents(of: root / Self.markName, limit: Self.longestMark) }

    func setMark(_ mark: [UInt8]) throws {
        let draft = try Disk.real.create(root / "\(Self.markName).\(Random.bytes(8).hex)")
        try draft.write(mark)
        try draft.flush()
        try Disk.real.rename(draft.path, to: root / Self.markName, replacing: false)
        try Disk.real.flushFolder(root)
    }

    private func path(of name: String) -> FilePath { root / String(name.prefix(2)) / name }
}
