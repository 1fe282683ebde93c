import CofferCrypto
import Glibc

/// A folder as a remote: on another disk, or one that a sync tool carries between devices.
package struct SharedFolder: ObjectStore {
    private static let deepest = 16

    private let root: FilePath
    private let disk: Disk

    package init(_ root: FilePath, on disk: Disk = .real) { (self.root, self.disk) = (root, disk) }

    package func prepare() throws {
        try translatingErrors(needingRoot: false) {
            guard try disk.status(of: root.parent)?.kind == .folder else { throw absence(of: root.parent) }
            try disk.makeFolder(root)
        }
    }

    package func list(_ folder: String) throws -> [ListedObject] {
        try translatingErrors { try list(below: folder.isEmpty ? "" : folder + "/", depth: 1) }
    }

    package func read(_ key: String, range: Range<Int>) throws -> [UInt8]? {
        try translatingErrors {
            do {
                let file = try disk.open(root / key)
                let status = try file.status()
                guard status.kind == .file else { return nil }
                return try file.read(range.clamped(to: 0..<status.size).count, at: range.lowerBound)
            } catch let error as SystemError where error.isAbsence {
                return nil
            }
        }
    }

    package func put(_ key: String, _ payload: Payload) throws {
        try translatingErrors {
            let path = root / key
            try disk.makeFolder(path.parent)
            // Other devices write here too, so the temporary name is this writer's own.
            let file = try StagedFile(
                path, temporary: path.adding(suffix: ".\(Random.bytes(4).hex)\(StagedFile.suffix)"), on: disk)
            try file.append(payload)
            do {
                try file.place()
            } catch let error as SystemError where error.code == EEXIST {
                return  // Another device has just put the same object.
            }
            try disk.flushFolder(path.parent)
        }
    }

    package func delete(_ key: String) throws {
        try translatingErrors { try disk.remove(root / key) }
    }

    private func list(below prefix: String, depth: Int) throws -> [ListedObject] {
        try disk.list(root / prefix).flatMap { name -> [ListedObject] in
            guard let status = try disk.status(of: root / prefix / name, followingLinks: false) else { return [] }
            if status.kind == .folder, depth < Self.deepest {
                return try list(below: "\(prefix)\(name)/", depth: depth + 1)
            }
            guard status.kind == .file else { return [] }
            return [ListedObject(key: "\(prefix)\(name)", size: status.size, stamp: String(status.modified))]
        }
    }

    private func absence(of folder: FilePath) -> StoreError {
        StoreError(.unreachable, "the folder \(folder) is not there. Is its disk mounted?")
    }

    private func translatingErrors<Value>(needingRoot: Bool = true, _ body: () throws -> Value) throws -> Value {
        do {
            guard try !needingRoot || disk.status(of: root)?.kind == .folder else { throw absence(of: root) }
            return try body()
        } catch let error as SystemError {
            throw StoreError(error.isFullDisk ? .full : .other, error.description)
        }
    }
}
