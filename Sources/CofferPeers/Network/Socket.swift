import CofferStore
import Glibc

/// A TCP socket, closed on release.
final class Socket: Sendable {
    /// The longest that a wait goes without asking whether it was cancelled.
    private static let sliceMilliseconds = 100.0

    let descriptor: Int32

    /// Takes over a descriptor.
    init(descriptor: Int32) { self.descriptor = descriptor }

    /// A socket that never blocks.
    convenience init(for address: addrinfo) throws(StoreError) {
        let type = Int32(SOCK_STREAM.rawValue | SOCK_CLOEXEC.rawValue | SOCK_NONBLOCK.rawValue)
        let descriptor = socket(address.ai_family, type, 0)
        guard descriptor >= 0 else { throw StoreError(.other, code: errno, "could not make a socket") }
        self.init(descriptor: descriptor)
    }

    deinit { close(descriptor) }

    var localAddress: NetworkAddress? { address(from: getsockname) }
    var remoteAddress: NetworkAddress? { address(from: getpeername) }

    /// How a connection attempt ended: 0, or an `errno`.
    var pendingError: Int32 {
        var (code, length) = (Int32(0), socklen_t(MemoryLayout<Int32>.size))
        return getsockopt(descriptor, SOL_SOCKET, SO_ERROR, &code, &length) == 0 ? code : errno
    }

    /// For options that only make things faster, so that a refusal does not matter.
    func enable(_ option: Int32, level: Int32) {
        var on: Int32 = 1
        setsockopt(descriptor, level, option, &on, socklen_t(MemoryLayout<Int32>.size))
    }

    /// Waits until the socket is ready for `events` or has failed, and returns false if the deadline comes first.
    func wait(for events: Int32, until deadline: ContinuousClock.Instant, isCancelled: () -> Bool) throws(StoreError)
        -> Bool
    {
        repeat {
            if isCancelled() { throw .cancellation }
            let left = ContinuousClock.now.duration(to: deadline) / .milliseconds(1)
            var request = pollfd(fd: descriptor, events: Int16(events), revents: 0)
            let count = poll(&request, 1, Int32(min(max(left.rounded(.up), 0), Self.sliceMilliseconds)))
            let code = errno
            if count > 0 { return true }
            if count < 0 && code != EINTR { throw StoreError(.other, code: code, "could not wait for the network") }
        } while .now < deadline
        return false
    }

    private func address(from query: (Int32, UnsafeMutablePointer<sockaddr>, UnsafeMutablePointer<socklen_t>) -> Int32)
        -> NetworkAddress?
    {
        var (storage, length) = (sockaddr_storage(), socklen_t(MemoryLayout<sockaddr_storage>.size))
        return withUnsafeMutablePointer(to: &storage) {
            $0.withMemoryRebound(to: sockaddr.self, capacity: 1) {
                query(descriptor, $0, &length) == 0 ? NetworkAddress($0, length: length) : nil
            }
        }
    }
}

extension StoreError {
    static let cancellation = StoreError(.cancelled, "it was cancelled")

    /// `clause`, followed by the system's words for an `errno`.
    init(_ cause: Cause, code: Int32, _ clause: String) {
        self.init(cause, "\(clause): \(SystemError(code, "", FilePath("")).reason)")
    }
}
