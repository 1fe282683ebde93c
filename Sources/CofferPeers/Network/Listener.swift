import CSystem
import CofferStore
import Glibc

/// A TCP port that takes connections until it is released. Every failure is a `StoreError`.
package final class Listener: Sendable {
    /// Failures of `accept` that concern only the connection that was waiting.
    private static let passingErrors = [
        EAGAIN, EINTR, ECONNABORTED, EPROTO, ENETDOWN, ENETUNREACH, EHOSTDOWN, EHOSTUNREACH, ENONET,
    ]

    /// As bound: numeric, and with the port that was picked.
    package let address: NetworkAddress
    private let socket: Socket

    /// A descriptor of the same socket, for a server that closes it itself.
    package func duplicate() -> Int32 { fcntl(socket.descriptor, F_DUPFD_CLOEXEC, 0) }

    /// Port 0 picks a free one.
    package init(on address: NetworkAddress) throws {
        socket = try address.firstSocket { (candidate) throws(StoreError) in
            let socket = try Socket(for: candidate)
            socket.enable(SO_REUSEADDR, level: SOL_SOCKET)
            guard bind(socket.descriptor, candidate.ai_addr, candidate.ai_addrlen) == 0,
                listen(socket.descriptor, SOMAXCONN) == 0
            else { throw StoreError(.other, code: errno, "could not listen on \(address)") }
            return socket
        }
        guard let bound = socket.localAddress else {
            throw StoreError(.other, "could not learn the port of \(address)")
        }
        self.address = bound
    }

    /// The address to tell another device. For a listener on every interface, that is this machine's likeliest
    /// address on the local network, or else loopback.
    package var reachableAddress: NetworkAddress {
        guard address.host == "0.0.0.0" || address.host == "::" else { return address }
        return NetworkAddress(host: NetworkInterface.likeliestHost(among: NetworkInterface.all), port: address.port)
    }

    /// The next connection, which keeps `isCancelled`, or nil if none comes in time.
    package func accept(milliseconds: Int, isCancelled: @escaping @Sendable () -> Bool) throws -> Connection? {
        let deadline = ContinuousClock.now + .milliseconds(milliseconds)
        while try socket.wait(for: POLLIN, until: deadline, isCancelled: isCancelled) {
            let descriptor = coffer_accept(socket.descriptor)
            let code = errno
            if descriptor >= 0 {
                let accepted = Socket(descriptor: descriptor)
                // One that has no other end any more was reset while it waited.
                guard let other = accepted.remoteAddress else { continue }
                return Connection(accepted, address: other, isCancelled: isCancelled)
            }
            guard Self.passingErrors.contains(code) else {
                throw StoreError(.other, code: code, "could not take a connection on \(address)")
            }
        }
        return nil
    }
}
