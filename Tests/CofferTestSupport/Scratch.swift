import Foundation

/// A folder that is removed with the value.
package final class Scratch: Sendable {
    package let path: String

    /// In memory where the machine allows, since many tests flush thousands of times.
    package init() throws {
        let free = (try? FileManager.default.attributesOfFileSystem(forPath: "/dev/shm")[.systemFreeSize]) as? NSNumber
        let base = free?.intValue ?? 0 > 1 << 30 ? "/dev/shm" : NSTemporaryDirectory()
        path = "\(base)/coffer-test-\(UUID().uuidString.prefix(13))"
        try FileManager.default.createDirectory(atPath: path, withIntermediateDirectories: true)
    }

    deinit { try? FileManager.default.removeItem(atPath: path) }

    package subscript(name: String) -> String { "\(path)/\(name)" }

    @discardableResult
    package func write(_ name: String, _ bytes: some Collection<UInt8>) throws -> String {
        let url = URL(fileURLWithPath: self[name])
        try FileManager.default.createDirectory(at: url.deletingLastPathComponent(), withIntermediateDirectories: true)
        try overwrite(self[name], with: Array(bytes))
        return self[name]
    }

    @discardableResult
    package func write(_ name: String, _ text: String) throws -> String { try write(name, text.utf8) }
}

package func contents(of path: String) throws -> [UInt8] { Array(try Data(contentsOf: URL(fileURLWithPath: path))) }

package func overwrite(_ path: String, with bytes: [UInt8]) throws {
    try Data(bytes).write(to: URL(fileURLWithPath: path))
}

package func remove(_ path: String) throws { try FileManager.default.removeItem(atPath: path) }

package func flipByte(of path: String, at offset: Int? = nil) throws {
    var bytes = try contents(of: path)
    bytes[offset ?? bytes.count / 2] ^= 0x10
    try overwrite(path, with: bytes)
}

/// The ordinary files below a folder, as sorted paths from it.
package func files(below folder: String) -> [String] {
    ((try? FileManager.default.subpathsOfDirectory(atPath: folder)) ?? []).filter { name in
        var status = stat()
        return lstat("\(folder)/\(name)", &status) == 0 && status.st_mode & S_IFMT == S_IFREG
    }.sorted()
}

/// Every file below a folder with its bytes.
package func snapshot(of folder: String) throws -> [String: [UInt8]] {
    Dictionary(uniqueKeysWithValues: try files(below: folder).map { ($0, try contents(of: "\(folder)/\($0)")) })
}

/// Copies the files that `target` lacks, as a sync tool would.
package func copyNewFiles(from source: String, to target: String) throws {
    for name in files(below: source) where !FileManager.default.fileExists(atPath: "\(target)/\(name)") {
        let url = URL(fileURLWithPath: "\(target)/\(name)")
        try FileManager.default.createDirectory(at: url.deletingLastPathComponent(), withIntermediateDirectories: true)
        try overwrite(url.path, with: contents(of: "\(source)/\(name)"))
    }
}

extension [UInt8] {
    package func holds(_ needle: some Collection<UInt8>) -> Bool {
        withUnsafeBytes { Data($0).range(of: Data(needle)) != nil }
    }
}

/// Public files from other projects, which are beside a checkout only for those who have fetched them.
package enum SharedSamples {
    package static let folder = URL(fileURLWithPath: #filePath + "/../../../../shared/samples").standardized.path
    package static let arePresent = FileManager.default.fileExists(atPath: folder)

    package static func json(_ name: String) throws -> Any {
        try JSONSerialization.jsonObject(with: Data(contents(of: "\(folder)/\(name)")))
    }
}
