import CofferHTTP
import CofferPeers
import CofferStore
import Glibc

/// Where the mail server hands mail over. It listens until it is released.
final class MailSocket: Sendable {
    let url: String
    let socket: File

    init(_ address: Settings.MailAddress) throws {
        switch address {
        case .tcp(let address):
            let listener = try Listener(on: address)
            (url, socket) = (
                "lmtp://\(listener.address)", File(descriptor: listener.duplicate(), path: FilePath("LMTP"))
            )
            if IPAddress(listener.address.host)?.isLoopback != true {
                Log.note("LMTP is neither encrypted nor authenticated: let only the mail server reach \(address)")
            }
        case .unix(let path): (url, socket) = ("unix:\(path)", try Self.listen(at: path))
        }
    }

    /// The socket's group may connect. One that an earlier run left is replaced.
    private static func listen(at path: FilePath) throws -> File {
        var address = sockaddr_un()
        address.sun_family = sa_family_t(AF_UNIX)
        guard path.bytes.count < MemoryLayout.size(ofValue: address.sun_path) else {
            throw SystemError(ENAMETOOLONG, "listen at", path)
        }
        withUnsafeMutableBytes(of: &address.sun_path) { $0.copyBytes(from: path.bytes) }
        let type = Int32(SOCK_STREAM.rawValue | SOCK_CLOEXEC.rawValue | SOCK_NONBLOCK.rawValue)
        let socket = File(descriptor: try systemCall("listen at", path) { Glibc.socket(AF_UNIX, type, 0) }, path: path)
        func call(_ function: (Int32, UnsafePointer<sockaddr>, socklen_t) -> Int32) -> Int32 {
            withUnsafePointer(to: address) {
                $0.withMemoryRebound(to: sockaddr.self, capacity: 1) {
                    function(socket.descriptor, $0, socklen_t(MemoryLayout<sockaddr_un>.size))
                }
            }
        }
        if try Disk.real.status(of: path, followingLinks: false)?.kind == .other, call(connect) != 0,
            errno == ECONNREFUSED
        {
            try Disk.real.remove(path)
        }
        try systemCall("listen at", path) { call(bind) }
        try systemCall("listen at", path) { path.withCString { chmod($0, 0o660) } }
        try systemCall("listen at", path) { Glibc.listen(socket.descriptor, SOMAXCONN) }
        return socket
    }
}
