import CSystem
import CofferCrypto
import CofferStore
import Glibc

/// Where one vault's agent listens: in a folder that only this user can enter. Both ends also check the other's user.
struct AgentSocket {
    /// One byte asks. Every answer begins with the same byte.
    enum Request: UInt8 {
        /// The space key follows. This is what counts as use.
        case key = 1
        /// Nothing follows.
        case presence = 2
        /// The answer comes once the agent has stopped listening.
        case lock = 3
    }

    private static let longestPath = 107

    let path: FilePath

    /// The name depends on the folder and its salt, so an agent never serves a copy, or a new vault in the same place.
    init(for vault: Vault) throws {
        let identity = try vault.disk.status(of: vault.root)?.identity
        let place = Array("\(identity?.device ?? 0):\(identity?.inode ?? 0)".utf8)
        let name = Array(SHA256.hash(Context("agent", id: try vault.header().salt + place).bytes).prefix(12)).hex
        let runtime = getenv("XDG_RUNTIME_DIR").map { FilePath(cString: $0) }
        if let runtime, runtime.bytes.first == UInt8(ascii: "/"),
            (runtime / "coffer" / name).bytes.count <= Self.longestPath,
            (try? Disk.real.status(of: runtime))?.owner == geteuid()
        {
            path = runtime / "coffer" / name
        } else {
            path = FilePath("/tmp/coffer-\(geteuid())") / name
        }
    }

    /// Nil if no agent of this user's is listening.
    func connect() throws -> File? {
        guard try hasPrivateFolder() else { return nil }
        let socket = try makeSocket()
        do {
            try withAddress("reach the agent at") { Glibc.connect(socket.descriptor, $0, $1) }
        } catch let error as SystemError where error.isAbsence || error.code == ECONNREFUSED {
            return nil
        }
        return Self.admit(socket, seconds: 10) ? socket : nil
    }

    func listen() throws -> File {
        try Disk.real.makeFolder(path.parent)
        guard try hasPrivateFolder() else {
            throw CofferError(
                .failed, "\(path.parent) is not a folder that only you can enter, so the agent cannot start there.")
        }
        try Disk.real.remove(path)
        let socket = try makeSocket()
        try withAddress("listen at") { bind(socket.descriptor, $0, $1) }
        try systemCall("protect", path) { path.withCString { chmod($0, 0o600) } }
        try systemCall("listen at", path) { Glibc.listen(socket.descriptor, 64) }
        return socket
    }

    /// Whether the other end is this same user. It also bounds how long that end can keep this one waiting.
    static func admit(_ connection: File, seconds: Int) -> Bool {
        var (user, limit) = (uid_t.max, timeval(tv_sec: seconds, tv_usec: 0))
        return coffer_peer_user(connection.descriptor, &user) == 0 && user == geteuid()
            && setsockopt(connection.descriptor, SOL_SOCKET, SO_RCVTIMEO, &limit, socklen_t(MemoryLayout<timeval>.size))
                == 0
    }

    /// Sends a few bytes. A closed connection gives false, and no signal.
    @discardableResult
    static func send(_ bytes: UnsafeRawBufferPointer, over connection: File) -> Bool {
        Glibc.send(connection.descriptor, bytes.baseAddress, bytes.count, Int32(MSG_NOSIGNAL)) == bytes.count
    }

    static func receiveKey(from connection: File) -> SecretKey? {
        let bytes = try? SecretBytes(count: SecretKey.size) {
            guard try connection.read(into: $0) == SecretKey.size else { throw MalformedData() }
        }
        return bytes.flatMap { SecretKey($0) }
    }

    private func hasPrivateFolder() throws -> Bool {
        guard let status = try Disk.real.status(of: path.parent, followingLinks: false) else { return false }
        return status.kind == .folder && status.owner == geteuid() && status.permissions == 0o700
    }

    private func makeSocket() throws -> File {
        let kind = Int32(SOCK_STREAM.rawValue | SOCK_CLOEXEC.rawValue)
        return File(descriptor: try systemCall("make a socket for", path) { socket(AF_UNIX, kind, 0) }, path: path)
    }

    private func withAddress(_ action: String, _ call: (UnsafePointer<sockaddr>, socklen_t) -> Int32) throws {
        var address = sockaddr_un()
        address.sun_family = sa_family_t(AF_UNIX)
        withUnsafeMutableBytes(of: &address.sun_path) { $0.copyBytes(from: path.bytes) }
        try withUnsafePointer(to: address) { pointer in
            let address = UnsafeRawPointer(pointer).assumingMemoryBound(to: sockaddr.self)
            _ = try systemCall(action, path) { call(address, socklen_t(MemoryLayout<sockaddr_un>.size)) }
        }
    }
}
