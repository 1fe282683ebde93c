import CofferStore
import Glibc

/// TCP on 127.0.0.1, and nowhere else.
package enum Loopback {
    /// On a port that the system picks.
    package static func listen() throws -> (socket: File, port: Int) {
        let socket = try open()
        var (address, size) = (address(port: 0), socklen_t(MemoryLayout<sockaddr>.size))
        try systemCall("bind", socket.path) { bind(socket.descriptor, &address, size) }
        try systemCall("listen on", socket.path) { Glibc.listen(socket.descriptor, 64) }
        try systemCall("name", socket.path) { getsockname(socket.descriptor, &address, &size) }
        return (socket, Int(UInt16(bigEndian: unsafeBitCast(address, to: sockaddr_in.self).sin_port)))
    }

    package static func connect(to port: Int) throws -> File {
        let socket = try open()
        var address = address(port: port)
        try systemCall("connect to", socket.path) {
            Glibc.connect(socket.descriptor, &address, socklen_t(MemoryLayout<sockaddr>.size))
        }
        return socket
    }

    /// Different ports that were free a moment ago.
    package static func freePorts(_ count: Int) throws -> [Int] {
        try (0..<count).map { _ in try listen() }.map(\.port)
    }

    private static func open() throws -> File {
        let (name, kind) = (FilePath("a test's socket"), Int32(SOCK_STREAM.rawValue | SOCK_CLOEXEC.rawValue))
        return File(descriptor: try systemCall("open", name) { socket(AF_INET, kind, 0) }, path: name)
    }

    private static func address(port: Int) -> sockaddr {
        var address = sockaddr_in()
        address.sin_family = sa_family_t(AF_INET)
        address.sin_port = UInt16(port).bigEndian
        address.sin_addr.s_addr = UInt32(0x7f00_0001).bigEndian
        return unsafeBitCast(address, to: sockaddr.self)
    }
}
