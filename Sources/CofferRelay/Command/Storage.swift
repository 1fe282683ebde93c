import CofferRemotes
import CofferStore
import Glibc

/// Opens the database and the file store that the command line names.
struct Storage {
    private let arguments: Arguments

    init(_ arguments: Arguments) throws {
        self.arguments = arguments
        try arguments.require(.credentialsFile, with: .store)
        try arguments.require(.store, with: .credentialsFile)
    }

    func database(creating: Bool = true) throws -> Database {
        if let bytes = try arguments.contents(.databaseFile) {
            let words = String(decoding: bytes, as: UTF8.self).split(whereSeparator: \.isWhitespace)
            guard words.count == 1, ["postgresql://", "postgres://"].contains(where: words[0].hasPrefix) else {
                throw Trouble("the file of --database-file must hold one postgresql:// URL")
            }
            return try Database(.postgres(String(words[0])))
        }
        let path = try folder(without: .databaseFile) / "relay.db"
        if try Disk.real.status(of: path) == nil {
            guard creating else { throw Trouble("there is no relay in \(path.parent)") }
            Log.note("there was no relay in \(path.parent), so a new one begins there")
        }
        try Disk.real.makeFolder(path.parent)
        return try Database(.sqlite(path))
    }

    func files(isCancelled: @escaping @Sendable () -> Bool) throws -> any FileStore {
        guard let location = arguments[.store] else { return try FolderFiles(folder(without: .store) / "files") }
        guard location.hasPrefix("s3://") else { throw WrongUsage("--store takes an s3:// location") }
        let credentials = try WebStores.credentials(parsing: arguments.contents(.credentialsFile) ?? [])
        guard let store = try WebStores.open(location, credentials: credentials, isCancelled: isCancelled) else {
            throw WrongUsage("the location of --store is malformed")
        }
        // /tmp is often memory.
        let spool = getenv("TMPDIR").flatMap { $0.pointee == 0 ? nil : FilePath(cString: $0) } ?? FilePath("/var/tmp")
        return try BucketFiles(store, spool: spool)
    }

    private func folder(without other: Option) throws -> FilePath {
        guard let path = arguments[.data] else { throw WrongUsage("--data or --\(other.name) is needed") }
        return FilePath(path)
    }
}
