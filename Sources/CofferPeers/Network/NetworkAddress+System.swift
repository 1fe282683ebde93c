import CofferStore
import Glibc

extension NetworkAddress {
    /// The numeric form of a socket address.
    init?(_ address: UnsafePointer<sockaddr>, length: socklen_t) {
        var host = [CChar](repeating: 0, count: Int(NI_MAXHOST))
        var service = [CChar](repeating: 0, count: Int(NI_MAXSERV))
        let status = getnameinfo(
            address, length, &host, socklen_t(NI_MAXHOST), &service, socklen_t(NI_MAXSERV),
            NI_NUMERICHOST | NI_NUMERICSERV)
        func text(_ characters: [CChar]) -> String {
            String(decoding: characters.prefix { $0 != 0 }.map(UInt8.init(truncatingIfNeeded:)), as: UTF8.self)
        }
        guard status == 0, let port = Int(text(service)) else { return nil }
        self.init(host: text(host), port: port)
    }

    /// Gives `attempt` each socket address that this one stands for, until it succeeds. Looking up a name takes as
    /// long as the system's resolver does, and cannot be cancelled.
    func firstSocket(_ attempt: (addrinfo) throws(StoreError) -> Socket) throws(StoreError) -> Socket {
        guard Self.ports.contains(port) else { throw StoreError(.unreachable, "\(port) is not a port") }
        var hints = addrinfo()
        (hints.ai_socktype, hints.ai_flags) = (Int32(SOCK_STREAM.rawValue), AI_NUMERICSERV)
        var found: UnsafeMutablePointer<addrinfo>?
        var failure = StoreError(.unreachable, "no host named \(host) was found")
        guard getaddrinfo(host, String(port), &hints, &found) == 0, let first = found else { throw failure }
        defer { freeaddrinfo(first) }
        for candidate in sequence(first: first, next: { $0.pointee.ai_next }) {
            do {
                return try attempt(candidate.pointee)
            } catch {
                if error.cause == .cancelled { throw error }
                failure = error
            }
        }
        throw failure
    }
}
