import CSystem
import CofferCrypto
import CofferStore
import Glibc

/// Where one vault's agent listens: in a folder that only this user can enter. Both ends also check the other's user.
struct AgentSocket {
    /// One byte asks. Every answer begins with the same byte.
    enum Request: UInt8 {
        /// The space key follows, and then the key of the stay. This is what counts as use.
        case key = 1
        /// Nothing follows.
        case presence = 2
        /// The answer comes once the agent has stopped listening.
        case lock = 3
        /// The same, to make way for another agent.
        case yield = 4
    }

    /// Who listens. It begins the socket's name, and is no hex digit.
    enum Role: String {
        case agent = ""
        case clipboard = "p"
    }

    let path: FilePath

    /// Where a new agent listens, and then the other places where one may. The name depends on the folder and its
    /// salt, so an agent never serves a copy, or a new vault in the same place.
    static func candidates(for vault: Vault) throws -> [AgentSocket] {
        try candidates(for: vault, role: .agent, suffix: vault.header().shortName)
    }

    static func candidates(for vault: Vault, role: Role, suffix: [UInt8]) throws -> [AgentSocket] {
        let name = try role.rawValue + RuntimeFolder.prefix(for: vault) + suffix.hex
        return RuntimeFolder.forSockets.map { AgentSocket(path: $0 / name) }
    }

    /// Every socket of the vault's folder. It works even if the vault cannot be read, since `lock` must.
    static func all(for vault: Vault, role: Role = .agent) throws -> [AgentSocket] {
        let prefix = try role.rawValue + RuntimeFolder.prefix(for: vault)
        return RuntimeFolder.forSockets.flatMap { folder in
            ((try? Disk.real.list(folder)) ?? []).filter { $0.bytes.starts(with: prefix.utf8) }.map {
                AgentSocket(path: folder / $0)
            }
        }
    }

    /// Leaves a link to another socket here, if this folder can be had.
    func link(to socket: AgentSocket) {
        guard path != socket.path, (try? Disk.real.makeFolder(path.parent)) != nil, hasPrivateFolder
        else { return }
        try? Disk.real.remove(path)
        _ = socket.path.withCString { target in path.withCString { symlink(target, $0) } }
    }

    /// Nil if no agent of this user's is listening.
    func connect() throws -> File? {
        guard hasPrivateFolder else { return nil }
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
        guard hasPrivateFolder else {
            throw CofferError(
                .failed, "\(path.parent) is not a folder that only you can enter, so Coffer cannot listen there.")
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

    @discardableResult
    static func send(_ request: Request, over connection: File) -> Bool {
        [request.rawValue].withUnsafeBytes { send($0, over: connection) }
    }

    static func receiveKey(from connection: File) -> SecretKey? {
        let bytes = try? SecretBytes(count: SecretKey.size) {
            guard try connection.read(into: $0) == SecretKey.size else { throw MalformedData() }
        }
        return bytes.flatMap { SecretKey($0) }
    }

    private var hasPrivateFolder: Bool { RuntimeFolder.isPrivate(path.parent) }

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
