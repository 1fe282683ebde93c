import CofferStore
import CofferTestSupport
import Glibc

/// A Unix socket that takes connections and never says a word, as a stopped daemon's does.
final class SilentSocket {
    private let folder: Scratch
    private let listener: File

    var address: String { "unix:path=\(folder["socket"])" }

    init() throws {
        folder = try Scratch()
        let (path, kind) = (FilePath(folder["socket"]), Int32(SOCK_STREAM.rawValue | SOCK_CLOEXEC.rawValue))
        listener = File(descriptor: try systemCall("open", path) { socket(AF_UNIX, kind, 0) }, path: path)
        var address = sockaddr_un()
        address.sun_family = sa_family_t(AF_UNIX)
        withUnsafeMutableBytes(of: &address.sun_path) { $0.copyBytes(from: path.bytes) }
        try systemCall("bind", path) {
            withUnsafeBytes(of: address) {
                bind(listener.descriptor, $0.baseAddress?.assumingMemoryBound(to: sockaddr.self), socklen_t($0.count))
            }
        }
        try systemCall("listen on", path) { listen(listener.descriptor, 8) }
    }
}
