import Glibc

/// Finds the worker program.
enum WorkerLocation {
    static func find() -> String? {
        if let chosen = getenv("COFFER_WORKER"), chosen.pointee != 0 { return String(cString: chosen) }
        let nearby = programFolder.map { [$0, $0 + "/../libexec/coffer"] } ?? []
        return (nearby + ["/usr/local/libexec/coffer", "/usr/libexec/coffer"])
            .map { $0 + "/coffer-worker" }
            .first { access($0, X_OK) == 0 }
    }

    private static var programFolder: String? {
        guard let resolved = realpath("/proc/self/exe", nil) else { return nil }
        defer { free(resolved) }
        let path = String(cString: resolved).utf8
        return path.lastIndex(of: UInt8(ascii: "/")).map { String(decoding: path[..<$0], as: UTF8.self) }
    }
}
