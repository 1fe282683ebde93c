import CofferCrypto
import CofferStore

/// Keeps the file store in step with the database.
///
/// From before a file exists until after it is deleted, its name is either in the row that owns it or in `garbage`,
/// and it moves between the two in one transaction. So a kill at any point leaves no file that is never deleted, and
/// no row without its file. A file that is being written is due in the future. Once `due` is 0, it stays garbage.
struct Garbage: Sendable {
    /// How long a transfer may take before it is thought to have died with its node.
    static let longestTransfer = 86_400

    let database: Database
    let files: any FileStore

    /// Deletes files that have been discarded, unless they are being read. What fails is left for the sweep.
    func collect(_ names: [String]) {
        Log.failure(of: "deleting a file") {
            for name in names {
                let isDue = try database.withSession {
                    try $0.finds(
                        """
                        SELECT 1 FROM garbage WHERE file = \(name) AND due = 0
                        AND file NOT IN (SELECT file FROM readings)
                        """)
                }
                guard isDue else { continue }
                try files.delete(name)
                try database.withSession { try $0.run("DELETE FROM garbage WHERE file = \(name)") }
            }
        }
    }

    func sweep(until isCancelled: () -> Bool) throws {
        try database.withSession { try $0.run("UPDATE garbage SET due = 0 WHERE due BETWEEN 1 AND \(now())") }
        var last = ""
        while !isCancelled() {
            let names = try database.withSession {
                try $0.texts("SELECT file FROM garbage WHERE due = 0 AND file > \(last) ORDER BY file LIMIT 100")
            }
            guard let end = names.last else { return }
            collect(names)
            last = end
        }
    }
}

/// A file on its way in. It is deleted if it is released before a transaction has adopted it.
final class Upload {
    let name = Random.bytes(16).hex
    private(set) var size = 0
    private let garbage: Garbage
    private var file: File?
    private var wasSwept = false
    /// Set once the adopting transaction is known to have been committed. It only saves work.
    var isAdopted = false

    init(_ garbage: Garbage) throws {
        self.garbage = garbage
        try garbage.database.withSession {
            try $0.run("INSERT INTO garbage VALUES (\(name), \(now() + Garbage.longestTransfer))")
        }
        file = try garbage.files.create(name)
    }

    deinit {
        guard !isAdopted else { return }
        Log.failure(of: "dropping an upload") {
            // With no row, it was adopted by a commit whose answer was lost, unless the sweep is known to have come.
            try garbage.database.withSession {
                try $0.run(
                    wasSwept
                        ? "INSERT INTO garbage VALUES (\(name), 0) ON CONFLICT DO NOTHING"
                        : "UPDATE garbage SET due = 0 WHERE file = \(name)")
            }
            garbage.collect([name])
        }
    }

    func append(_ bytes: UnsafeRawBufferPointer) throws {
        try file?.write(bytes)
        size += bytes.count
    }

    func keep() throws {
        try file.map { try garbage.files.keep($0, as: name) }
        file = nil
    }

    func adopt(in session: any Session) throws {
        wasSwept = try !session.finds("DELETE FROM garbage WHERE file = \(name) AND due > 0 RETURNING 1")
        if wasSwept { throw Trouble("an upload took so long that it was swept") }
    }
}

/// Keeps a file from being collected, on any node, until this is released.
final class Reading {
    let file: String
    private let id: String
    private let garbage: Garbage

    /// Gives the id of a reading, which begins when the transaction is committed.
    static func record(of file: String, in session: any Session) throws -> String {
        let id = Random.bytes(16).hex
        try session.run("INSERT INTO readings VALUES (\(id), \(file), \(now() + Garbage.longestTransfer))")
        return id
    }

    init(_ id: String, of file: String, garbage: Garbage) { (self.id, self.file, self.garbage) = (id, file, garbage) }

    deinit {
        Log.failure(of: "ending a download") {
            try garbage.database.withSession { try $0.run("DELETE FROM readings WHERE id = \(id)") }
            garbage.collect([file])
        }
    }
}
